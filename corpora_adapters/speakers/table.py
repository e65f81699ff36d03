"""A user's speaker table, applied to transcripts: attributes, new names, and one person across files."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.building.joining import with_notes
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import PathLike, Source
from corpora_adapters.speakers.names import folded, spelt_like
from corpora_adapters.speakers.rows import Row, speaker_rows, speaker_sheet
from corpora_adapters.transcripts import Transcripts


class Matches(NamedTuple):
    """What the table met in one part of a corpus.

    ``found`` holds a row's position, the file in which it had to be unambiguous (``""`` for all), and the id
    that it matched. ``unlisted`` are the speakers that no row is about.
    """

    found: set[tuple[int, str, str]]
    unlisted: set[str]


class _Participant(NamedTuple):
    """A speaker in one conversation."""

    speaker: str
    names: list[str]
    conversation: str
    source: str

    @property
    def prefix(self) -> str:
        """``herring1:`` for ``herring1:MAR``; nothing for a speaker who belongs to the whole corpus."""
        ends = [name for name in self.names if self.speaker.endswith(f":{name}")]
        return self.speaker.removesuffix(ends[0]) if ends else ""

    def files(self) -> set[str]:
        """What a user might call its file."""
        path = PurePosixPath(self.source.replace("\\", "/"))
        tails = ["/".join(path.parts[-depth:]) for depth in (1, 2, 3)]
        stems = [tail.removesuffix(path.suffix) for tail in tails]
        return set(map(folded, [self.conversation, self.prefix[:-1], self.source, *tails, *stems])) - {""}


@dataclass
class SpeakerTable:
    """A row for each speaker, named by id (``herring1:MAR``), by ``file`` and code or name, or by name alone.

    ``file`` may be a pattern, such as ``*``. A ``rename`` column gives a speaker another name within their file,
    which merges them with whoever has it. A ``person`` column says who is one person in the whole corpus. That
    becomes their id too, unless each recording has its own age for them. All other columns are attributes, and
    replace the transcripts' own.
    """

    rows: list[Row]
    attributes: pd.DataFrame
    source: Source | None
    notes: list[Note]

    @classmethod
    def load(cls, table: PathLike | Source | pd.DataFrame, encoding: str | None = None) -> "SpeakerTable":
        """From a CSV, TSV, xlsx or Parquet file, or a DataFrame."""
        notes: list[Note] = []
        source = None if isinstance(table, pd.DataFrame) else Source.of(table)
        rows, attributes = speaker_rows(source or table, str(source or "speaker table"), encoding, notes)
        loaded = cls(rows, attributes, source, notes)
        for person, own in loaded._people().items():
            lasting = attributes.columns.difference(["age", "name", "code", "id"])
            loaded._agreed(person, own, lasting)
            for name in lasting:
                if (known := attributes.loc[own, name].dropna()).size:
                    attributes.loc[own, name] = known.iloc[0]
        return loaded

    def _people(self) -> dict[str, list[int]]:
        """Each person's rows."""
        people = defaultdict(list)
        for at, row in enumerate(self.rows):
            if row.person:
                people[row.person].append(at)
        return people

    def __str__(self) -> str:
        return str(self.source or "speaker table")

    def is_source(self, source: Source) -> bool:
        """Whether ``source`` is this table, and so no transcript. One workbook may hold both."""
        same = self.source is not None and source.member is None and source.path.samefile(self.source.path)
        return same and speaker_sheet(source) is None

    def apply(self, transcripts: Transcripts) -> tuple[Transcripts, Matches]:
        """A corpus, or one part of it, with the table applied. Give every part's matches to ``check``."""
        participant_of, participants = _participants(transcripts)
        ids, rows, found = self._identified(participants, transcripts.speakers)
        rows_of: dict[str, set[int]] = defaultdict(set)
        for id, own in zip(ids, rows, strict=True):
            rows_of[id].update(own)
        links = pd.DataFrame({"old": [one.speaker for one in participants], "new": ids}).drop_duplicates()
        speakers, notes = self._speakers(transcripts.speakers, links, rows_of)
        utterances = transcripts.utterances.copy(deep=False)
        utterances["speaker"] = np.array(ids, dtype=object)[participant_of]
        applied = replace(transcripts, utterances=utterances, speakers=speakers)
        unlisted = {id for id, own in rows_of.items() if not own}
        return with_notes(applied, [(str(self), note) for note in notes]), Matches(found, unlisted)

    def check(self, matches: Iterable[Matches]) -> list[tuple[str, Note]]:
        """Notes on the rows and speakers that were left over, once every part has been read.

        Raises:
            InputError: If the table matched nobody, or a row matched several speakers.
        """
        matched, unlisted = defaultdict(set), set()
        for part in matches:
            unlisted |= part.unlisted
            for at, scope, speaker in part.found:
                matched[at, scope].add(speaker)
        if not matched:
            first = self.rows[0]
            raise InputError(
                f"the speaker table matches nobody. Its first row is about {first.who!r}"
                f"{_in(first.file)}, and the speakers are {_some(unlisted)}. "
                "Put such ids in its 'speaker' column, or give a 'file' and a code or name.",
                self,
            )
        for (at, scope), speakers in sorted(matched.items()):
            if len(speakers) > 1:
                way = "" if scope else ", or add a 'file' column, with * for every file"
                way += ". If a table's speaker is one person throughout, give `local_speakers=False`"
                message = f"{self.rows[at].who!r} could be any of {_some(speakers)}. Give the full id{way}."
                raise InputError(message, self, self.rows[at].line)
        used = {at for at, _ in matched}
        notes = self.notes + [
            Note("unmatched row", f"no speaker is {row.who!r}{_in(row.file)}.", row.line)
            for at, row in enumerate(self.rows)
            if at not in used
        ]
        if unlisted and len(self.attributes.columns):
            notes.append(Note("unlisted speaker", f"no row is about {_some(unlisted)}.", times=len(unlisted)))
        return [(str(self), note) for note in notes]

    def _identified(
        self, participants: list[_Participant], speakers: pd.DataFrame
    ) -> tuple[list[str], list[list[int]], set[tuple[int, str, str]]]:
        """Each participant's new id and its rows; and what each row matched."""
        finder, found = _Finder(self.rows), set[tuple[int, str, str]]()
        by_name = {folded(one.prefix + name): one for one in participants for name in one.names}
        by_name |= {folded(one.speaker): one for one in participants}

        def rows_for(one: _Participant) -> list[int]:
            rows = finder.rows_for(one)
            found.update((at, one.conversation if self.rows[at].file else "", one.speaker) for at in rows)
            return rows

        told_age = self.attributes.reindex(columns=["age"])["age"]
        ageing = {person for person, own in self._people().items() if told_age[own].nunique() > 1}
        with_own_age = set(speakers["speaker"][speakers["age"].notna()]) if "age" in speakers else set()
        ids, rows, linked = [], [], {}
        for participant in participants:
            own = rows_for(participant)
            if name := self._only("rename", own, participant):
                if folded(name).startswith(folded(participant.prefix)):  # Given as a whole id.
                    name = name[len(participant.prefix) :]
                new = _Participant(participant.prefix + name, [name], "", "")
                namesake = by_name.get(folded(new.speaker), new)
                participant = participant._replace(speaker=namesake.speaker, names=namesake.names)
                own = sorted({*own, *rows_for(participant)})
            person = self._only("person", own, participant)
            if person in ageing or (person and participant.speaker in with_own_age and told_age[own].isna().all()):
                # The speaker keeps their row, and so the age that they have in this recording.
                person = "" if participant.prefix else f"{participant.conversation}:{participant.speaker}"
            elif person:
                linked[folded(participant.prefix + person)] = person
            ids.append(person or participant.speaker)
            rows.append(own)
        # With RAJVIR given to the person RAJVEER, the RAJVEER of the same file is that person too.
        return [linked.get(folded(id), id) for id in ids], rows, found

    def _only(self, field: str, rows: list[int], participant: _Participant) -> str:
        values = {value: self.rows[at].line for at in rows if (value := getattr(self.rows[at], field))}
        if len(values) > 1:
            message = f"{participant.speaker} is given more than one {field}: {_some(values)}. Keep one row."
            raise InputError(message, self, max(values.values()))
        return next(iter(values), "")

    def _agreed(self, speaker: str, rows: list[int], attributes: Iterable[str]) -> None:
        """Refuse rows that contradict each other about one speaker."""
        for name in attributes if len(rows) > 1 else ():
            values = self.attributes[name].to_numpy()
            lines = {values[at]: self.rows[at].line for at in rows if pd.notna(values[at])}
            if len(lines) > 1 and name not in ("name", "code", "id"):
                (one, first), (other, second), *_ = lines.items()
                raise InputError(
                    f"the {name} of {speaker} is {other} here and {one} in line {first}. A speaker has one value: "
                    "make them agree, or tell the two apart in a 'person' column.",
                    self,
                    second,
                )

    def _speakers(
        self, old: pd.DataFrame, links: pd.DataFrame, rows_of: dict[str, set[int]]
    ) -> tuple[pd.DataFrame, list[Note]]:
        """The speakers under their new ids, with the transcripts' attributes and then the table's."""
        own = old.set_index("speaker").reindex(links["old"]).set_axis(pd.Index(links["new"], name="speaker"))
        speakers, notes = own.groupby(level=0, sort=False).first(), []
        untold = own.columns.difference(["name", "code", "person", *self.attributes])
        for name in untold if len(speakers) < len(own) else ():
            values = own[name].dropna().astype(str).groupby(level=0).nunique()
            if len(torn := values.index[values > 1]):
                message = f"the files disagree on the {name} of {_some(torn)}; the first was kept."
                notes.append(Note("linked speakers differ", message, times=len(torn)))
        names = dict(zip(old["speaker"], old["name"], strict=True))
        people, renames = (
            {id: new for id, rows in rows_of.items() for at in rows if (new := getattr(self.rows[at], field))}
            for field in ("person", "rename")
        )
        speakers["name"] = [names.get(id) or people.get(id) or renames.get(id, id) for id in speakers.index]
        if people:
            earlier = speakers.get("person", {})
            speakers["person"] = pd.Series({id: people.get(id, earlier.get(id)) for id in speakers.index}, dtype=object)
        for id, rows in rows_of.items():
            self._agreed(id, sorted(rows), self.attributes)
        pairs = [(id, at) for id, rows in rows_of.items() for at in sorted(rows)]
        told = self.attributes.iloc[[at for _, at in pairs]].set_axis([id for id, _ in pairs])
        for name, column in told.groupby(level=0, sort=False).first().reindex(speakers.index).items():
            if name in speakers and column.isna().any():
                theirs = spelt_like(speakers[name], self.attributes[name], name)
                column = pd.Series(np.where(column.isna(), theirs, column), column.index).infer_objects()
            speakers[name] = column
        return speakers.reset_index(), notes


