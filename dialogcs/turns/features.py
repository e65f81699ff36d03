"""Boolean features of turns: the choice of a language, and any other kind of style."""

import re
import warnings
from collections.abc import Callable, Collection
from numbers import Number

import numpy as np
import pandas as pd

from corpora_adapters.interface import language_code, language_name
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.stats.grouping import group_means
from dialogcs.turns.schema import chosen_rows, languages_of
from dialogcs.turns.yes_no import as_flags, uncoded

THRESHOLD = 0.4
MIN_WORDS = 5
MOST_WORDS = 50
MIN_SHARE = 0.01
TAUS = (0.0, 0.2, 0.5)
OVERALL = "overall"
"""In place of a language: in each conversation, its second most used one."""
MAIN = "main"
"""In place of a language: whether a turn's main language is its conversation's second."""

Feature = str | re.Pattern[str] | Collection[str] | Callable[[str], object]
"""A column's name, a compiled pattern, a list of words and phrases, or a function of a turn's text."""


def check_threshold(threshold: float) -> None:
    if not 0 < threshold <= 1:
        raise AnalysisError(f"the markedness threshold is a share above 0 and at most 1, not {threshold}.")


def check_tau(tau: float) -> None:
    if not 0 <= tau < 1:
        raise AnalysisError(f"tau is a share of at least 0 and below 1, not {tau}.")


def analysed_languages(turns: pd.DataFrame, named: Collection[str] = ()) -> list[str]:
    """The ``named`` languages, or else those with at least 1% of the language words, the rarest first.

    Raises:
        AnalysisError: If the corpus is untagged or monolingual, or lacks a named language.
    """
    if named:
        return [require_language(turns, language) for language in named]
    words = languages_of(turns)
    if not words.sum():
        raise AnalysisError(
            'no word has a language tag. Have them tagged by naming the languages, `languages="hin,eng"`, to the '
            "command or to LanguageTagger. If a ConvoKit corpus has tags, name their field with `tag_field=`."
        )
    common = list(words.index[words >= MIN_SHARE * words.sum()])
    if len(common) < 2:
        raise AnalysisError(
            f"the dialogue is monolingual: {words.iloc[0] / words.sum():.1%} of its language words are "
            f"{language_name(words.index[0])}, and no other language reaches {MIN_SHARE:.0%}. Check the tags with "
            "`dialogcs inspect`, name a rarer language with `marked=`, or study another feature with `words=`."
        )
    return common[::-1]


def require_language(turns: pd.DataFrame, language: str) -> str:
    """The ISO 639-3 code of a language that the turns have words in."""
    code, words = language_code(language), languages_of(turns)
    if not words.get(code):
        present = ", ".join(words.index[words > 0]) if words.sum() else analysed_languages(turns)
        raise AnalysisError(f"the corpus has no words in {language_name(code)} ({code}). Its languages are {present}.")
    return code


def main_language(turns: pd.DataFrame) -> pd.Categorical:
    """Each turn's language with more than half of its language words; missing if there is none.

    >>> list(main_language(pd.DataFrame({"words": [1, 2], "words_eng": [0, 1], "words_spa": [1, 1]})))
    ['spa', nan]
    """
    words = languages_of(turns)
    if not words.sum():
        analysed_languages(turns)  # Says that the corpus is untagged.
    main = np.full(len(turns), -1)
    for place, code in enumerate(words.index):
        main[2 * turns[f"words_{code}"].to_numpy() > turns["words"].to_numpy()] = place
    return pd.Categorical.from_codes(main, words.index)


def unsuited_lengths(turns: pd.DataFrame, min_words: int = MIN_WORDS) -> str | None:
    """``"short"`` or ``"long"``, if a fifth of the turns are by speakers of whom one word in a turn says little.

    Their turns have under four language words on average (less, with a lower ``min_words``), as a young child's do,
    so that most do not count. Or they have over fifty, as a chat model's do, so that most have a stray word.
    """
    words = turns["words"].to_numpy(float)
    usual = group_means(words[words > 0], pd.factorize(turns["speaker"])[0][words > 0])
    unsuited = {"short": usual < 0.8 * min(min_words, MIN_WORDS), "long": usual > MOST_WORDS}
    return next((name for name, some in unsuited.items() if some.any() and some.mean() >= 0.2), None)


