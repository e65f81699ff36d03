"""The matrix language of a mixed sentence by Bullock and colleagues' three methods, and their agreement."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import UD_TAGS
from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import Histogram, key_codes, majority, mapped, named
from dialogcs.mixing.indices import Weights, index_table, main_languages
from dialogcs.mixing.tally import Tally, tally_units
from dialogcs.mixing.words import Words
from dialogcs.stats.ratios import ratio

METHODS = ("by_words", "by_verbs", "by_function_words")
FUNCTION_TAGS = frozenset({"DET", "SCONJ", "CCONJ", "PRON", "AUX"})
TIE = "tie"
NEEDS_POS = (
    "the methods by verbs and by function words need parts of speech as UD tags: a %aut or %mor tier in CHAT, "
    "CoNLL-U, or a pos column in a table. `pos=` adds them to any text."
)
PREDICTORS = ["m_index", "i_index", "burstiness"]


def _ud_tag(tag: str) -> str:
    tag = tag.strip().upper()
    return "CCONJ" if tag == "CONJ" else tag


def sentence_table(words: Words, rows: np.ndarray) -> pd.DataFrame:
    """The three methods' verdicts on these rows, which are in ascending order."""
    size = len(rows)
    place = np.full(words.size, -1)
    place[rows] = np.arange(size)
    wanted = np.flatnonzero(place[words.row] >= 0)
    sentence, language = place[words.row[wanted]], words.language[wanted]
    pos = mapped(_ud_tag, words.transcripts.tokens["pos"].iloc[words.token[wanted]].to_numpy(object, na_value=""))

    def votes(tags: Iterable[str]) -> Histogram:
        chosen = pd.Series(pos).isin(tags).to_numpy()
        return Histogram.of(sentence[chosen], language[chosen])

    # A language that has no tags, as English has none in a %gls tier, could never lead.
    spoken = np.bincount(Histogram.of(sentence, language).unit, minlength=size)
    with_tags = np.bincount(votes(UD_TAGS).unit, minlength=size)
    # And tags of another tag set would pass for a sentence without verbs.
    foreign = votes(set(pos) - UD_TAGS - {"", "_"}).totals(size)
    has_pos = (with_tags > 0) & (with_tags == spoken) & (foreign == 0)

    verbs, function_words = votes({"VERB"}), votes(FUNCTION_TAGS)
    by_words = named(words.majority[0][rows], words.languages, TIE)
    by_verbs = named(majority(verbs, size)[0], words.languages, TIE)
    by_function_words = named(majority(function_words, size)[0], words.languages, TIE)
    return words.places(rows).assign(
        by_words=np.where(words.language_words[rows] > 0, by_words, np.array(None)),
        by_verbs=np.where(has_pos, by_verbs, np.array(None)),
        by_function_words=np.where(has_pos, by_function_words, np.array(None)),
        agree=pd.arrays.BooleanArray((by_words == by_verbs) & (by_verbs == by_function_words), ~has_pos),
        verbs=pd.arrays.IntegerArray(verbs.totals(size).astype(np.int64), ~has_pos),
        function_words=pd.arrays.IntegerArray(function_words.totals(size).astype(np.int64), ~has_pos),
    )


def sentence_tally(words: Words, rows: np.ndarray, keys: pd.DataFrame) -> Tally:
    """Each of these rows as a unit of its own."""
    unit = np.full(words.size, -1)
    unit[rows] = np.arange(len(rows))
    return tally_units(words, unit, keys)


