"""Transcripts in the compact form that the page holds, and that examples are set from.

Speakers, labels and forms are referred to by their positions in their lists, and an utterance by its row.
"""

from bisect import bisect_right
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import KINDS, language_name, run_starts
from dialogcs.errors import AnalysisError
from dialogcs.explore import spelling
from dialogcs.explore.glosses import Cell, interlinear
from dialogcs.mixing.words import undetermined
from dialogcs.wording import printable

UNCERTAIN = 0.9
_OF_TOKENS = ("text", "tag", "kind", "language", "pos", "after", "confidence", "corrected", "char_start", "char_end")


@dataclass
class Label:
    """A language, or a kind of token that has none. A word is ``mixed`` only if the mixing indices take it to be."""

    code: str
    name: str
    language: bool


@dataclass
class Forms:
    """The distinct tokens, as columns. ``word`` is the transcript's, and is ``shown`` after its ``gap``.

    ``corrected`` is ``word`` or ``token`` where this run was given a correction, and otherwise empty.
    """

    word: list[str]
    shown: list[str]
    gap: list[str]
    label: list[int]
    uncertain: list[int]
    corrected: list[str]
    pos: list[str]
    leftward: list[bool | None]


@dataclass
class Utterances:
    """Columns, and mappings from rows for what few utterances have.

    Attributes:
        first: Where each utterance's tokens start in ``Talk.tokens``, and then where the last one's stop.
        ending: What is printed after the last token.
        id: The ids that are not the conversation's, a colon and the utterance's number in it.
        parent: What an utterance replies to, where that is not the one before.
        leftward: The utterances that run from right to left.
        start, length: In hundredths of a second.
        gloss: The glosses that do not match word for word.
        cells: Those that do.
    """

    first: list[int]
    speaker: list[int]
    ending: list[str]
    line: list[int | None]
    page: list[int | None]
    start: list[int | None]
    length: list[int | None]
    id: dict[int, str]
    parent: dict[int, int]
    leftward: dict[int, bool]
    translation: dict[int, str]
    gloss: dict[int, str]
    cells: dict[int, list[Cell]]


@dataclass
class Conversation:
    """Its utterances are the rows from ``first`` up to ``stop``. ``words`` counts each language's."""

    id: str
    title: str
    file: str
    about: str
    first: int
    stop: int
    words: list[int]
    main: int


@dataclass
class Speaker:
    """``name`` stands before the speaker's words. The tables know them by the ``id``, or as a ``person``."""

    id: str
    name: str
    about: str
    person: str


@dataclass
class Talk:
    """A corpus for reading. The languages come first among the ``labels``, the commonest first."""

    labels: list[Label]
    forms: Forms
    tokens: list[int]
    utterances: Utterances
    conversations: list[Conversation]
    speakers: list[Speaker]

    @staticmethod
    def of(transcripts: Transcripts) -> "Talk":
        """The talk of transcripts. Its rows are those of ``transcripts.utterances``."""
        utterances = transcripts.utterances.reset_index(drop=True)
        row = transcripts.token_rows()
        order = np.argsort(row, kind="stable")[np.count_nonzero(row < 0) :]  # Less those of removed utterances.
        tokens, row = transcripts.tokens.filter(_OF_TOKENS).take(order), row[order]
        first = np.searchsorted(row, np.arange(len(utterances) + 1))
        labels, label = _labels(tokens)
        conversations = _conversations(transcripts, row, label, sum(one.language for one in labels))
        chats = [one.id for one in conversations if one.file.lower().endswith(".cha")]
        in_chat = utterances["conversation"].isin(chats).to_numpy()
        gap = spelling.gaps(tokens, run_starts(row))
        ending = _add_remarks(gap, utterances["text"][in_chat].fillna(""), _column(tokens, "after"), first)
        forms, form = _forms(tokens, gap, label, in_chat[row])
        speakers, speaker = _speakers(transcripts)
        translations = _column(utterances, "translation").astype(object)
        translations[in_chat] = translations[in_chat].map(spelling.chat_translation, na_action="ignore")
        columns = Utterances(
            first=first.tolist(),
            speaker=speaker.tolist(),
            ending=ending,
            line=_whole_numbers(numbers(utterances, "line")),
            page=_whole_numbers(numbers(utterances, "page")),
            start=_whole_numbers(100 * numbers(utterances, "start")),
            length=_whole_numbers(100 * (numbers(utterances, "end") - numbers(utterances, "start"))),
            id=_irregular_ids(utterances, conversations),
            parent=_parents(utterances),
            leftward=_leftward(forms, form, row),
            translation=_texts(translations),
            gloss={},
            cells={},
        )
        talk = Talk(labels, forms, form.tolist(), columns, conversations, speakers)
        for at, gloss in _texts(_column(utterances, "gloss")).items():
            words, gaps = ([column[one] for one in talk.forms_of(at)] for column in (forms.shown, forms.gap))
            if cells := interlinear(words, gaps, ending[at], gloss):
                columns.cells[at] = cells
            elif cells is None:
                columns.gloss[at] = gloss
        return talk

    def forms_of(self, row: int) -> list[int]:
        """The forms of an utterance's tokens."""
        return self.tokens[self.utterances.first[row] : self.utterances.first[row + 1]]

    def labels_of(self, row: int) -> list[int]:
        """The labels of an utterance's tokens."""
        return [self.forms.label[form] for form in self.forms_of(row)]

    def conversation_of(self, row: int) -> Conversation:
        """The conversation that an utterance is in."""
        return self.conversations[bisect_right(self.conversations, row, key=lambda one: one.first) - 1]


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    return table.reindex(columns=[name])[name]


