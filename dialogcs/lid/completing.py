"""Corpora in which only some of the words have language tags.

Were the rest left to count for no language, whole speakers or conditions could drop out of a study unnoticed.
"""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import language_code
from dialogcs.errors import AnalysisError, InputError
from dialogcs.turns.features import MIN_SHARE
from dialogcs.wording import percent

MOST_UNTAGGED = 0.01
"""Up to this share of the words may be left without a tag."""
_WAYS_ON = "Name the languages with `languages=` (in Python, `tag=`), or give `leave_untagged=True`."


def count_without_tags(tokens: pd.DataFrame) -> int:
    """How many words have no tag at all, not even one that says that their language is unknown."""
    return sum(pd.isna(tag) or tag == "" for tag in tokens["tag"][tokens["kind"] == "untagged"])


def tagging_for_the_rest(
    by_language: pd.Series, share: float, word_lists: Mapping[str, str | Path] | None = None
) -> Callable[[Transcripts], Transcripts] | None:
    """What tags the rest of a corpus in its own languages; ``None`` if there is no such rest.

    Args:
        by_language: The corpus's number of words in each language.
        share: The share of its words that have no tag.
        word_lists: The user's own lists. Those of the corpus's languages are used.
    """
    if share <= MOST_UNTAGGED or not by_language.sum():
        return None
    by_language = by_language.sort_values(ascending=False)
    languages = tuple(by_language.index[by_language >= MIN_SHARE * by_language.sum()])
    situation = f"{percent(share)} of the words have no language tag, and the others are tagged {', '.join(languages)}"
    if len(languages) < 2:
        raise AnalysisError(f"{situation}. {_WAYS_ON}")
    lists = {name: path for name, path in (word_lists or {}).items() if language_code(name) in languages}
    return partial(_tag_the_rest, languages=languages, lists=lists, situation=situation)


def _tag_the_rest(
    transcripts: Transcripts, languages: tuple[str, ...], lists: Mapping[str, str | Path], situation: str
) -> Transcripts:
    from dialogcs.lid import Tagger, tag_transcripts

    try:
        return tag_transcripts(transcripts, Tagger.for_languages(list(languages), word_lists=lists))
    except InputError as error:
        raise AnalysisError(f"{situation}. {_WAYS_ON} They could not be tagged in those languages: {error}") from error
