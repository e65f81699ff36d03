"""The matrix language of each clause by its finite verb, as the Bangor studies find it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import run_starts
from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import is_true, joined, key_codes, named
from dialogcs.mixing.stretches import sentence_numbers
from dialogcs.mixing.word_classes import WordClass, classify_words, glossed
from dialogcs.mixing.words import Words
from dialogcs.stats.ratios import ratio

NEEDS_GLOSSES = (
    "the method by the finite verb needs glosses that say which verbs are finite: a %aut, %gls or %mor tier in CHAT, "
    "or a yes-or-no column `finite` in a table of words. `pos=` adds that to any text."
)
_BEFORE_NOUNS = (WordClass.DETERMINER, WordClass.PREPOSITION)
_BEFORE_VERBS = (WordClass.SUBJECT, WordClass.CLITIC)
_COLUMNS = {"row": int, "first": int, "last": int, "verb": int, "matrix_language": object, "words": int, "mixed": bool}


class _Word(NamedTuple):
    """``language`` is ``None`` for a name or an ambiguous word. A mixed word has that of its ending."""

    token: int
    language: str | None
    kind: int
    pos: object
    finite: bool
    mixed: bool


def _finite_verbs(sentence: Sequence[_Word]) -> list[int]:
    """The places of the finite verbs, one for each clause."""
    verbs: list[int] = []
    for at, word in enumerate(sentence):
        if not (_finite_in_english(sentence, at) if word.language == "eng" else word.finite):
            continue
        repeats = verbs and verbs[-1] == at - 1 and sentence[at - 1].language == word.language
        if not repeats:
            verbs.append(at)
    return verbs


def _finite_in_english(sentence: Sequence[_Word], at: int) -> bool:
    """Glosses are in English, and leave English words uncoded or guess at them. So these go by what precedes them."""
    word = sentence[at]
    earlier = [one for one in sentence[max(at - 3, 0) : at] if one.kind != WordClass.ADVERB and one.pos != "ADV"]
    if word.pos == "VERB" and any(one.pos == "AUX" for one in earlier[-2:]):
        return False  # "do you know"
    said_to_be = word.finite or word.kind == WordClass.FINITE
    if not earlier:
        return said_to_be
    previous = earlier[-1]
    if previous.language != "eng":
        return said_to_be and (word.pos == "PRON" or previous.kind not in _BEFORE_NOUNS)  # Not "el can".
    if previous.kind == WordClass.SUBJECT:
        return said_to_be or (word.kind == WordClass.CONTENT and word.pos in ("VERB", "X", None))
    return said_to_be or (previous.pos == "PRON" and word.pos == "VERB" and not previous.finite)


def _clause_start(sentence: Sequence[_Word], earlier_verb: int, verb: int) -> int:
    """Where the clause of ``verb`` begins: at the nearest sign of a boundary, going back from it."""
    own, other = sentence[verb].language, sentence[earlier_verb].language
    for at in range(verb, earlier_verb, -1):
        word, before = sentence[at], sentence[at - 1]
        if before.kind == WordClass.CONJUNCTION and at - 1 > earlier_verb:
            continue
        opens = word.kind == WordClass.CONJUNCTION or (word.kind in _BEFORE_VERBS and before.kind not in _BEFORE_VERBS)
        after_punctuation = word.token > before.token + 1
        if opens or after_punctuation or (before.language == other != own):
            return at
    return verb


def _clauses(sentence: Sequence[_Word]) -> Iterable[tuple[int, int, int, str | None, int, bool]]:
    verbs = _finite_verbs(sentence)
    starts = [0, *(_clause_start(sentence, *pair) for pair in pairwise(verbs)), len(sentence)]
    for verb, (start, stop) in zip(verbs or [-1], pairwise(starts), strict=True):
        clause = sentence[start:stop]
        mixed = len({word.language for word in clause} - {None}) > 1 or any(word.mixed for word in clause)
        token, language = (-1, None) if verb < 0 else sentence[verb][:2]
        yield clause[0].token, clause[-1].token, token, language, len(clause), mixed


def _describe(words: Words, at: np.ndarray) -> list[_Word]:
    tokens = words.transcripts.tokens
    own, language = tokens.filter(["pos", "finite"]).iloc[at], named(words.token_language[at], words.languages)
    mixed = np.isin(at, words.mixed_token)
    language[mixed] = words.morpheme_languages(at[mixed])[1]
    kind = classify_words(tokens, at, language)
    finite = np.where(glossed(own), is_true(own, "finite"), kind == WordClass.FINITE)
    columns = (at, language, kind, own["pos"].to_numpy(dtype=object, na_value=None), finite, mixed)
    return list(map(_Word, *(column.tolist() for column in columns)))


def clause_table(words: Words, wanted: np.ndarray) -> pd.DataFrame:
    """The clauses of the ``wanted`` rows that are glossed: their ``row``, and their words' places among the tokens."""
    tokens = words.transcripts.tokens
    has_gloss = np.isin(np.arange(words.size), words.token_row[glossed(tokens)])
    at = np.flatnonzero(np.append(wanted & has_gloss, False)[words.token_row])
    at = at[tokens["kind"].iloc[at] != "other"]
    spoken = _describe(words, at)
    row = words.token_row[at]
    bounds = [*np.flatnonzero(run_starts(row, sentence_numbers(words)[at])).tolist(), len(at)]
    found = [(row[start], *clause) for start, stop in pairwise(bounds) for clause in _clauses(spoken[start:stop])]
    return pd.DataFrame(found, columns=list(_COLUMNS)).astype(_COLUMNS)


