"""Transcripts written for ELAN, so that the words' languages can be checked beside the sound and read back.

Each speaker has a tier of utterances, one of their words, and one in which a word's language is chosen from a list.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from corpora_adapters.files.sources import PathLike
from corpora_adapters.formats.elan import UNTIMED
from corpora_adapters.formats.outgoing import Conversation, Said, conversations, one_line, unique
from corpora_adapters.language.tags import KINDS
from corpora_adapters.transcripts import Transcripts

_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
_CONSTRAINTS = {
    "words": "Symbolic_Subdivision",
    "language": "Symbolic_Association",
    "translation": "Symbolic_Association",
    "gloss": "Symbolic_Association",
}
_UNTIMED_LENGTH = 2000


def write_elan(transcripts: Transcripts, folder: PathLike) -> None:
    """Write an ``.eaf`` file for each conversation in ``folder``."""
    languages = sorted(transcripts.tokens["language"].dropna().unique())
    for conversation in conversations(transcripts):
        root = _document(conversation, languages)
        indent(root)
        ElementTree(root).write(Path(folder, f"{conversation.stem}.eaf"), encoding="UTF-8", xml_declaration=True)


def _document(conversation: Conversation, languages: list[str]) -> Element:
    date = datetime.now(UTC).isoformat(timespec="seconds")
    root = Element("ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="dialogcs", DATE=date, FORMAT="3.0", VERSION="3.0")
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if all(said.start is None for said in conversation.said):
        SubElement(header, "PROPERTY", NAME=UNTIMED).text = "true"
    order = SubElement(root, "TIME_ORDER")
    slots: dict[tuple[int, int], str] = {}
    edges = [(time, row, side) for row, span in enumerate(_spans(conversation.said)) for side, time in enumerate(span)]
    for time, row, side in sorted(edges):
        slots[row, side] = f"ts{len(slots) + 1}"
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slots[row, side], TIME_VALUE=str(time))

    taken: dict[str, int] = {}
    tiers = {
        speaker: _tiers(root, unique(one_line(about.get("name")) or one_line(speaker), taken))
        for speaker, about in conversation.speakers.items()
    }
    ids = (f"a{number}" for number in count(1))
    for row, said in enumerate(conversation.said):
        _annotate(tiers[said.speaker], said, ids, TIME_SLOT_REF1=slots[row, 0], TIME_SLOT_REF2=slots[row, 1])
    root[:] = [element for element in root if element.tag != "TIER" or len(element)]
    _declare(root, languages)
    return root


def _spans(said: list[Said]) -> list[list[int]]:
    """Times that ELAN accepts: every utterance has them, and one speaker's do not overlap."""
    spans: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    for at, one in enumerate(said):
        if one.start is None or one.end is None:  # It is put between its neighbours.
            length = _UNTIMED_LENGTH if not spans or spans[-1][1] - spans[-1][0] == _UNTIMED_LENGTH else 1
            start = spans[-1][1] if spans else 0
            following = said[at + 1].start if at + 1 < len(said) else None
            span = [start, start + length]
            if following is not None:
                span = [max(0, min(start, following - 1)), max(following, 1)]
        else:
            span = [one.start, one.end]
        if (before := latest.get(one.speaker)) and span[0] < before[1]:
            span[0] = before[1] = max(span[0], before[0] + 1)
            span[1] = max(span[1], span[0] + 1)
        spans.append(span)
        latest[one.speaker] = span
    return spans


def _tiers(root: Element, name: str) -> dict[str, Element]:
    tiers = {
        "utterance": SubElement(root, "TIER", TIER_ID=f"tx@{name}", LINGUISTIC_TYPE_REF="utterance", PARTICIPANT=name)
    }
    for kind in _CONSTRAINTS:
        parent = f"{'words' if kind == 'language' else 'tx'}@{name}"
        tiers[kind] = SubElement(
            root, "TIER", TIER_ID=f"{kind}@{name}", LINGUISTIC_TYPE_REF=kind, PARTICIPANT=name, PARENT_REF=parent
        )
    return tiers


def _annotate(tiers: dict[str, Element], said: Said, ids: Iterator[str], **times: str) -> None:
    def add(kind: str, text: str, **links: str) -> str:
        tag, own = "ALIGNABLE_ANNOTATION" if kind == "utterance" else "REF_ANNOTATION", next(ids)
        annotation = SubElement(SubElement(tiers[kind], "ANNOTATION"), tag, {"ANNOTATION_ID": own, **links})
        SubElement(annotation, "ANNOTATION_VALUE").text = text
        return own

    words = [word for word in said.words if word.kind != "other"]
    remark = "{" + said.text.replace("{", "(").replace("}", ")")[:290] + "}"  # So that it is not read back as words.
    whole = add("utterance", said.text if words else "www" if said.withheld else remark, **times)
    previous: dict[str, str] = {}
    for word in words:
        own = add("words", one_line(word.text), ANNOTATION_REF=whole, **previous)
        add("language", word.label, ANNOTATION_REF=own, CVE_REF=word.label)
        previous = {"PREVIOUS_ANNOTATION": own}
    for kind, text in {"translation": said.translation, "gloss": said.gloss}.items():
        if text:
            add(kind, text, ANNOTATION_REF=whole)


def _declare(root: Element, languages: list[str]) -> None:
    """The tiers' types, the languages, and the list from which a word's is chosen."""
    SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="utterance", TIME_ALIGNABLE="true")
    for kind, constraint in _CONSTRAINTS.items():
        vocabulary = {"CONTROLLED_VOCABULARY_REF": "languages"} if kind == "language" else {}
        SubElement(
            root, "LINGUISTIC_TYPE", vocabulary, LINGUISTIC_TYPE_ID=kind, TIME_ALIGNABLE="false", CONSTRAINTS=constraint
        )
    for language in ("und", *languages):
        SubElement(root, "LANGUAGE", LANG_ID=language, LANG_LABEL=language)
    for constraint in dict.fromkeys(_CONSTRAINTS.values()):
        SubElement(root, "CONSTRAINT", STEREOTYPE=constraint, DESCRIPTION=constraint.replace("_", " "))
    choices = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID="languages")
    for label in (*languages, *KINDS[1:]):
        SubElement(SubElement(choices, "CV_ENTRY_ML", CVE_ID=label), "CVE_VALUE", LANG_REF="und").text = label
