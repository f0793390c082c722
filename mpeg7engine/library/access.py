"""Who may use the web app: a token for each user, of which the library keeps only a digest."""

import hashlib
import secrets
from dataclasses import dataclass

from mpeg7engine.errors import NotFoundError, UsageError
from mpeg7engine.knowledge import voters
from mpeg7engine.knowledge.votes import moment, now
from mpeg7engine.library.folder import Folder
from mpeg7engine.store import tokens

TOKEN_BYTES = 24  # random: too many to guess, so a plain hash hides them as well as a slow one would


@dataclass(frozen=True, slots=True)
class TokenRecord:
    user: str
    issued: str  # ISO 8601, in UTC


def new_token() -> str:
    """Letters and digits only, so that a double click selects it and no shell or mail program alters it."""
    return secrets.token_hex(TOKEN_BYTES)


def digest_of(token: str) -> bytes:
    return hashlib.sha256(token.strip().encode(errors="replace")).digest()


class Access(Folder):
    def issue_token(self, user: str, *, replace: bool = False) -> str:
        """Give a user a token. It cannot be shown again; with `replace`, their earlier one stops working."""
        name, token = voters.user_name(user), new_token()
        with self._db.writing():
            if not replace and name in tokens.issued(self._db):
                raise UsageError(f"{name} has a token already. `mpeg7 token add --replace` makes a new one.")
            tokens.put(self._db, name, digest_of(token), now())
        return token

    def revoke_token(self, user: str) -> None:
        """It stops working at once, also in a running server. The user's judgements and searches stay."""
        name = voters.user_name(user)
        with self._db.writing():
            if not tokens.delete(self._db, name):
                raise NotFoundError(f"{name} has no token; `mpeg7 token list` shows who has.")

    def tokens(self) -> list[TokenRecord]:
        return [TokenRecord(user, moment(time)) for user, time in tokens.issued(self._db).items()]

    def token_user(self, token: str) -> str | None:
        """Whose token this is; None when it is nobody's."""
        return tokens.user_of(self._db, digest_of(token))