def _words_in(turns: pd.DataFrame, language: str) -> tuple[pd.Categorical, np.ndarray]:
    """For each turn, the language that is meant, and how many words it has in that."""
    if language not in (OVERALL, MAIN):
        code = require_language(turns, language)
        return pd.Categorical.from_codes(np.zeros(len(turns), np.int8), [code]), turns[f"words_{code}"].to_numpy()
    # Of two languages that are used equally, the one that is rarer in the corpus comes second.
    codes, conversation = languages_of(turns).index, pd.factorize(turns["conversation"])[0]
    if len(codes) < 2:
        analysed_languages(turns)  # Says whether the corpus is untagged or monolingual.
    totals = np.column_stack([np.bincount(conversation, turns[f"words_{code}"]) for code in codes])
    second = np.argsort(-totals, axis=1, kind="stable")[conversation, 1]
    words = np.zeros(len(turns), dtype=np.int64)
    for place, code in enumerate(codes):
        words[second == place] = turns[f"words_{code}"].to_numpy()[second == place]
    return pd.Categorical.from_codes(second, codes), words


def marked_in(turns: pd.DataFrame, language: str, threshold: float = THRESHOLD) -> np.ndarray:
    """Whether the language is marked in each turn's conversation. The second is in every bilingual one."""
    check_threshold(threshold)
    conversation = pd.factorize(turns["conversation"])[0]
    words, in_language = (np.bincount(conversation, count) for count in (turns["words"], _words_in(turns, language)[1]))
    return is_marked((in_language / words.clip(1))[conversation], 1 if language in (OVERALL, MAIN) else threshold)


def is_marked(share: np.ndarray, threshold: float = THRESHOLD) -> np.ndarray:
    """A language is marked in a conversation when its share is above 0 and at most ``threshold``."""
    check_threshold(threshold)
    return (share > 0) & (share <= threshold)


def code_choice(turns: pd.DataFrame, language: str, tau: float = 0.0, min_words: int = 0) -> pd.DataFrame:
    """All the turns, with ``share``, ``eligible`` and ``marked``. By default ``marked`` is F_L: a word is in L.

    Args:
        turns: From ``make_turns``.
        language: A code or name; ``"overall"``, for the second most used language of each conversation; or ``"main"``,
            for turns that are mainly in that one, however short. ``tau`` and ``min_words`` do not apply to it.
        tau: The share of a turn's language words that the language must exceed.
        min_words: The fewest language words that a marked turn has.

    Returns:
        A copy of ``turns`` with those columns, and ``marked_language``.

    Example:
        >>> turns = pd.DataFrame({"words": [4, 2], "words_eng": [3, 2], "words_spa": [1, 0]})
        >>> code_choice(turns, "Spanish")["marked"].tolist()
        [True, False]
    """
    check_tau(tau)
    words, (meant, own_words) = turns["words"].to_numpy(), _words_in(turns, language)
    share = own_words / np.maximum(words, 1)
    chosen = turns.copy(deep=False)
    eligible, tau = (main_language(turns).codes >= 0, 0.5) if language == MAIN else (words >= min_words, tau)
    chosen["share"], chosen["eligible"], chosen["marked"] = share, eligible, eligible & (share > tau)
    chosen["marked_language"] = meant
    if language == MAIN:
        chosen["by_main_language"] = True
    elif "by_main_language" in chosen:
        del chosen["by_main_language"]
    return chosen


def marked_code(
    turns: pd.DataFrame,
    language: str,
    tau: float = 0.0,
    *,
    threshold: float = THRESHOLD,
    min_words: int = MIN_WORDS,
) -> pd.DataFrame:
    """The turns of the conversations in which ``language`` is marked, with F_<L,τ> as the column ``marked``.

    A turn is ``eligible`` if it has at least ``min_words`` language words, and ``marked`` if, as well, the
    language's ``share`` of them is above ``tau``. A short turn stays in the sequence, unmarked.

    Args:
        turns: From ``make_turns``.
        language: A code or name; ``"overall"``, for the second most used language of each conversation; or ``"main"``,
            for turns that are mainly in that one, however short. ``tau`` and ``min_words`` do not apply to it.
        tau: The share of a turn's language words that the language must exceed.
        threshold: The largest share of a conversation's language words at which the language is marked in it.
            It does not apply to ``"overall"`` or ``"main"``, which take every bilingual conversation.
        min_words: The fewest language words that a marked turn has.

    Returns:
        Those turns, with ``share``, ``eligible`` and ``marked``; none if the language is marked nowhere.

    Example:
        >>> turns = pd.DataFrame({"conversation": "c", "words": [6, 2], "words_eng": [5, 1], "words_spa": [1, 1]})
        >>> marked_code(turns, "spa")["marked"].tolist()
        [True, False]
    """
    chosen = marked_in(turns, language, threshold)
    return chosen_rows(code_choice(turns, language, tau, min_words), chosen)


