"""Where each language's words come from: wordfreq, a fetched list, or the user's own list or sample."""

from collections.abc import Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora_adapters.interface import fetched_list, language_code, language_name, list_files
from dialogcs.errors import AnalysisError
from dialogcs.lid.tagger import Files
from dialogcs.lid.untrained.chinese import ChineseLexicon
from dialogcs.lid.untrained.forms import folded
from dialogcs.lid.untrained.lexicon import Lexicon, lexicon, list_name, supported_languages
from dialogcs.lid.untrained.own_lists import OwnLexicon, count_sample, read_word_list
from dialogcs.lid.untrained.romanisation import table_for
from dialogcs.lid.untrained.varieties import Variety, variety

# A sample of this many words weighs as much as the list that it is added to.
_SAMPLE_WEIGHT = 20_000
_LIST_WORDS = 100_000


class Listing(NamedTuple):
    """A language and its files. Without a ``word_list`` it has wordfreq's, if there is one."""

    language: str
    word_list: Path | None = None
    sample: Path | None = None

    @property
    def built_in(self) -> bool:
        """Whether wordfreq's list is used."""
        return self.word_list is None and self.language in supported_languages()

    def varieties(self) -> tuple[Variety, ...]:
        """What is known of it in each script. The files are read once in a process, unless they change."""
        files = [path for path in (self.word_list, self.sample) if path and path.exists()]
        return _varieties(self, tuple((path.stat().st_mtime_ns, path.stat().st_size) for path in files))


def listings(languages: Sequence[str], word_lists: Files, samples: Files) -> tuple[Listing, ...]:
    """The listing of each ISO 639-3 code. One that has no words from anywhere is an error."""
    lists, texts = (
        {language_code(name): Path(path).expanduser().absolute() for name, path in files.items()}
        for files in (word_lists, samples)
    )
    if unused := [code for code in (*lists, *texts) if code not in languages]:
        raise AnalysisError(
            f"there is a word list or sample for {language_name(unused[0])}, which is not among the languages. "
            f'Give `languages="{",".join([*languages, unused[0]])}"`, or leave it out.'
        )
    found = []
    for code in languages:
        listed = lists.get(code) or (None if code in supported_languages() else fetched_list(code))
        if not (listed or code in texts or code in supported_languages()):
            raise AnalysisError(_routes(code))
        found.append(Listing(code, listed, texts.get(code)))
    return tuple(found)


def _routes(code: str) -> str:
    names = [name.removesuffix(".txt") for name in list_files(code)]
    fetch = f"Download Unilex's with `dialogcs fetch {names[0] if len(names) > 1 else code}`. Or give"
    return (
        f"there is no word list for {language_name(code)} ({code}) yet. "
        f"{fetch if names else '`dialogcs fetch` has none either. Give'} a list of your own, "
        f'`word_lists={{"{code}": "FILE"}}`, or some text in that language alone, `samples={{"{code}": "FILE"}}`. '
        "With tagged text, you can instead train a tagger: `dialogcs lid train`."
    )


@lru_cache(maxsize=16)
def _varieties(listing: Listing, version: object) -> tuple[Variety, ...]:
    language = listing.language
    words: Lexicon | None = None
    name = list_name(language) if language in supported_languages() else language
    if listing.word_list:
        words = OwnLexicon(name, read_word_list(listing.word_list), str(listing.word_list))
    elif listing.built_in:
        words = ChineseLexicon() if name == "zh" else lexicon(language)
    found = [words] if words else []
    if listing.sample:
        counts = count_sample(listing.sample)
        sample = OwnLexicon(name, counts, str(listing.sample))
        same_script = words and words.script == sample.script
        found = [_pooled(words, sample, counts.total())] if words and same_script else [*found, sample]
    varieties = [variety(language, each, romanised=False) for each in found]
    if table_for(language) and found[0].script != "Latin":
        varieties.append(variety(language, found[0], romanised=True))
    return tuple(varieties)


def _pooled(words: Lexicon, sample: OwnLexicon, size: int) -> OwnLexicon:
    """A list and a sample of ``size`` words as one list. The sample counts for at most half."""
    weight = min(size / _SAMPLE_WEIGHT, 1)
    counts = dict(zip(words.words[:_LIST_WORDS], words.shares.tolist(), strict=False))
    for word, share in zip(sample.words, sample.shares.tolist(), strict=True):
        counts[word] = counts.get(word, 0) + weight * share
    return OwnLexicon(sample.name, counts, " and ".join(filter(None, (words.source, sample.source))))


def word_frequencies(
    words: Sequence[str], language: str, word_list: str | PathLike[str] | None = None
) -> np.ndarray | None:
    """How common some words are in a language's word list.

    Args:
        words: The words, in any letter case. A language that can be tagged in Latin letters can be looked up in them.
        language: Its code or name.
        word_list: A list to use in place of wordfreq's, or of the one that ``dialogcs fetch`` got.

    Returns:
        Each word's Zipf frequency, which is log10 of its uses in a billion words, or 0 if it is not listed.
        ``None`` if there is no list at hand: nothing is downloaded.

    Example:
        >>> word_frequencies(["Casa", "zzxq"], "spa").round().tolist()
        [6.0, 0.0]
    """
    code = language_code(language)
    if not (word_list or code in supported_languages() or fetched_list(code)):
        return None
    (listing,) = listings([code], {code: word_list} if word_list else {}, {})
    forms = [folded(word).replace("\n", " ") for word in words]
    shares = np.max([each.frequency(forms) for each in listing.varieties()], axis=0)
    return np.log10(np.maximum(shares * 1e9, 1))
