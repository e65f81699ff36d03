"""A source's XML, parsed within limits."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from corpora_adapters import limits
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source


def parse_xml(source: Source, lines: dict[Element, int] | None = None) -> Element:
    """The root element. Names are as written, prefix and all. ``lines`` is filled with each element's line.

    Raises:
        InputError: For XML that is not well-formed, declares entities, or is nested past the limit.
    """
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.MAX_XML_DEPTH:
            message = f"the XML is nested deeper than the limit of {limits.MAX_XML_DEPTH} elements."
            raise InputError(message, source, parser.CurrentLineNumber)
        element = builder.start(tag, attributes)
        if lines is not None:
            lines[element] = parser.CurrentLineNumber

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse_entity(name: str, *_: object) -> None:
        message = f"the XML uses an entity of its own ({name}), which is not allowed. Write out its text."
        raise InputError(message, source, parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(source.data(), True)
    except expat.ExpatError as error:
        message = f"not valid XML ({expat.ErrorString(error.code)}). Save it again from the program that made it."
        raise InputError(message, source, error.lineno) from error
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise InputError(f"the XML's encoding cannot be read ({error}). Save it as UTF-8.", source, 1) from error
    return builder.close()