def coded_turns(turns: pd.DataFrame, feature: Feature) -> pd.DataFrame:
    """Without the turns that the feature's column leaves uncoded. Their ``turn_number`` then shows each as a gap."""
    if not isinstance(feature, str) or not {feature, "turn_number"} <= set(turns):
        return turns
    if not (blank := uncoded(turns[feature])).any():
        return turns
    message = f"{blank.sum():,} of {len(turns):,} turns have no value of {feature!r}, and are left out."
    warnings.warn(f"{message} If a blank means no, fill it in.", DialogcsWarning, stacklevel=5)
    return chosen_rows(turns, ~blank)


def feature_values(turns: pd.DataFrame, feature: Feature) -> np.ndarray:
    """Whether each turn has the feature.

    A pattern is sought in ``text``, and a function is called with it. Words and phrases match whole words in any
    letter case, in ``spoken`` if the table has it.
    """
    if isinstance(feature, str):
        return _column(turns, feature)
    if isinstance(feature, pd.Series | np.ndarray) and feature.dtype.kind in "biuf":
        return _column(_aligned(feature, turns).to_frame("feature"), "feature")
    column = "text"
    if isinstance(feature, re.Pattern):
        feature = feature.search
    elif not callable(feature):
        column, feature = "spoken" if "spoken" in turns else "text", _word_finder(feature)
    if column not in turns:
        raise AnalysisError("a word list, pattern or function needs a column 'text', as make_turns gives.")
    answers = [feature(text) for text in turns[column].fillna("").astype(str)]
    for answer in answers:
        if isinstance(answer, Number) and answer not in (0, 1):
            raise AnalysisError(
                f"the feature's function gave the number {answer}, where it must say true or false. Compare the number "
                "with a limit, or give it to measure_alignment."
            )
    return np.array(list(map(bool, answers)), dtype=bool)


def _aligned(values: pd.Series | np.ndarray, turns: pd.DataFrame) -> pd.Series:
    """A value for each turn: a Series's by its index, and an array's by its order."""
    if isinstance(values, np.ndarray) and values.shape == (len(turns),):
        return pd.Series(values, turns.index)
    if isinstance(values, pd.Series) and values.index.equals(turns.index):
        return values
    same_rows = isinstance(values, pd.Series) and values.index.sort_values().equals(turns.index.sort_values())
    if same_rows and turns.index.is_unique:
        return pd.Series(values).reindex(turns.index)
    raise AnalysisError(
        "the feature's values are not those of these turns: their number or their index differs. Make them a column "
        "of the turns, before any filter, and give its name."
    )


def _column(turns: pd.DataFrame, name: str) -> np.ndarray:
    if name not in turns:
        way = " marked_code(turns, language) adds it." if name == "marked" else ""
        raise AnalysisError(f"the turns have no column {name!r}.{way} Their columns are {', '.join(map(str, turns))}.")
    flags = as_flags(turns[name])
    if flags is None:
        examples = ", ".join(turns[name].dropna().astype(str).unique()[:4])
        raise AnalysisError(f"the column {name!r} must hold true and false (or 1 and 0, yes and no), not {examples}.")
    if (missing := turns[name].isna() | uncoded(turns[name])).any():
        raise AnalysisError(f"the column {name!r} is missing in row {missing.idxmax()}. Make it true or false.")
    return flags


def _word_finder(words: Collection[str]) -> Callable[[str], object]:
    import regex

    if not all(isinstance(word, str) for word in words) or not any(word.strip() for word in words):
        raise AnalysisError("a word list must hold at least one word, and only words.")
    phrases = {_folded(word) for word in words} - {""}
    pattern = regex.compile(r"(?<!\w'?)\L<phrases>(?!'?\w)", phrases=phrases)
    return lambda text: pattern.search(_folded(text))


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").replace("_", " ").split())
