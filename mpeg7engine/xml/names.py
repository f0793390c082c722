"""Namespaces, and the terms for what MPEG-7 has no element for."""

from typing import Literal

Year = Literal[2001, 2004]
NAMESPACES: dict[Year, str] = {2001: "urn:mpeg:mpeg7:schema:2001", 2004: "urn:mpeg:mpeg7:schema:2004"}
XSI = "http://www.w3.org/2001/XMLSchema-instance"

TOOL = "mpeg7engine"  # the Instrument whose Settings are ours
KIND = "urn:x-mpeg7engine:kind:"  # a MovingRegion's StructuralUnit; then a `model.Kind`
TIMED = "urn:x-mpeg7engine:timed:"  # a TextAnnotation's type; then START:END in seconds, as fractions
CONFIRMED = "urn:x-mpeg7engine:confirmed"  # the type of a TextAnnotation that lists confirmed keywords
RELATION = "urn:x-mpeg7engine:relation:"  # a spatial relation of ours for which the standard has no term
