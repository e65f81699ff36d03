"""Final Draft's XML, in which every paragraph states its role."""

from xml.etree.ElementTree import Element

from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.files.xml import parse_xml
from corpora_adapters.formats.screenplay.lines import Line, Role

_ROLES = {
    "scene heading": Role.HEADING,
    "character": Role.CUE,
    "dialogue": Role.DIALOGUE,
    "parenthetical": Role.DIALOGUE,
    "lyrics": Role.DIALOGUE,
    "singing": Role.DIALOGUE,
    "transition": Role.TRANSITION,
    "more": Role.FURNITURE,
}


def fdx_lines(source: Source) -> list[Line]:
    """A line for each paragraph, without the title page, script notes and struck-out text."""
    numbers: dict[Element, int] = {}
    root = parse_xml(source, numbers)
    content = root.find("Content")
    if root.tag != "FinalDraft" or content is None:
        raise InputError("not a Final Draft script: it has no <FinalDraft> with <Content>.", source)
    lines = []
    for outer in content:
        dual = outer.findall("DualDialogue/Paragraph") or outer.findall(".[@Type='DualDialogue']/Paragraph")
        dual = dual or (outer.findall("Paragraph") if outer.tag == "DualDialogue" else [])
        for paragraph in dual or [outer]:
            kind = paragraph.get("Type", "").lower()
            runs = [run for run in paragraph.findall("Text") if run.text and "Strikeout" not in run.get("Style", "")]
            text = " ".join("".join([run.text or "" for run in runs]).split())
            if kind == "parenthetical" and text and not (text.startswith("(") and text.endswith(")")):
                text = f"({text.strip('()')})"
            if text:
                italic = all("Italic" in run.get("Style", "") for run in runs if (run.text or "").strip())
                role = _ROLES.get(kind, Role.ACTION)
                lines.append(Line(None, numbers[paragraph], text, role, italic=italic, dual=bool(dual)))
    return lines
