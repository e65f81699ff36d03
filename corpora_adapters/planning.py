"""Which files to read and how: their formats, their parts, and what they share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from corpora_adapters.building.document import Document
from corpora_adapters.building.joining import concatenate, with_notes
from corpora_adapters.building.tabulation import Tabulation
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.parquet import opened
from corpora_adapters.files.sources import PathLike, Source, find_sources, relabelled
from corpora_adapters.formats import FORMATS, detect, reader, without_companions
from corpora_adapters.options import ReadOptions, WatchedOptions
from corpora_adapters.overlaps.copies import Copy, find_copies
from corpora_adapters.overlaps.outline import Outline, outline
from corpora_adapters.overlaps.splits import find_splits
from corpora_adapters.settling import codes_in, refuse_two_codes, settled
from corpora_adapters.speakers.people import with_people
from corpora_adapters.speakers.table import Matches, SpeakerTable
from corpora_adapters.transcripts import Transcripts

Inputs = PathLike | Iterable[PathLike]
Notes = list[tuple[str, Note]]

# About how much text a byte of each packed format stands for.
_EXPANSION = {".xlsx": 4, ".ods": 4, ".pdf": 4}


@dataclass
class PartRead:
    """A part's transcripts, and what only the whole plan can judge.

    There are no ``transcripts`` if all its files were skipped, or if they could not be joined. The ``fault`` is
    then kept for later, since it may go away once copies are left out.
    """

    transcripts: Transcripts | None = None
    skipped: Notes = field(default_factory=list)
    outlines: list[Outline] = field(default_factory=list)
    matches: Matches | None = None
    fault: InputError | None = None
    used: set[str] = field(default_factory=set)
    """The options that acted on its files."""
    codes: dict[str, str] = field(default_factory=dict)
    """The languages that the files' own tags name, each with a file that has it."""


@dataclass
class Part:
    """Some sources, each with its format, that are read together. It can be sent to another process.

    ``compare`` says that the corpus's files have yet to be compared for copies and split conversations.
    """

    sources: list[tuple[Source, str]]
    options: ReadOptions
    speakers: SpeakerTable | None
    compare: bool = False

    @property
    def size(self) -> int:
        """About how many bytes of text it holds."""
        return sum(_text_size(source) for source, _ in self.sources)

    def read(self) -> PartRead:
        """Read its files. Give what every part found to ``Plan.revised`` before trusting it."""
        found, documents, finished = PartRead(), Tabulation(), []
        for source, format in self.sources:
            try:
                content = self._content(source, format, found)
            except InputError as error:
                found.skipped.append(_skipped(source, error, self.options))
                continue
            if isinstance(content, Document):
                documents.add(str(source), content)
            else:
                finished.append((str(source), content))
            if self.compare:
                found.outlines.append(outline(source, content))
        try:
            if documents.sources:
                finished.insert(0, (documents.sources[0], Transcripts(**vars(documents.tables()))))
            if finished:
                found.transcripts, found.matches = self._joined(finished)
        except InputError as error:
            if not self.compare:
                raise
            found.fault = error
        return found

    def check(self) -> PartRead:
        """As ``read``, but without keeping the transcripts."""
        return replace(self.read(), transcripts=None)

    def _content(self, source: Source, format: str, found: PartRead) -> Document | Transcripts:
        options = WatchedOptions(self.options)
        content = reader(format).read(source, options)
        if isinstance(content, Transcripts):
            content = with_notes(content, [(str(source), note) for note in source.notes])
        else:
            content = replace(content, notes=source.notes + content.notes, shared=frozenset(source.joined.values()))
            content = settled(str(source), content, options, format)
            found.codes |= dict.fromkeys(codes_in(content, options), str(source))
        found.used |= options.used
        if not source.copies:
            return content
        if isinstance(content, Transcripts):
            return content.select(set(content.conversations["conversation"]) - source.copies)
        return content.take(~pd.Index(content.utterances["conversation"]).isin(source.copies))

    def _joined(self, finished: list[tuple[str, Transcripts]]) -> tuple[Transcripts, Matches | None]:
        transcripts, matches = concatenate(finished), None
        if self.speakers is not None:
            transcripts, matches = self.speakers.apply(transcripts)
        if any(format == "screenplay" for _, format in self.sources):
            transcripts = with_notes(transcripts, reader("screenplay").split_characters(transcripts))
        return transcripts, matches


