"""Faults that schemas miss: counts that disagree, indexes past their bins, dangling references."""

from collections.abc import Iterator

from mpeg7engine.errors import DocumentError
from mpeg7engine.xml.elements import Element, attribute, below, child, name_of, type_of
from mpeg7engine.xml.read_descriptors import DEFAULT_BINS, color_bins

Finding = tuple[Element, str]


def inconsistencies(root: Element) -> Iterator[Finding]:
    for element in root.iter("{*}Coeff", "{*}Coefficients"):
        yield from _coefficients(element)
    for element in root.iter(
        "{*}VisualDescriptor", "{*}Descriptor", "{*}DominantColor", "{*}DescriptionUnit"
    ):
        if type_of(element) == "DominantColor":
            yield from _colors(element)
    for element in root.iter("{*}KeyTimePoint"):
        for function in element.itersiblings("{*}InterpolationFunctions"):
            if len(function) != len(element):
                yield function, f"InterpolationFunctions has {len(function)} keys for {len(element)} times"


def _coefficients(element: Element) -> Iterator[Finding]:
    parent, count = element.getparent(), len((element.text or "").split())
    declared = None if parent is None else attribute(parent, "numOfCoeff")
    if declared and declared.lstrip("+0") != str(count):
        yield element, f"{name_of(element)} has {count} values, but numOfCoeff is {declared[:20]}"


def _colors(element: Element) -> Iterator[Finding]:
    try:
        declared = color_bins(element)
    except DocumentError as error:
        quantization = child(element, "ColorQuantization")
        yield element if quantization is None else quantization, str(error)
        return
    for index in (*below(element, "Value", "Index"), *below(element, "Values", "ColorValueIndex")):
        for value, bins in zip((index.text or "").split(), declared or (DEFAULT_BINS,) * 3, strict=False):
            if value.isdecimal() and int(value[:18]) >= bins:
                default = "" if declared else ", the default without ColorQuantization"
                yield index, f"{name_of(index)} {value[:18]} is past its {bins} bins{default}"
                break


class References:
    """IDs and what points at them, gathered over the parts of one document."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = {}  # their lines
        self._wanted: dict[tuple[int, str], str] = {}  # by line and ID: what points there
        self._repeated: dict[int, str] = {}
        self._seen: set[Element] = set()  # the elements with IDs of the part before, which may come again

    def add(self, root: Element) -> None:
        named: list[Element] = root.xpath("//*[@id]")
        for element in named:
            name, line = element.get("id", "").strip(), element.sourceline or 0
            if element not in self._seen and name in self._ids:
                self._repeated[line] = f"the ID {name[:80]!r} is used on line {self._ids[name]} too"
            self._ids.setdefault(name, line)
        self._seen = set(named)
        for element in root.xpath("//*[@ref or @idref or @source or @target]"):
            names = [each.strip() for key in ("ref", "idref") if (each := element.get(key))]
            pointers = f"{element.get('source', '')} {element.get('target', '')}".split()
            for name in names + [each[1:] for each in pointers if each.startswith("#") and "(" not in each]:
                if name not in self._ids:
                    self._wanted[element.sourceline or 0, name] = name_of(element)

    def faults(self) -> Iterator[tuple[int, str]]:
        yield from self._repeated.items()
        for (line, name), holder in self._wanted.items():
            if name not in self._ids:
                yield line, f"{holder} refers to {name[:80]!r}, which is not in the document"
