"""A Word document's text, with ``<i>…</i>`` and the like around the styles of type that mark a language."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from corpora_adapters import limits
from corpora_adapters.building.accounting import left_out
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.plain.labels import find_label, is_name
from corpora_adapters.language.marks import STYLES

Block = str | list[str]
"""A line of a paragraph, or the cells of a table's row."""

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# What holds text that is read. python-docx's own ``Paragraph.text`` leaves out tracked insertions and these fields.
_CONTAINERS = {
    _W + name for name in ("tbl", "hyperlink", "ins", "moveTo", "smartTag", "sdt", "sdtContent", "fldSimple")
}
_CONTAINERS |= {_W + name for name in ("customXml", "bdo", "dir", "rubyBase")}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARGINS = ("footnotes", "endnotes", "comments", "header", "footer")
_OFF = ("0", "false", "off", "none")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_BAD_CONTENT = (KeyError, ValueError, SyntaxError, AttributeError, TypeError)


def as_text(block: Block) -> str:
    return block if isinstance(block, str) else " ".join(block)


class WordText:
    """The ``blocks`` of a document as Word shows them, with tracked changes accepted.

    Attributes:
        listed: The blocks, counted from 1, that Word numbers by itself.
        unexplained: The styles in its speech that are not among the user's ``marks``.
        notes: On the text that is not read.
    """

    def __init__(self, source: Source, marks: Collection[str]) -> None:
        import docx
        from docx.oxml import parse_xml

        data = io.BytesIO(source.data())
        try:
            _check_size(zipfile.ZipFile(data), source)
            document = docx.Document(data)
            body = list(document.element.body)
            named = document.styles.element.findall(f"{_W}style[@{_W}type='character']")
            parts = [link.target_part for link in document.part.rels.values() if link.reltype.endswith(_MARGINS)]
            margins = [one for part in parts for one in parse_xml(part.blob).iter(f"{_W}p")]
        except InputError:
            raise
        except (*_BAD_ZIP, *_BAD_CONTENT) as error:
            message = "not a readable Word document. Save it again as .docx, without a password."
            raise InputError(message, source) from error
        self._named = {style.get(f"{_W}styleId"): _switches(style) for style in named}
        self._marks = [style for style in STYLES if style in marks]
        self.unexplained: set[str] = set()
        self._read: set[Any] = set()
        self._row_above: list[str] = []
        self.blocks, self.listed = list[Block](), set[int]()
        for element, block in self._blocks(body):
            self.blocks.append(block)
            if element.find(f"{_W}pPr/{_W}numPr") is not None:
                self.listed.add(len(self.blocks))
        unread = [part for part in document.element.body.iter(f"{_W}t", f"{_W}delText") if part not in self._read]
        texts = [part.text or "" for part in unread if next(part.iterancestors(_FALLBACK), None) is None]
        self.notes = left_out("hidden text", "hidden and deleted text, text boxes and ruby were left out.", texts)
        texts = [text for one in margins if (text := "".join(piece for _, piece in self._runs(one)).strip())]
        self.notes += left_out("footnote", "footnotes, endnotes, comments, headers and footers were left out.", texts)

    def _blocks(self, elements: Iterable[Any]) -> Iterator[tuple[Any, Block]]:
        runs: list[tuple[list[str], str]] = []
        for element in elements:
            if element.tag == f"{_W}p":
                runs += self._runs(element)
                joins_next = any(element.find(f"{_W}pPr/{_W}rPr/{_W}{tag}") is not None for tag in ("del", "vanish"))
                if not joins_next or getattr(element.getnext(), "tag", None) != f"{_W}p":
                    yield from ((element, line) for line in self._lines(runs))
                    runs = []
            elif element.tag == f"{_W}tr":
                yield element, self._row(element)
            elif element.tag in _CONTAINERS:
                yield from self._blocks(element)

    def _row(self, row: Any) -> Block:
        """A cell that spans columns is in the first of them. One of few words that spans rows, a name, is in each."""
        cells, own = [""] * _number(row, "trPr", "gridBefore"), row.findall(f"{_W}tc")
        for cell in own:
            text = "\n".join(as_text(block) for _, block in self._blocks(cell)).strip()
            merged = cell.find(f"{_W}tcPr/{_W}vMerge")
            if (
                merged is not None
                and merged.get(f"{_W}val") != "restart"
                and not any(cells[1:])
                and cell is not own[-1]
            ):
                above = "".join(self._row_above[len(cells) : len(cells) + 1])
                text = text or (above if is_name(above) else "")
            cells += [text, *[""] * (_number(cell, "tcPr", "gridSpan") - 1)]
        self._row_above = cells + [""] * _number(row, "trPr", "gridAfter")
        return cells[0] if len(own) == 1 and cells[0] else self._row_above

    def _runs(self, element: Any) -> Iterator[tuple[list[str], str]]:
        """The styles and text of each piece that is shown."""
        for child in element:
            if child.tag in _CONTAINERS:
                yield from self._runs(child)
            elif child.tag == f"{_W}r" and "hidden" not in (styles := self._styles(child) if len(child) > 1 else []):
                for part in child:
                    self._read.add(part)
                    yield styles, (part.text or "") if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "")
                    if part.tag == f"{_W}ruby":
                        yield from self._runs(part)

    def _styles(self, run: Any) -> list[str]:
        named = run.find(f"{_W}rPr/{_W}rStyle")
        inherited = {} if named is None else self._named.get(named.get(f"{_W}val"), {})
        return [style for style, on in (inherited | _switches(run)).items() if on]

    def _lines(self, runs: list[tuple[list[str], str]]) -> Iterator[str]:
        lines = "".join(text for _, text in runs).split("\n")
        if not any(styles for styles, _ in runs):
            yield from lines
            return
        styles, start = [own for own, text in runs for _ in text], 0
        for line in lines:
            label = find_label(line.lstrip())  # A speaker's name is often bold, which marks no language.
            said = label.end() + len(line) - len(line.lstrip()) if label else 0
            yield line[:said] + self._marked(line[said:], styles[start + said : start + len(line)], named=bool(label))
            start += len(line) + 1

    def _marked(self, text: str, styles: list[list[str]], *, named: bool) -> str:
        letters = [own for character, own in zip(text, styles, strict=True) if character.isalpha()]
        for style in STYLES.keys() - self._marks:
            heading = not named and all(style in own for own in letters)
            if not heading and any(style in own for own in letters):
                self.unexplained.add(style)
        tags = [next((STYLES[style] for style in self._marks if style in own), "") for own in styles]
        pieces = []
        for tag, group in groupby(zip(tags, text, strict=True), itemgetter(0)):
            piece = "".join(character for _, character in group)
            core = piece.strip()
            pieces.append(piece.replace(core, f"<{tag}>{core}</{tag}>", 1) if tag and core else piece)
        return "".join(pieces)


