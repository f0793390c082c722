"""Every failure that a user can cause or mend. The message is written for that user."""


class Mpeg7Error(Exception):
    """The root of all errors raised on purpose. The command exits with status 1."""


class UsageError(Mpeg7Error):
    """A wrong call or query. The command exits with status 2."""


class QueryError(UsageError):
    """Query text that cannot be read. Printed, it draws a caret under the place."""

    def __init__(self, reason: str, text: str, position: int, length: int = 1) -> None:
        super().__init__(reason, text, position, length)
        self.reason = reason
        self.text = text
        self.position = position
        self.length = length

    def __str__(self) -> str:
        first = max(0, self.position - 60)
        shown = "".join(c if c.isprintable() else " " for c in self.text[first : self.position + 60])
        carets = "^" * max(1, min(self.length, 60))
        return f"{self.reason}\n  {shown}\n  {' ' * (self.position - first)}{carets}"


class NotFoundError(Mpeg7Error):
    """No video, shot, object, keyword or search has this name."""


class MediaError(Mpeg7Error):
    """A media file that cannot be read. The message gives the cause; the caller names the file."""


class DocumentError(Mpeg7Error):
    """An MPEG-7 or RDF document that cannot be read or written."""


class LibraryError(Mpeg7Error):
    """The library's folder cannot be opened or changed."""


class MissingExtraError(Mpeg7Error):
    """An optional part of the package is needed and not installed."""
