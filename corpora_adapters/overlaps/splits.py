"""Conversations that go on from one table in another."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from corpora_adapters.errors import InputError, Note
from corpora_adapters.overlaps.outline import Outline, Piece

# A name that only counts a table's conversations, so that every table may have it.
_NUMBER = re.compile(r"(?i)(c|conv\w*?|d|dial\w*?|s|scene|session|chat)?[\W_]*\d{1,5}([:._-]\d{1,3})*|[a-z]")


class _Placed(NamedTuple):
    """A piece, with its table, and whether it is the first there, the last of several, or the only one."""

    source: str
    piece: Piece
    opens: bool
    closes: bool
    alone: bool


def find_splits(
    outlines: Sequence[Outline], left_out: Collection[tuple[str, str]], always: bool
) -> tuple[dict[str, dict[str, str]], list[tuple[str, Note]]]:
    """For each table, the id that each of its shared conversations gets; and notes, each with its table.

    ``left_out`` are copies, by file and id. With ``always``, having one name is enough to be one conversation.
    """
    by_name = defaultdict(list)
    for file in outlines:
        for at, piece in enumerate(file.pieces):
            if (file.source, piece.conversation) not in left_out:
                last = len(file.pieces) - 1
                by_name[piece.name].append(_Placed(file.source, piece, at == 0, 0 < at == last, last == 0))
    joined: dict[str, dict[str, str]] = defaultdict(dict)
    noted = defaultdict(list)
    for name, found in by_name.items():
        starts = [one.piece.places.min() for one in found if one.piece.places is not None]
        if len(starts) == len(found):
            found = [found[at] for at in np.argsort(starts, kind="stable")]
        if len(found) > 1 and _interleave([one.piece for one in found]):
            goes_on: list[bool | None] = [True] * (len(found) - 1)
        else:
            goes_on = [always or _goes_on(*found[at : at + 2]) for at in range(len(found) - 1)]
        first = found[0]
        for one, answer in zip(found[1:], goes_on, strict=True):
            if answer:
                _refuse_reversed(first, one)
                joined[one.source][name] = joined[first.source][name] = first.piece.conversation
            if answer is not False:
                noted[one.source, first.source, answer].append(name)
            first = first if answer else one
    notes = [(source, _note(names, other, answer)) for (source, other, answer), names in noted.items()]
    return dict(joined), notes


def _refuse_reversed(first: _Placed, later: _Placed) -> None:
    """Without numbers or times, parts follow the files' names. That is wrong if the later file ends with the start."""
    if first.piece.places is None and first.opens and not first.alone and later.closes:
        raise InputError(
            f"it ends with the conversation {later.piece.name!r}, with which {first.source} begins, but its name comes "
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


def _goes_on(before: _Placed, after: _Placed) -> bool | None:
    """Whether the second piece continues the first; ``None`` if the same people speak, and it is not plain."""
    one, other = before.piece, after.piece
    cut_here = before.closes and after.opens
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
