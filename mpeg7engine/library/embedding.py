"""Free text as a query term."""

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.errors import MissingExtraError
from mpeg7engine.library.folder import Folder
from mpeg7engine.table import Table


class Embedding(Folder):
    def _text_membership(self, table: Table, text: str) -> NDArray[np.float32]:
        raise MissingExtraError(f'"{text}" is free text, which this version cannot search for.')