class _Finder:
    """Finds the rows that are about a speaker."""

    def __init__(self, rows: list[Row]) -> None:
        self.files: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self.patterns: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for at, row in enumerate(rows):
            who, file = folded(row.who), folded(row.file.replace("\\", "/"))
            if "*" in file:
                self.patterns[who].append((file, at))
            elif who:
                self.files[who][file].append(at)

    def rows_for(self, participant: _Participant) -> list[int]:
        """The rows that give the speaker's id; failing those, their code; failing those, their name."""
        # A file that is read alone does not put its label before its speakers' names.
        labelled = f"{participant.source.rpartition('/')[2].rpartition('.')[0]}:{participant.speaker}"
        for name in map(folded, [participant.speaker, labelled, *participant.names]):
            plain, patterns = self.files.get(name, {}), self.patterns.get(name, [])
            files = participant.files() if patterns or len(plain) > ("" in plain) else set()
            rows = [at for file in ("", *files) for at in plain.get(file, ())]
            rows += [at for pattern, at in patterns if any(fnmatchcase(file, pattern) for file in files)]
            if rows:
                return sorted(rows)
        return []


def _participants(transcripts: Transcripts) -> tuple[np.ndarray, list[_Participant]]:
    """Each utterance's participant, and the participants."""
    speaker, speakers = pd.factorize(transcripts.utterances["speaker"].to_numpy())
    conversation, conversations = pd.factorize(transcripts.utterances["conversation"].to_numpy())
    participant_of, pairs = pd.factorize(conversation * len(speakers) + speaker)
    known = transcripts.speakers.set_index("speaker").reindex(index=speakers, columns=["code", "name"])
    names = [[name for name in pair if isinstance(name, str)] for pair in known.to_numpy().tolist()]
    sources = transcripts.conversations.set_index("conversation")["source"].reindex(conversations).tolist()
    places = (divmod(pair, len(speakers)) for pair in pairs.tolist())
    return participant_of, [_Participant(speakers[s], names[s], conversations[c], str(sources[c])) for c, s in places]


def _in(file: str) -> str:
    return f" in {file!r}" if file else ""


def _some(names: Iterable[str]) -> str:
    ordered = sorted(names)
    return ", ".join(ordered[:5]) + (f" and {len(ordered) - 5:,} more" if len(ordered) > 5 else "")


def apply_speaker_table(transcripts: Transcripts, table: Source) -> Transcripts:
    """A whole corpus with a speaker table applied. See ``SpeakerTable`` for its columns.

    Raises:
        InputError: If the table matches nobody, is ambiguous, or contradicts itself.
    """
    loaded = SpeakerTable.load(table)
    applied, matches = loaded.apply(transcripts)
    return with_notes(applied, loaded.check([matches]))