def _switches(element: Any) -> dict[str, bool]:
    """The styles that a run, or a named style, turns on or off. Arabic and Indic scripts have switches of their own."""
    on = {child.tag.removeprefix(_W): child.get(f"{_W}val") not in _OFF for child in element.iterfind(f"{_W}rPr/*")}
    if on.get("rtl") or on.get("cs"):
        on |= {tag: on[f"{tag}Cs"] for tag in "ib" if f"{tag}Cs" in on}
    return {style: on[tag] for style, tag in (STYLES | {"hidden": "vanish"}).items() if tag in on}


def _number(element: Any, properties: str, name: str) -> int:
    found = element.find(f"{_W}{properties}/{_W}{name}")
    value = "" if found is None else found.get(f"{_W}val", "")
    return int(value) if re.fullmatch("[0-9]{1,2}", value) else 0


def _check_size(archive: zipfile.ZipFile, source: Source) -> None:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    markup = sum(size for name, size in sizes.items() if "/media/" not in name)
    if markup > limits.MAX_DOCUMENT_BYTES or sum(sizes.values()) > limits.MAX_FILE_BYTES:
        limit = f"{limits.MAX_DOCUMENT_BYTES // 2**20} MiB of text, {limits.MAX_FILE_BYTES // 2**30} GiB with pictures"
        raise InputError(f"it unpacks to more than the limit ({limit}). Save it as plain text.", source)
