"""Conversations that go on from one table in another."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.tables import run_starts

# A name that only counts a table's conversations, so that every table may have it.
_NUMBER = re.compile(r"(?i)(c|conv\w*?|d|dial\w*?|s|scene|session|chat)?[\W_]*\d{1,5}([:._-]\d{1,3})*|[a-z]")


class Piece(NamedTuple):
    """A table's conversation, which may go on in another: its id, what the table calls it, who speaks, and when.

    It ``opens`` its table if it is the first there, and is ``last`` if none follows it.
    """

    source: str
    conversation: str
    name: str
    speakers: frozenset[str]
    named_speakers: bool
    places: np.ndarray | None
    opens: bool
    last: bool

    @property
    def closes(self) -> bool:
        """Whether it is the last of several."""
        return self.last and not self.opens


def pieces_of(source: str, document: Document) -> list[Piece]:
    """The document's conversations, if its format lets them go on in another file."""
    if not document.names_in_file:
        return []
    conversation, speaker = (np.asarray(document.utterances[name]) for name in ("conversation", "speaker"))
    pieces, size = [], len(conversation)
    for start, end in pairwise([*np.flatnonzero(run_starts(conversation)).tolist(), size]):
        id, ids = conversation[start], set(speaker[start:end])
        names = frozenset(one.removeprefix(f"{id}:") for one in ids)
        places = None if document.places is None else document.places[start:end]
        places = None if places is None or np.isnan(places).any() else places
        named = not names.isdisjoint(ids)
        pieces.append(Piece(source, id, document.names_in_file[id], names, named, places, start == 0, end == size))
    return pieces


def find_splits(pieces: Iterable[Piece], always: bool) -> tuple[dict[str, dict[str, str]], list[tuple[str, Note]]]:
    """For each table, the id that each of its shared conversations gets; and notes, each with its table.

    With ``always``, having one name is enough to be one conversation.
    """
    by_name = defaultdict(list)
    for piece in pieces:
        by_name[piece.name].append(piece)
    joined: dict[str, dict[str, str]] = defaultdict(dict)
    noted = defaultdict(list)
    for name, found in by_name.items():
        starts = [one.places.min() for one in found if one.places is not None]
        if len(starts) == len(found):
            found = [found[at] for at in np.argsort(starts, kind="stable")]
        first, all_one = found[0], always or (len(found) > 1 and _interleave(found))
        for before, one in pairwise(found):
            if goes_on := all_one or _goes_on(before, one):
                _refuse_reversed(first, one)
                joined[one.source][name] = joined[first.source][name] = first.conversation
            if goes_on is not False:
                noted[one.source, first.source, goes_on].append(name)
            first = first if goes_on else one
    notes = [(source, _note(names, other, goes_on)) for (source, other, goes_on), names in noted.items()]
    return dict(joined), notes


def _refuse_reversed(first: Piece, later: Piece) -> None:
    """Without numbers or times, parts follow the files' names. That is wrong if the later file ends with the start."""
    if first.places is None and first.opens and not first.last and later.closes:
        raise InputError(
            f"it ends with the conversation {later.name!r}, with which {first.source} begins, but its name comes "
            "later. Number the files in their spoken order, or give `local_conversations=True` if these are two.",
            later.source,
        )


def _note(names: list[str], other: str, joined: bool | None) -> Note:
    if joined:
        message = f"{names[0]!r} is one conversation with that in {other}. If not, give `local_conversations=True`."
        return Note("conversation joined", message, times=len(names))
    message = f"{names[0]!r} is not taken for part of that in {other}. If it is, give `local_conversations=False`."
    return Note("conversations kept apart", message, times=len(names))


def _interleave(pieces: list[Piece]) -> bool:
    """Whether the rows were dealt out among the tables: by speaker, or so that their numbers fit together."""
    if any(piece.places is None for piece in pieces):
        return False
    speakers = [name for piece in pieces for name in piece.speakers]
    places = np.sort(np.concatenate([piece.places for piece in pieces if piece.places is not None]))
    by_speaker = len(set(speakers)) == len(speakers) == len(pieces) == 2 and len(places) > 2
    return by_speaker or (len(set(speakers)) < len(speakers) and bool((np.diff(places) == 1).all()))


def _goes_on(one: Piece, other: Piece) -> bool | None:
    """Whether the second piece continues the first; ``None`` if the same people speak, and it is not plain."""
    cut_here = one.closes and other.opens
    same_people = not one.speakers.isdisjoint(other.speakers)
    if not same_people and not (cut_here and min(len(one.speakers), len(other.speakers)) == 1):
        return False
    same_name = one.named_speakers and not _NUMBER.fullmatch(one.name)
    if one.places is None or other.places is None:
        return cut_here or same_name or (None if one.named_speakers else False)
    pause = other.places.min() - one.places.max()
    longest = max(np.diff(np.sort(places)).max(initial=0) for places in (one.places, other.places))
    if pause < 0:
        return None if same_name else False
    return bool(cut_here or same_name or 0 < pause <= 3 * longest)