def numbers(table: pd.DataFrame, name: str) -> np.ndarray:
    """A column as floats: NaN where it has no number, and throughout if the table lacks it."""
    return pd.to_numeric(_column(table, name), errors="coerce").to_numpy(float, na_value=np.nan)


def _labels(tokens: pd.DataFrame) -> tuple[list[Label], np.ndarray]:
    kind = tokens["kind"].to_numpy(object, copy=True)
    mixed = np.flatnonzero(kind == "mixed")
    kind[mixed[undetermined(tokens, mixed)]] = "ambiguous"
    codes, found = pd.factorize(np.where(kind == "word", tokens["language"].to_numpy(), kind), use_na_sentinel=False)
    commonest = found[np.argsort(-np.bincount(codes), kind="stable")]
    labels = [Label(code, language_name(code), True) for code in commonest if pd.notna(code) and code not in KINDS]
    labels += [Label(kind, kind, False) for kind in KINDS[1:]]
    known = pd.Index([one.code for one in labels])
    return labels, known.get_indexer(pd.Index(found, dtype=object).fillna("untagged"))[codes]


def _described(table: pd.DataFrame, key: str, ids: np.ndarray, *columns: str) -> list[str]:
    """For each id, the known values of these columns, between commas."""
    rows = table.drop_duplicates(key).set_index(key).reindex(index=ids, columns=list(columns)).to_numpy(object)
    known = ([value for value in row if pd.notna(value)] for row in rows)
    return [printable(", ".join(f"{one:.0f}" if isinstance(one, float) else str(one) for one in row)) for row in known]


def _conversations(transcripts: Transcripts, row: np.ndarray, label: np.ndarray, languages: int) -> list[Conversation]:
    conversation, ids = pd.factorize(transcripts.utterances["conversation"].to_numpy())
    if np.any(np.diff(conversation) < 0):
        raise AnalysisError("the utterances of each conversation must stand together. Sort them by conversation.")
    bounds = np.searchsorted(conversation, np.arange(len(ids) + 1)).tolist()
    counted = label < languages
    words = np.bincount(conversation[row[counted]] * languages + label[counted], minlength=len(ids) * languages)
    described = partial(_described, transcripts.conversations, "conversation", ids)
    files, about = list(map(PurePath, described("source"))), described("heading", "situation", "date")
    return [
        Conversation(
            id=str(ids[at]),
            title=printable(ids[at]),
            file=files[at].name if files[at].suffix else "",  # A DataFrame is no file.
            about=about[at],
            first=bounds[at],
            stop=bounds[at + 1],
            words=counts,
            main=counts.index(max(counts)) if counts else -1,
        )
        for at, counts in enumerate(words.reshape(len(ids), languages).tolist())
    ]


