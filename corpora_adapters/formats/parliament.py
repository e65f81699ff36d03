"""Parliaments' records: a name in capitals opens each speech, as ``ПЕТРЕНКО І.І.`` or ``Mr. SMITH of Ohio.`` does."""

from collections.abc import Sequence
from unicodedata import normalize

import regex

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.plain.labels import find_label
from corpora_adapters.formats.screenplay.headings import is_heading
from corpora_adapters.formats.talk import Said, talk_document
from corpora_adapters.options import ReadOptions

_TITLE = r"(?:M(?:r|rs|s|me)?\.|Mme|The|El señor|La señora|[OA] (?:Sr|SR|Sra|SRA)\.) "
_CAPITALS = r"\p{Lu}[\p{Lu}'’-]{0,30}+(?: [\p{Lu}'’-]{1,30}+(?![.\p{Ll}])){0,4}(?: [\p{Lu}'’-]{2,30}+)?"
_NAME = regex.compile(
    rf"(?P<name>(?P<title>{_TITLE})?(?(title)|(?=[\p{{Lu}}'’-]{{3}}|\p{{Lu}}{{1,2}} \p{{Lu}})){_CAPITALS}"
    r"(?P<initials>(?: ?\p{Lu}\.){1,3})?(?: of \p{Lu}\w+(?: \p{Lu}\w+)?| pro tempore)?)"
    r"(?: \([^()]{1,120}\))?(?(initials)\.?|(?(title)[.:]|\.))(?:\s+|$)"
)
_TIME = regex.compile(r"\d\d?:\d\d(?::\d\d)?")


def _plain(line: str) -> str:
    """With single spaces, and with Й and Ñ as single capitals."""
    return normalize("NFC", " ".join(line.split()))


def _names(lines: Sequence[str]) -> list[regex.Match[str] | None]:
    """Capitals alone on a line are a title, unless they have initials or open another speech too."""
    found = [_NAME.match(line) for line in lines]
    sure = {one["name"] for one in found if one and (one["initials"] or one.end() < len(one.string))}
    return [one if one and one["name"] in sure else None for one in found]


def recognises(source: Source, options: ReadOptions) -> bool:
    lines = [_plain(line) for line in source.head(options.encoding).split("\n")[:1000] if line.strip()]
    names = _names(lines)
    speakers = [one["name"] for one in names if one]
    colons = sum(bool(find_label(line)) for line, name in zip(lines, names, strict=True) if not name)
    return len(set(speakers)) > 1 and len(speakers) > max(colons, len(lines) / 50) and not any(map(is_heading, lines))


def read(source: Source, options: ReadOptions) -> Document:
    lines = [_plain(line) for line in source.lines(options.encoding)]
    said, titles = list[Said](), {}
    for number, (line, name) in enumerate(zip(lines, _names(lines), strict=True), 1):
        if name:
            said.append(Said(number, name["name"], [line[name.end() :]]))
        elif line and said and not _TIME.fullmatch(line):
            said[-1].pieces.append(line)
        elif line:
            titles[number] = line
    notes = left_out("not speech", "a time, or a title above the debate, was left out.", titles.values(), list(titles))
    return talk_document(source, options, notes, said)
