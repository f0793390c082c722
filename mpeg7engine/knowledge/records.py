"""What a library tells its users about keywords and judgements."""

from dataclasses import dataclass

from mpeg7engine.knowledge.votes import Mark, Standing


@dataclass(frozen=True, slots=True)
class KeywordRecord:
    name: str
    definition: str
    starter: bool  # as a new library has it
    judgements: int
    confirmed: int  # objects
    rejected: int
    contested: int


@dataclass(frozen=True, slots=True)
class JudgementRecord:
    keyword: str
    object: str
    relevant: bool
    user: str
    machine: str  # USER@MACHINE names this voter on any machine
    time: str  # ISO 8601, in UTC
    color: Mark
    shape: Mark
    texture: Mark
    standing: Standing  # of the object, by the votes of all users
    video: str | None  # the media's full path; None when this library does not have the video
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class ContestedRecord:
    keyword: str
    object: str
    relevant: tuple[str, ...]  # voters, as USER@MACHINE
    irrelevant: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Feedback:
    """What one call recorded."""

    keyword: str
    user: str
    relevant: int
    irrelevant: int
    withdrawn: int  # only judgements that this user had made


@dataclass(frozen=True, slots=True)
class Clash:
    """A keyword that a file defines differently. The library's definition stays."""

    keyword: str
    ours: str
    theirs: str

    def __str__(self) -> str:
        return f"{self.keyword} stays '{self.ours}'; the file defines it as '{self.theirs}'."


@dataclass(frozen=True, slots=True)
class KnowledgeExport:
    keywords: int
    judgements: int


@dataclass(frozen=True, slots=True)
class KnowledgeImport:
    """What an import changed."""

    added: tuple[str, ...]  # keywords
    redefined: tuple[str, ...]  # starters that nobody had defined or judged here
    clashes: tuple[Clash, ...]
    judgements: int
    withdrawn: int
