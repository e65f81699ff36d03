"""Conversations that several files hold, told by their words, and which copy to read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.errors import InputError
from corpora_adapters.overlaps.outline import WORDS_FOR_A_PASSAGE, Outline

_LONG = 30  # Words. A shorter conversation may be the same by chance, unless much of its file is.
_SHORTEST = 12  # Words.
_FEWEST_LONG = 3  # Files that share so many long conversations share short ones too, as two exports of a chat do.
_FEWEST_PASSAGES = 10
_COPIED_SHARE = 0.7  # Of a conversation's passages. One changed word spoils twelve of them.
_IN_ORDER = 0.9
_EQUALLY_LONG = 0.9
_FEWEST_UTTERANCES = 10
_REARRANGED_SHARE = 0.9  # Of the long utterances that a file has once.


class Copy(NamedTuple):
    """A conversation to leave out, the file that holds it, the file from which it is read instead, and its size."""

    conversation: str
    source: str
    instead: str
    words: int


def find_copies(outlines: Sequence[Outline]) -> list[Copy]:
    """The copies to leave out. Those within one file are already gone.

    A conversation is a copy if another file has the same words, or most of its passages in the same order. An
    excerpt gives way to the whole.

    Raises:
        InputError: If copies differ in their tags, files share much but neither holds the other, or one is
            a sorted or filtered copy.
    """
    files = np.repeat(np.arange(len(outlines)), [len(one.conversations) for one in outlines])
    names = ("conversations", "words", "wording", "tagging")
    table = pd.DataFrame(
        {"file": files} | {name: np.concatenate([getattr(one, name) for one in outlines]) for name in names}
    )
    original = _same_wording(table, outlines)
    wholes = _excerpts(table, outlines, original == table.index)
    table["original"] = [wholes.get(one, one) for one in original]
    groups = table[table.groupby("original")["file"].transform("nunique") > 1].groupby("original")
    copies = []
    for _, group in groups:
        members = list(group.itertuples())
        kept = _best(members, outlines)
        for other in members:
            if other.file == kept.file:
                continue
            ours, theirs = outlines[kept.file], outlines[other.file]
            tags_differ = other.wording == kept.wording and other.tagging != kept.tagging
            if tags_differ and ours.tagged and theirs.tagged and ours.corrected == theirs.corrected:
                raise InputError(
                    f"the conversation {other.conversations!r} is also in {ours.source}, with other language tags. "
                    "Give only the one that is right.",
                    theirs.source,
                )
            copies.append(Copy(other.conversations, theirs.source, ours.source, int(other.words)))
    _refuse_rearranged(outlines, copies)
    return copies


def _refuse_rearranged(outlines: Sequence[Outline], copies: list[Copy]) -> None:
    """Refuse a file whose utterances are nearly all in another, but not in the same sequence."""
    left_out = {(copy.source, copy.conversation) for copy in copies}
    checksums = []
    for one in outlines:
        conversation, checksum = one.utterances
        kept = np.array([(one.source, id) not in left_out for id in one.conversations], dtype=bool)
        found, times = np.unique(checksum[kept[conversation]], return_counts=True)
        checksums.append(found[times == 1])  # A refrain says nothing.
    sizes = np.array([len(own) for own in checksums])
    largest_first = np.argsort(-sizes, kind="stable")
    file = np.repeat(largest_first, sizes[largest_first])
    said = pd.DataFrame({"file": file, "checksum": np.concatenate([checksums[at] for at in largest_first])})
    said = said[said["checksum"].duplicated(keep=False)]
    said = said.assign(longest=said.groupby("checksum")["file"].transform("first"))
    pairs = said[said["file"] != said["longest"]].groupby(["file", "longest"]).size().reset_index(name="shared")
    pairs = pairs[pairs["shared"] >= np.maximum(_FEWEST_UTTERANCES, _REARRANGED_SHARE * sizes[pairs["file"]])]
    for one, other, _ in pairs.to_numpy():
        raise InputError(
            f"its utterances are also in {outlines[other].source}, as in a sorted or filtered copy, and would count "
            "twice. Give only the original, or `keep_copies=True` if they were said twice.",
            outlines[one].source,
        )


def _best(members: list[Any], outlines: Sequence[Outline]) -> Any:
    """Of whole copies, the one that is corrected, or else tagged, or else says more, or else comes first.

    Where their words differ, a tagger's output is out of date: the transcript has been edited since.
    """
    longest = max(member.words for member in members)
    whole = [member for member in members if member.words >= _EQUALLY_LONG * longest]
    edited = len({member.wording for member in whole}) > 1

    def merit(member: Any) -> tuple[object, ...]:
        file = outlines[member.file]
        return file.corrected, not (edited and file.automatic), file.tagged, file.detail, file.words.sum(), -member.file

    return max(whole, key=merit)


def _same_wording(table: pd.DataFrame, outlines: Sequence[Outline]) -> pd.Series:
    """For each conversation, the first of another file with the same words; or else itself."""
    itself = table.index.to_series()
    first = itself.groupby(table["wording"]).transform("first")
    other_file = table["file"].to_numpy()[first]
    repeated = table["words"].where(other_file != table["file"], 0)
    in_common = repeated.groupby([table["file"], other_file]).transform("sum")
    sizes = np.bincount(table["file"], table["words"])
    smaller = np.minimum(sizes[table["file"]], sizes[other_file])
    # Two short files of one kind may just say the same. A copy has the same size, or was converted or tagged.
    pairs = ((outlines[one], outlines[other]) for one, other in zip(table["file"], other_file, strict=True))
    derived = np.array([a.size == b.size or (a.suffix, a.tagged) != (b.suffix, b.tagged) for a, b in pairs], bool)
    much_of_file = (in_common >= np.where(derived, _SHORTEST, _LONG)) & (2 * in_common >= smaller)
    long = repeated >= _LONG
    overlapping = long.groupby([table["file"], other_file]).transform("sum") >= _FEWEST_LONG
    sure = long | much_of_file | (overlapping & (repeated >= _SHORTEST))
    return first.where(sure, itself)


def _excerpts(table: pd.DataFrame, outlines: Sequence[Outline], wanted: pd.Series) -> dict[int, int]:
    """Those of the ``wanted`` conversations that lie within a longer one of another file, and that one."""
    offsets = np.searchsorted(table["file"], np.arange(len(outlines)))
    conversation = np.concatenate([one.passages[0] + offset for one, offset in zip(outlines, offsets, strict=True)])
    place, checksum = (np.concatenate([one.passages[at] for one in outlines]) for at in (1, 2))
    sampled = np.bincount(conversation, minlength=len(table))
    shared = pd.Index(checksum).duplicated(keep=False) & wanted.to_numpy()[conversation]
    if np.bincount(conversation[shared]).max(initial=0) < _FEWEST_PASSAGES:
        return {}
    passages = pd.DataFrame({"copy": conversation[shared], "place": place[shared], "checksum": checksum[shared]})
    passages = passages.drop_duplicates(["copy", "checksum"], keep=False)  # A refrain says nothing.
    longest_first = passages.iloc[np.argsort(-table["words"].to_numpy()[passages["copy"]], kind="stable")]
    longest = longest_first.groupby("checksum")[["copy", "place"]].transform("first")
    passages = passages.assign(whole=longest["copy"], there=longest["place"])
    file = table["file"].to_numpy()
    passages = passages[file[passages["copy"]] != file[passages["whole"]]]
    passages["rising"] = ~(passages.groupby(["copy", "whole"])["there"].diff() < 0)
    pairs = passages.groupby(["copy", "whole"])["rising"].agg(["size", "mean"]).reset_index()
    pairs = pairs[(pairs["size"] >= _FEWEST_PASSAGES) & (pairs["mean"] >= _IN_ORDER)]
    copied = pairs["size"] >= _COPIED_SHARE * sampled[pairs["copy"]]
    wholes = dict(zip(pairs["copy"][copied], pairs["whole"][copied], strict=True))
    _refuse_overlap(pairs[~pairs["copy"].isin(wholes)], file, outlines)
    for copy in wholes:
        while wholes[copy] in wholes:
            wholes[copy] = wholes[wholes[copy]]
    return wholes


def _refuse_overlap(pairs: pd.DataFrame, file: np.ndarray, outlines: Sequence[Outline]) -> None:
    """As of two exports of one chat, from January to June and from April to September."""
    words = WORDS_FOR_A_PASSAGE * pairs["size"].groupby([file[pairs["copy"]], file[pairs["whole"]]]).sum()
    for (one, other), count in words.items():
        if count >= max(300, outlines[one].words.sum() / 4):
            raise InputError(
                f"about {round(count, -2):,} of its words are also in {outlines[other].source}, in the same order, and "
                "would count twice. Take them out of one file, or give `keep_copies=True` if they were said twice.",
                outlines[one].source,
            )
