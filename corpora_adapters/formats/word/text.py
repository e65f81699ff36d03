"""A Word document's text, with ``<i>…</i>`` and the like around the styles of type that mark a language."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from corpora_adapters import limits
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.plain.labels import find_label
from corpora_adapters.language.marks import STYLES

__all__ = ["Block", "WordText"]

Block = str | list[str]
"""A line of a paragraph, or the cells of a table's row."""

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# What holds text that is read. python-docx's own ``Paragraph.text`` leaves out tracked insertions and these fields.
_CONTAINERS = {
    _W + name for name in ("tbl", "hyperlink", "ins", "moveTo", "smartTag", "sdt", "sdtContent", "fldSimple")
}
_CONTAINERS |= {_W + name for name in ("customXml", "bdo", "dir")}
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_BAD_CONTENT = (KeyError, ValueError, SyntaxError, AttributeError, TypeError)


class WordText:
    """The ``blocks`` of a document, and the styles in its speech that are ``unexplained`` by the user's ``marks``."""

    def __init__(self, source: Source, marks: Collection[str]) -> None:
        import docx

        data = io.BytesIO(source.data())
        try:
            _check_size(zipfile.ZipFile(data), source)
            document = docx.Document(data)
            body = list(document.element.body)
            named = document.styles.element.findall(f"{_W}style[@{_W}type='character']")
        except InputError:
            raise
        except (*_BAD_ZIP, *_BAD_CONTENT) as error:
            message = "not a readable Word document. Save it again as .docx, without a password."
            raise InputError(message, source) from error
        self._named = {style.get(f"{_W}styleId"): _switches(style) for style in named}
        self._marks = [style for style in STYLES if style in marks]
        self.unexplained: set[str] = set()
        self.blocks = list(self._blocks(body))

    def _blocks(self, elements: Iterable[Any]) -> Iterator[Block]:
        for element in elements:
            if element.tag == f"{_W}p":
                yield from self._lines(element)
            elif element.tag == f"{_W}tr":
                yield [self._cell(cell) for cell in element.iterfind(f"{_W}tc")]
            elif element.tag in _CONTAINERS:
                yield from self._blocks(element)

    def _cell(self, cell: Any) -> str:
        return "\n".join(block if isinstance(block, str) else " ".join(block) for block in self._blocks(cell)).strip()

    def _runs(self, element: Any) -> Iterator[tuple[list[str], str]]:
        """Each run's styles and text."""
        for child in element:
            if child.tag in _CONTAINERS:
                yield from self._runs(child)
            elif child.tag == f"{_W}r":
                parts = ((part.text or "") if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "") for part in child)
                yield self._styles(child) if len(child) > 1 else [], "".join(parts)

    def _styles(self, run: Any) -> list[str]:
        named = run.find(f"{_W}rPr/{_W}rStyle")
        inherited = {} if named is None else self._named.get(named.get(f"{_W}val"), {})
        return [style for style, on in (inherited | _switches(run)).items() if on]

    def _lines(self, paragraph: Any) -> Iterator[str]:
        runs = list(self._runs(paragraph))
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
    """The styles of type that a run, or a named style, turns on or off."""
    settings = {child.tag: child.get(f"{_W}val") for child in element.iterfind(f"{_W}rPr/*")}
    off = ("0", "false", "off", "none")
    return {style: settings[_W + tag] not in off for style, tag in STYLES.items() if _W + tag in settings}


def _check_size(archive: zipfile.ZipFile, source: Source) -> None:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    markup = sum(size for name, size in sizes.items() if "/media/" not in name)
    if markup > limits.MAX_DOCUMENT_BYTES or sum(sizes.values()) > limits.MAX_FILE_BYTES:
        limit = f"{limits.MAX_DOCUMENT_BYTES // 2**20} MiB of text, {limits.MAX_FILE_BYTES // 2**30} GiB with pictures"
        raise InputError(f"it unpacks to more than the limit ({limit}). Save it as plain text.", source)