def matrix_languages(
    transcripts: Transcripts, *, mixed_only: bool = True, vocalisations: Iterable[str] = ()
) -> pd.DataFrame:
    """A row for each mixed sentence: each utterance with words of two languages or more.

    Args:
        mixed_only: If false, a row for every utterance.
        vocalisations: Words to treat as belonging to no language.

    Returns:
        ``conversation``, ``utterance`` and ``speaker``; the language of most words (``by_words``), most verbs
        (``by_verbs``) and most function words (``by_function_words``: DET, SCONJ, CCONJ, PRON and AUX), each
        ``"tie"`` if no language leads, as when there is no verb; whether all three ``agree``; the numbers of
        ``verbs`` and ``function_words``; ``mixed``; and the sentence's ``m_index``, ``i_index`` and
        ``burstiness``. What needs parts of speech is missing in a sentence without them, and
        ``attrs["note"]`` says so if none has any.

    Example:
        >>> from corpora_adapters import read
        >>> matrix_languages(read("examples/kitchen.csv"))[["by_words", "by_verbs", "agree"]].head(2)
          by_words by_verbs  agree
        0      spa      spa   True
        1      spa      tie  False
    """
    words = Words(transcripts, vocalisations=vocalisations).require_tags()
    rows = np.flatnonzero(words.switch_points > 0) if mixed_only else np.arange(words.size)
    table = sentence_table(words, rows).assign(mixed=words.switch_points[rows] > 0)
    tally = sentence_tally(words, rows, table[[]])
    table[PREDICTORS] = index_table(tally, main_languages(words.language_totals()), Weights())[PREDICTORS]
    if len(table) and table["agree"].isna().all():
        table.attrs["note"] = NEEDS_POS
    return table


def matrix_agreement(sentences: pd.DataFrame, by: str | Sequence[str] = "corpus") -> pd.DataFrame:
    """How often the three methods agree, from the mixed sentences of ``matrix_languages``.

    Args:
        sentences: Its rows. If they have a column ``sentences``, each stands for that many.
        by: ``"corpus"``, or columns such as ``"speaker"`` or ``"conversation"``.

    Returns:
        The number of mixed ``sentences``, the share that each language leads by words (``matrix_eng``, ...,
        ``matrix_tie``), and the number ``with_pos``. Then, as shares of those: ``agreement`` of all three,
        ``all_tied`` (part of it), agreement in pairs (``words_verbs``, ``words_function_words``,
        ``verbs_function_words``) and ``without_verb``. With no parts of speech these are NaN, and ``note`` says
        what they need.

    Example:
        >>> from corpora_adapters import read
        >>> matrix_agreement(matrix_languages(read("examples/kitchen.csv")))[["sentences", "agreement"]]
           sentences  agreement
        0          4       0.25
    """
    keys = [by] if isinstance(by, str) else list(by)
    if keys == ["corpus"] and "corpus" not in sentences:
        keys = []
    if missing := [key for key in keys if key not in sentences]:
        raise AnalysisError(f"`by=` is 'corpus', 'conversation', 'speaker' or another column, not {missing[0]!r}.")
    if "mixed" in sentences:
        sentences = sentences[sentences["mixed"]]
    unit, table = key_codes(sentences[keys])
    if not keys:
        table = pd.DataFrame(index=range(1))
    weight = sentences["sentences"].to_numpy() if "sentences" in sentences else np.ones(len(sentences))

    def count(chosen: np.ndarray | bool) -> np.ndarray:
        return np.bincount(unit, np.where(chosen, weight, 0), len(table)).astype(np.int64)

    by_words, by_verbs, by_function_words = (sentences[method].to_numpy() for method in METHODS)
    has_pos = pd.notna(by_verbs)
    table["sentences"] = count(True)
    for language in [*sorted(set(by_words) - {TIE}), TIE]:
        table[f"matrix_{language}"] = ratio(count(by_words == language), count(True))
    table["with_pos"] = count(has_pos)
    agree = sentences["agree"].to_numpy(dtype=bool, na_value=False)
    shares = {
        "agreement": agree,
        "all_tied": agree & (by_words == TIE),
        "words_verbs": by_words == by_verbs,
        "words_function_words": by_words == by_function_words,
        "verbs_function_words": by_verbs == by_function_words,
        "without_verb": sentences["verbs"].to_numpy(dtype=int, na_value=-1) == 0,
    }
    for name, chosen in shares.items():
        table[name] = ratio(count(chosen & has_pos), count(has_pos))
    reasons = [count(True) == 0, count(has_pos) == 0]
    return table.assign(note=np.select(reasons, ["no sentence mixes two languages.", NEEDS_POS], ""))