@dataclass
class Plan:
    """The files to read, as one ``whole`` part, and notes on the files that are not."""

    whole: Part
    notes: Notes
    files: list[Path]
    """Every file on disk that is read or belongs to one that is. No output may replace these."""
    used: set[str] = field(default_factory=set)
    """The options that have acted so far."""
    alone: bool = True
    """Whether it is all the input that its options were given for, so that an unused one is refused."""

    def parts(self, size: float) -> list[Part]:
        """The files in order, in parts of about ``size`` bytes of text.

        A file is never split, and tables that share a conversation are in one part.
        """
        sources = self.whole.sources
        last = {id: at for at, (source, _) in enumerate(sources) for id in source.joined.values()}
        parts: list[Part] = []
        room, tied_until = 0.0, -1
        for at, (source, format) in enumerate(sources):
            own = _text_size(source)
            if not parts or (own > room and at > tied_until):
                parts.append(replace(self.whole, sources=[]))
                room = size
            parts[-1].sources.append((source, format))
            room -= own
            tied_until = max([tied_until, *(last[id] for id in source.joined.values())])
        return parts

    def revised(self, reads: Sequence[PartRead]) -> "Plan | None":
        """The plan to follow instead, if its parts turn out to hold copies or split conversations; else ``None``.

        Raises:
            InputError: If the plan stands, and a part could not be joined.
        """
        self.used.update(*(one.used for one in reads))
        outlines = [outline for one in reads for outline in one.outlines]
        if len(outlines) > 1 and (revised := self._without_overlaps(outlines)):
            return revised
        for one in reads:
            if one.fault is not None:
                raise one.fault
        return None

    def _without_overlaps(self, outlines: list[Outline]) -> "Plan | None":
        options = self.whole.options
        copies = defaultdict(list)
        for copy in () if options.keep_copies else find_copies(outlines):
            copies[copy.source].append(copy)
        whole_files = {}
        for one in outlines:
            left_out = [copy.conversation for copy in copies.get(one.source, ())]
            if left_out and set(one.conversations[one.words > 0]) <= set(left_out):
                whole_files[one.source] = _copy_note("its speech", copies[one.source])
        if whole_files:  # The others are read as if they had been given alone, and compared again.
            sources = [(source, format) for source, format in self.whole.sources if str(source) not in whole_files]
            labelled = relabelled(source for source, _ in sources)
            sources = [(labelled[str(source)], format) for source, format in sources]
            return replace(self, whole=replace(self.whole, sources=sources), notes=[*self.notes, *whole_files.items()])

        notes = [(name, _copy_note(repr(own[0].conversation), own, len(own))) for name, own in copies.items()]
        dropped = {(name, copy.conversation) for name, own in copies.items() for copy in own}
        pieces = [] if options.local_conversations else [piece for one in outlines for piece in one.pieces]
        pieces = [piece for piece in pieces if (piece.source, piece.conversation) not in dropped]
        joined, split_notes = find_splits(pieces, always=options.local_conversations is False)
        if not copies and not joined:
            self.notes += [note for note in split_notes if note not in self.notes]
            return None
        sources = []
        for source, format in self.whole.sources:
            own = frozenset(copy.conversation for copy in copies.get(str(source), ()))
            sources.append((replace(source, joined=joined.get(str(source), {}), copies=own), format))
        whole = replace(self.whole, sources=sources, compare=False)
        return replace(self, whole=whole, notes=self.notes + notes + split_notes)

    def closing_notes(self, reads: Sequence[PartRead]) -> Notes:
        """The notes on ignored and skipped files and on the speaker table, once every part has been read."""
        notes = [note for one in reads for note in one.skipped]
        if len(notes) == len(self.whole.sources):
            source, last = notes[-1]
            raise InputError(f"no file could be read. This one: {last.message}", source, last.line)
        self.used.update(*(one.used for one in reads))
        if self.alone:
            self.whole.options.refuse_unused(self.used)
        refuse_two_codes({code: source for one in reads for code, source in one.codes.items()})
        if self.whole.speakers is not None:
            notes += self.whole.speakers.check(one.matches for one in reads if one.matches is not None)
        return self.notes + notes

    def read(self) -> Transcripts:
        """The whole corpus, with each conversation once."""
        found = self.whole.read()
        if revised := self.revised([found]):
            return revised.read()
        notes = self.closing_notes([found])
        assert found.transcripts is not None
        return with_people(with_notes(found.transcripts, notes))


