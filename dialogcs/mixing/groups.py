"""What is known of speakers and conversations, set beside their mixing, and mixing by any such attribute."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import stacked, with_people, with_sexes_alike
from dialogcs.errors import AnalysisError
from dialogcs.mixing.counts import MixingCounts
from dialogcs.mixing.indices import Weights, index_table, main_languages
from dialogcs.mixing.tables import is_ours
from dialogcs.mixing.tally import Tally
from dialogcs.mixing.units import UNITS, as_unit
from dialogcs.turns.attributes import Attribute, Attributes, Whose, folded_name

_IDS = ["conversation", "speaker"]


class Described(NamedTuple):
    """A corpus's ``speakers`` and ``conversations``, and its ``members``: who speaks in which."""

    members: pd.DataFrame
    speakers: pd.DataFrame
    conversations: pd.DataFrame

    @classmethod
    def of(cls, transcripts: Transcripts, names: Sequence[str] = ()) -> "Described":
        """The members keep those of the utterances' columns that are among ``names``."""
        utterances, wanted = transcripts.utterances, set(map(folded_name, names))
        kept = [name for name in utterances if name in _IDS or folded_name(name) in wanted]
        return cls(utterances[kept].drop_duplicates(), transcripts.speakers, transcripts.conversations)

    @classmethod
    def merge(cls, parts: Sequence["Described"]) -> "Described":
        members, speakers, conversations = map(stacked, zip(*parts, strict=True))
        if not speakers["speaker"].is_unique:
            speakers = speakers.groupby("speaker", as_index=False, sort=False).first()
        linked = with_people(Transcripts(pd.DataFrame(), members, with_sexes_alike(speakers), conversations))
        return cls(members, linked.speakers, conversations)

    def beside(self, table: pd.DataFrame, unit: str) -> pd.DataFrame:
        """A table of speakers or of conversations, with their attributes after its own columns.

        A speaker also has each attribute of conversations, where all of theirs agree in it. An attribute with the
        name of one of our columns is renamed, as in ``speaker_corpus``.
        """
        conversations = _attributes(self.conversations, "conversation")
        known = conversations
        if unit == "speaker":
            known = _attributes(self.speakers, "speaker")
            of_member = conversations.drop(columns=list(known), errors="ignore").reindex(self.members["conversation"])
            of_speaker = of_member.groupby(self.members["speaker"].to_numpy())
            known = known.join(of_speaker.first().where(of_speaker.nunique(dropna=False) == 1))
        known = known.drop(columns=list(table), errors="ignore").reindex(table[unit]).dropna(axis=1, how="all")
        return table.join(known.set_axis(table.index))

    def grouped(self, counts: MixingCounts, names: Sequence[str], weights: Weights) -> pd.DataFrame:
        """The indices for each value of these attributes, with its numbers of ``speakers`` and ``conversations``.

        By attributes of conversations alone, each conversation is one text. Otherwise each speaker's part in it is.
        """
        lookup = Attributes(self.members, self.speakers, self.conversations)
        try:
            attributes = [self._id(name) or lookup.find(name) for name in names]
        except AnalysisError as error:
            raise AnalysisError(f"`by=` is one of {', '.join(UNITS)}, or an attribute, but {error.message}") from None
        titles = [one.name if one.name in _IDS else _title(one.name, one.of) for one in attributes]
        values = pd.concat([one.values for one in attributes], axis=1, keys=titles)
        members = self.members[_IDS].reset_index(drop=True).assign(**values)

        of_conversations = all(one.of == Whose.CONVERSATION for one in attributes)
        tally = counts.tallies["conversation" if of_conversations else "speaker"]
        ids = list(tally.keys)
        keys = tally.keys.merge(members.drop_duplicates(ids), on=ids, how="left")[titles]
        merged = Tally.merge([Tally(keys, tally.sums, tally.languages, tally.spans)])
        table = index_table(merged, main_languages(counts.languages), weights)

        voices = counts.tallies["speaker"]
        heard = voices.keys[voices.sums["utterances"] > 0].merge(members, on=_IDS)
        groups = heard.groupby(titles, dropna=False, observed=True)
        sizes = groups.agg(speakers=("speaker", "nunique"), conversations=("conversation", "nunique"))
        table = sizes.reset_index().merge(table, on=titles).sort_values(titles, ignore_index=True)
        table = table.astype({title: object for title in titles if table[title].dtype != np.float64})
        for unit in _IDS:
            table = self.beside(table, unit) if unit in titles else table
        return table

    def _id(self, name: str) -> Attribute | None:
        """The unit ``speaker`` or ``conversation`` as an attribute. No other unit can be one."""
        unit = as_unit(name)
        if unit in _IDS:
            return Attribute(unit, Whose(unit), self.members[unit].reset_index(drop=True))
        if unit and unit != "corpus":
            raise AnalysisError(f"{unit!r} stands alone: only speaker and conversation combine with other names.")
        return None


def _title(name: str, of: str) -> str:
    return f"{of}_{name}" if is_ours(name) else name


def _attributes(table: pd.DataFrame, unit: str) -> pd.DataFrame:
    """A table's attributes by id: not its names and paths, nor the lists and results that ConvoKit's metadata holds."""
    table = table.set_index(unit).drop(columns=["name", "person", "source"], errors="ignore")
    simple = [
        name for name, column in table.items() if column.dtype != object or column.map(pd.api.types.is_scalar).all()
    ]
    return table[simple].rename(columns=lambda name: _title(str(name), unit))
