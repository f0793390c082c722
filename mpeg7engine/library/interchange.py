"""MPEG-7 in both directions."""

from mpeg7engine.library.exporting import Exporting
from mpeg7engine.library.importing import Importing
from mpeg7engine.library.pairing import PairedIndexing


class Interchange(PairedIndexing, Importing, Exporting):
    """`export`, `import_documents`, and indexing that takes imported descriptions into account."""