def quote_clauses(words: Words, clauses: pd.DataFrame) -> pd.DataFrame:
    """The rows of ``matrix_clauses``, from those of ``clause_table``."""
    first, verb = clauses["first"].to_numpy(), clauses["verb"].to_numpy()
    return words.places(clauses["row"].to_numpy()).assign(
        position=words.positions(first),
        clause=joined(words.text, first, clauses["last"].to_numpy() + 1),
        finite_verb=np.where(verb >= 0, words.text[verb], np.array(None)),
        **{name: clauses[name].to_numpy() for name in ("matrix_language", "words", "mixed")},
    )


def matrix_clauses(
    transcripts: Transcripts, *, mixed_only: bool = True, vocalisations: Iterable[str] = ()
) -> pd.DataFrame:
    """A row for each mixed clause, whose matrix language is that of its finite verb.

    A sentence has a clause for each finite verb. The next begins at the conjunction, subject pronoun, punctuation mark
    or change of language that is nearest before its verb. Utterances without glosses have no rows.

    Args:
        mixed_only: If false, a row for every clause.
        vocalisations: Words to treat as belonging to no language.

    Returns:
        ``conversation``, ``utterance``, ``speaker``, ``position`` (of its first word), the ``clause``, its
        ``finite_verb``, its number of ``words``, whether it is ``mixed``, and its ``matrix_language``. That is
        missing if there is no finite verb, or the verb is ambiguous. A mixed verb has the language of its ending.

    Raises:
        AnalysisError: If no gloss says which verbs are finite.

    Example:
        >>> from corpora_adapters import read
        >>> matrix_clauses(read("examples/glossed.cha"))[["clause", "finite_verb", "matrix_language"]]
                                      clause finite_verb matrix_language
        0  mae yr washing machine wedi torri         mae             cym
        1               she is in the ysbyty          is             eng
    """
    words = Words(transcripts, vocalisations=vocalisations).require_tags()
    if not glossed(words.transcripts.tokens).any():
        raise AnalysisError(NEEDS_GLOSSES)
    clauses = clause_table(words, words.mixed_rows if mixed_only else np.ones(words.size, dtype=bool))
    return quote_clauses(words, clauses[clauses["mixed"]] if mixed_only else clauses)


def verb_shares(clauses: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """From the numbers of ``clauses`` whose finite verb is of each ``language``, the share that each frames."""
    unit, table = key_codes(clauses[keys])
    language, number = clauses["language"], clauses["clauses"]
    table["clauses"] = np.bincount(unit, number).astype(int)
    table["with_verb"] = np.bincount(unit, number.where(language.notna(), 0)).astype(int)
    for code in sorted(language.dropna().unique()):
        framed = np.bincount(unit, number.where(language == code, 0))
        table[f"matrix_{code}"] = ratio(framed, table["with_verb"].to_numpy())
    return table
