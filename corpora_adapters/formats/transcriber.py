"""Transcriber's files: turns cut at their synchronisation points, with language events."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.talk import UNKNOWN, noted
from corpora_adapters.formats.tiers import Annotation, Tier, XmlFile, tiers_document
from corpora_adapters.formats.tiers.model import stretches_of
from corpora_adapters.language.tokeniser import words_in
from corpora_adapters.options import ReadOptions

_POINT = "instantaneous"


@dataclass
class _Said:
    """What one speaker says between two synchronisation points: words, each with its language tag or ``""``."""

    speaker: str
    line: int
    start: float
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def annotation(self, end: float) -> Annotation:
        stretches = stretches_of(self.words, self.tags) if any(self.tags) else ()
        return Annotation(" ".join(self.words), self.line, self.start, end, (self.start, 0), stretches=stretches)


def recognises(source: Source, options: ReadOptions) -> bool:
    return any(tag in source.head(options.encoding) for tag in ("<Trans ", "<Trans>"))


def read(source: Source, options: ReadOptions) -> Document:
    file = XmlFile(source, "Trans", "a Transcriber file")
    root, lines = file.root, file.lines
    names: dict[str, str] = {}
    people: dict[str, dict[str, str]] = {}
    for speaker in root.iterfind("Speakers/Speaker"):
        name = " ".join(speaker.get("name", "").split())
        name = names[speaker.get("id", "")] = name if name and name not in people else speaker.get("id", "")
        people[name] = {"sex": speaker.get("type", "")} if speaker.get("type") in ("female", "male") else {}
    tiers: dict[str, Tier] = {}
    open_languages: dict[str, str] = {}
    for turn in root.iter("Turn"):
        for said, end in _speeches(turn, open_languages, file):
            if said.words and (name := names.get(said.speaker, said.speaker)):
                tiers.setdefault(name, Tier(name, name, is_speech=True)).annotations.append(said.annotation(end))
    events = [one for one in root.iter() if one.tag in ("Event", "Comment")]
    remarks = {one: one.get("desc", "") for one in events if one.get("type") != "language"}
    message = "comments, and events other than those of language, were left out."
    notes = left_out("remark", message, remarks.values(), [lines[one] for one in remarks])
    points = [lines[one] for one in events if one not in remarks and one.get("extent", _POINT) == _POINT]
    notes += noted("untranscribed speech", "an instantaneous event of language covers no word, and tags none.", points)
    return tiers_document(list(tiers.values()), source, options, notes, people=people)


def _speeches(turn: Element, open_languages: dict[str, str], file: XmlFile) -> Iterator[tuple[_Said, float]]:
    """A turn's speech, with its ends. ``open_languages`` has each speaker's event that has begun and not ended."""
    speakers = turn.get("speaker", "").split() or [UNKNOWN]
    together = [_Said(speakers[0], file.lines[turn], file.time(turn, "startTime"))]
    for_next = ""
    for element, text in [(turn, turn.text), *((child, child.tail) for child in turn)]:
        said = together[-1]
        if element.tag == "Sync":
            time = file.time(element, "time")
            yield from ((said, time) for said in together)
            together = [_Said(said.speaker, file.lines[element], time)]
        elif element.tag == "Who":
            numbered = {str(number): speaker for number, speaker in enumerate(speakers, 1)}
            if element.get("nb") not in numbered:
                raise file.error(f"the turn has no speaker number {element.get('nb')!r}.", element)
            together.append(_Said(numbered[element.get("nb", "")], file.lines[element], said.start))
        elif element.tag == "Event" and element.get("type") == "language":
            language, extent = element.get("desc", "").strip(), element.get("extent")
            if extent in ("begin", "end"):
                open_languages[said.speaker] = language if extent == "begin" else ""
            elif extent == "previous" and said.words:  # Punctuation may stand between.
                before = reversed(range(len(said.words))[-5:])
                said.tags[next((at for at in before if words_in(said.words[at])), -1)] = language
            elif extent == "next":
                for_next = language
        for word in (text or "").split():
            together[-1].words.append(word)
            together[-1].tags.append(for_next or open_languages.get(together[-1].speaker, ""))
            for_next = "" if for_next and words_in(word) else for_next
    yield from ((said, file.time(turn, "endTime")) for said in together)
