"""What each speaker says in each recording, language by language."""

import numpy as np
import pandas as pd
from scipy.special import gammaln

from corpora_adapters import Transcripts
from dialogcs.mixing.arrays import is_true
from dialogcs.mixing.indices import main_languages
from dialogcs.mixing.tally import utterance_sums
from dialogcs.mixing.words import Words
from dialogcs.stats.grouping import combine
from dialogcs.stats.ratios import ratio

SAMPLE = 42
"""The number of words that ``diversity`` is about, as in McCarthy and Jarvis's HD-D."""
_UNINTELLIGIBLE = r"\b(?:xxx|yyy|www)\b"


def count_recordings(transcripts: Transcripts) -> pd.DataFrame:
    """A row for each speaker, conversation and language. ``row`` is the position of the speaker's first utterance."""
    words, utterances = Words(transcripts).require_tags(), transcripts.utterances
    participant = combine(words.conversation, pd.factorize(utterances["speaker"])[0])
    first = np.unique(participant, return_index=True)[1]
    size, measured = len(first), np.flatnonzero(words.measured)
    mixed = utterance_sums(words, measured, np.zeros(len(measured), bool))["mixed"]
    everywhere = {
        "row": first,
        "language_words": np.bincount(participant[words.row], minlength=size),
        "all_utterances": np.bincount(participant[measured], minlength=size),
        "mixed_utterances": np.bincount(participant[measured], mixed, size),
    }

    tokens = transcripts.tokens
    kind = tokens["kind"].astype("category")
    kept = ~is_true(tokens, "retraced") & (words.token_row >= 0) & (kind != "other").to_numpy()
    length = np.bincount(words.token_row[kept], minlength=words.size)
    unfit = utterances["text"].astype("string[pyarrow]").str.contains(_UNINTELLIGIBLE, na=False).to_numpy(bool)
    unfit[words.token_row[kept & kind.isin(["mixed", "untagged"]).to_numpy()]] = True
    said = kept[words.token]
    row, language = words.row[said], words.language[said]
    in_any = np.bincount(row, minlength=words.size)
    form, forms = pd.factorize(words.text[words.token[said]])
    form = pd.factorize(pd.Index(forms).str.casefold())[0][form]

    tables = []
    for code in main_languages(words.language_totals()):
        place = list(words.languages).index(code)
        own = language == place
        wholly = (np.bincount(row[own], minlength=words.size) == in_any) & (in_any > 0) & ~unfit
        counted, longest = np.bincount(participant[wholly], minlength=size), np.full(size, np.nan)
        np.fmax.at(longest, participant[wholly], length[wholly])
        found = {
            "language": code,
            "words": np.bincount(participant[words.row[words.language == place]], minlength=size),
            "utterances": counted,
            "mlu": ratio(np.bincount(participant[wholly], length[wholly], size), counted),
            "upper_bound": longest,
            "diversity": _diversity(participant[row[own]], form[own], size),
        }
        tables.append(pd.DataFrame(everywhere | found))
    table = pd.concat(tables).sort_values("row", kind="stable")
    return table[table["language_words"] > 0].reset_index(drop=True)


def _diversity(speaker: np.ndarray, form: np.ndarray, size: int) -> np.ndarray:
    """The share of different words that is expected among ``SAMPLE`` drawn from each speaker's; NaN with fewer."""
    word = combine(speaker, form)
    times, of_word = np.bincount(word), np.zeros(word.max(initial=-1) + 1, int)
    of_word[word] = speaker
    total = np.bincount(speaker, minlength=size)
    everything, others = total[of_word].clip(SAMPLE), total[of_word] - times

    def log_draws(words: np.ndarray) -> np.ndarray:
        return gammaln(words + 1) - gammaln(words - SAMPLE + 1)

    missed = np.where(others < SAMPLE, 0, np.exp(log_draws(others.clip(SAMPLE)) - log_draws(everything)))
    return np.where(total >= SAMPLE, np.bincount(of_word, 1 - missed, size) / SAMPLE, np.nan)
