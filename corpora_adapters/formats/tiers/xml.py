"""The XML of ELAN, EXMARaLDA and Transcriber, with each element's line for the errors."""

from math import nan
from xml.etree.ElementTree import Element

from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.files.xml import parse_xml

_LATEST = 1e15


class XmlFile:
    """A file in some ``format``, whose ``root`` must have this ``tag``."""

    def __init__(self, source: Source, tag: str, format: str) -> None:
        self.source, self.lines = source, dict[Element, int]()
        self.root = parse_xml(source, self.lines)
        if self.root.tag != tag:
            raise InputError(f"not {format}: its root is <{self.root.tag}>, not <{tag}>.", source)

    def error(self, message: str, element: Element) -> InputError:
        return InputError(message, self.source, self.lines[element])

    def time(self, element: Element, attribute: str) -> float:
        """The number in an attribute."""
        try:
            time = float(element.get(attribute, ""))
        except ValueError:
            time = nan
        if not abs(time) < _LATEST:
            raise self.error(f"the time {element.get(attribute)!r} is not a number.", element)
        return time