def _text_size(source: Source) -> int:
    if source.suffix != ".parquet":
        return source.size * _EXPANSION.get(source.suffix, 1)
    with opened(source) as file:  # Repeated values take almost no room, so count them.
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        columns = [group.column(at) for group in groups for at in range(group.num_columns)]
        return sum(max(3 * column.num_values, column.total_uncompressed_size) for column in columns)


def _copy_note(what: str, copies: list[Copy], times: int = 1) -> Note:
    others = list(dict.fromkeys(copy.instead for copy in copies))
    where = others[0] + (f" and {len(others) - 1:,} more" if len(others) > 1 else "")
    words = sum(copy.words for copy in copies)
    return Note("copy left out", f"{what} is also in {where}, and was read only from there.", None, times, words)


def _skipped(source: Source, error: InputError, options: ReadOptions) -> tuple[str, Note]:
    if not options.skip_bad_files or error.source is None:  # Without a source, it is an option that is wrong.
        raise error
    return str(source), Note("skipped file", error.message, error.line)


def plan(paths: Inputs | pd.DataFrame, format: str | None, options: ReadOptions) -> Plan:
    """Find the files and their formats, without reading them through."""
    if format is not None:
        reader(format)
    speakers = None if options.speakers is None else SpeakerTable.load(options.speakers, options.encoding)
    used = {"encoding"} if speakers else set()
    if isinstance(paths, pd.DataFrame):
        frame = Source(Path("DataFrame"), label="conversation", frame=paths)
        return Plan(Part([(frame, "table")], options, speakers), [], [], used)
    found = find_sources(paths)
    sources, notes, ignored = [], [], set()
    for source in without_companions(found):
        if speakers is not None and speakers.is_source(source):
            continue
        try:
            if own := _format_of(source, format, options):
                sources.append((source, own))
            else:
                notes.append((str(source), Note("ignored file", "not a transcript in a known format.")))
                ignored.add(source)
        except InputError as error:
            notes.append(_skipped(source, error, options))
    if not sources:
        raise InputError(
            f"no file in it is a transcript in a known format ({format or ', '.join(FORMATS)}). "
            "Give the folder that holds the transcripts, or name a file and its `format=`.",
            found[0].folder,
        )
    if len(sources) == 1:
        sources = [(replace(source, alone=True), own) for source, own in sources]
    compare = len(sources) > 1 and (not options.keep_copies or options.local_conversations is False)
    inputs = [*(source for source in found if source not in ignored), speakers and speakers.source]
    files = list(dict.fromkeys(one.path for one in inputs if one))
    return Plan(Part(sources, options, speakers, compare), notes, files, used)


def _format_of(source: Source, format: str | None, options: ReadOptions) -> str | None:
    if format is not None:
        return format if source.named or source.suffix in FORMATS[format][1] else None
    if (found := detect(source, options)) is None and source.named:
        raise InputError(f"the format is not recognised. Name it with `format=`: {', '.join(FORMATS)}.", source)
    return found
