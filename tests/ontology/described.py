"""Columns and words of objects that are in no library."""

import numpy as np

from mpeg7engine.model import KINDS
from mpeg7engine.ontology.fuzzy import words_of
from mpeg7engine.ontology.measures import measure
from mpeg7engine.ontology.ranges import shipped_ranges


def columns_of(*objects):
    return measure(objects) | {"kind": np.array([KINDS.index(each.kind) for each in objects], np.uint8)}


def words(described):
    return set(words_of(shipped_ranges(), columns_of(described), np.arange(1))[0])