def _speakers(transcripts: Transcripts) -> tuple[list[Speaker], np.ndarray]:
    speaker, ids = pd.factorize(transcripts.utterances["speaker"].fillna("?").to_numpy())
    described = partial(_described, transcripts.speakers, "speaker", ids)
    names = [name or printable(id) for id, name in zip(ids, described("name"), strict=True)]
    return list(map(Speaker, map(str, ids), names, described("age", "sex", "role"), described("person"))), speaker


def _add_remarks(gap: np.ndarray, texts: pd.Series, after: pd.Series, first: np.ndarray) -> list[str]:
    """Put laughter, unclear speech and repairs in the gaps before the tokens, and give each utterance's ending.

    CHAT's tokens are its words alone, so the rest is taken from its ``texts``.
    """
    sizes = np.diff(first)
    ending = np.full(len(sizes), "", dtype=object)
    ending[texts.index] = list(map(spelling.chat_terminator, texts))
    ending[sizes == 0] = "[no words]"
    for row, text in texts[texts.str.contains(spelling.CHAT_REMARK)].items():
        for position, remark in spelling.chat_remarks(text).items():
            if position < sizes[row]:
                gap[first[row] + position] += f"{remark} "
            else:
                ending[row] = f" {remark}{ending[row]}" if sizes[row] else remark
    gap[after.isin(["repair"])] += "[repair] "
    gap[after.isin(["unclear"]) & ((gap == " ") | (gap == ""))] += "[unclear] "
    return ending.tolist()


def _forms(tokens: pd.DataFrame, gap: np.ndarray, label: np.ndarray, in_chat: np.ndarray) -> tuple[Forms, np.ndarray]:
    table = pd.DataFrame({"word": tokens["text"].to_numpy(), "gap": gap, "label": label, "in_chat": in_chat})
    table["uncertain"] = (numbers(tokens, "confidence") < UNCERTAIN).astype(int)
    table = table.assign(**tokens.filter(["corrected", "pos"]).dropna(axis=1, how="all").set_axis(table.index))
    form = table.groupby(list(table), sort=False, dropna=False).ngroup().to_numpy()
    distinct = table.iloc[np.unique(form, return_index=True)[1]]
    words = distinct["word"].fillna("").astype(str).tolist()
    plain = [spelling.chat_word(word) if chat else word for word, chat in zip(words, distinct["in_chat"], strict=True)]
    others = distinct.reindex(columns=["gap", "label", "uncertain", "corrected", "pos"]).fillna("")
    columns = {str(name): column.tolist() for name, column in others.items()}
    return Forms(words, list(map(printable, plain)), leftward=list(map(spelling.runs_leftward, words)), **columns), form


def _leftward(forms: Forms, form: np.ndarray, row: np.ndarray) -> dict[int, bool]:
    """An utterance runs the way of most of its words."""
    vote = np.array([{True: 1, False: -1, None: 0}[way] for way in forms.leftward])
    return dict.fromkeys(np.flatnonzero(np.bincount(row, vote[form]) > 0).tolist(), True)


def _whole_numbers(values: np.ndarray) -> list[int | None]:
    """The values, rounded; an empty list if none is known."""
    known = np.isfinite(values)
    whole = np.where(known, values, 0).round().astype(np.int64)
    return np.where(known, whole, np.array(None)).tolist() if known.any() else []


def _texts(column: pd.Series) -> dict[int, str]:
    texts = {row: printable(text).strip() for row, text in column.dropna().items()}
    return {row: text for row, text in texts.items() if text}


def _irregular_ids(utterances: pd.DataFrame, conversations: list[Conversation]) -> dict[int, str]:
    regular = (f"{one.id}:{number}" for one in conversations for number in range(1, one.stop - one.first + 1))
    pairs = zip(utterances["utterance"].tolist(), regular, strict=True)
    return {row: str(id) for row, (id, expected) in enumerate(pairs) if id != expected}


def _parents(utterances: pd.DataFrame) -> dict[int, int]:
    parent = pd.Index(utterances["utterance"]).get_indexer(utterances["reply_to"])
    rows = np.flatnonzero((parent >= 0) & (parent != np.arange(len(parent)) - 1))
    return dict(zip(rows.tolist(), parent[rows].tolist(), strict=True))
