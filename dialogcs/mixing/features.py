"""How each utterance and turn mixes, as features and covariates of accommodation and priming."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import Histogram, named
from dialogcs.mixing.clauses import clause_table
from dialogcs.mixing.indices import Weights, index_table, main_languages
from dialogcs.mixing.patterns import Pattern
from dialogcs.mixing.stretches import Phrases, Stretches, find_stretches
from dialogcs.mixing.switches import locate_switches
from dialogcs.mixing.tally import tally_units
from dialogcs.mixing.units import find_units, turns_of
from dialogcs.mixing.words import Words
from dialogcs.stats.ratios import ratio
from dialogcs.turns.segmentation import Segmentation
from dialogcs.turns.words import VOCALISATIONS

_OF_PATTERNS = tuple(f"has_{pattern}" for pattern in Pattern)
MIXING_FEATURES = ("mixed", *_OF_PATTERNS, "has_lone_word", "has_stretch", "has_mixed_word")
MIXING_COVARIATES = ("cmi", "c_u", "switch_points", "switches", "m_index", "i_index")


def _features(switches: pd.DataFrame, unit: np.ndarray, units: int) -> dict[str, np.ndarray]:
    """Whether each unit has each of ``MIXING_FEATURES``. ``unit`` is each switch's, or -1."""
    kind, pattern, extent = (switches[name].to_numpy() for name in ("type", "pattern", "extent"))
    kinds = {
        "mixed": kind != "intersentential",
        **{f"has_{one}": (extent != "word") & (pattern == one) for one in Pattern},
        "has_lone_word": (kind == "intrasentential") & (extent == "insertion"),
        "has_stretch": (kind == "intrasentential") & (extent == "stretch"),
        "has_mixed_word": extent == "word",
    }
    return {name: np.bincount(unit[chosen & (unit >= 0)], minlength=units) > 0 for name, chosen in kinds.items()}


def mixing_by_turn(words: Words, turns: Segmentation, tag_phrases: Phrases = None) -> pd.DataFrame:
    """The columns that ``add_mixing`` adds, for all the turns."""
    switches = locate_switches(words, find_stretches(words, tag_phrases))
    table = _features(switches, turns.turn[switches["row"]], len(turns.turns))
    tally = tally_units(words, *find_units(words, "turn", turns))
    indices = index_table(tally, main_languages(words.language_totals()), Weights())
    table |= {name: indices[name].to_numpy() for name in MIXING_COVARIATES}
    return pd.DataFrame(table | {"eligible": table["mixed"] | (indices["language_words"].to_numpy() > 1)})


def _only_language(row: np.ndarray, language: np.ndarray, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the one language that all its items have, or -1; and whether it has any items."""
    found = Histogram.of(row, language)
    distinct, only = np.bincount(found.unit, minlength=rows), np.full(rows, -1)
    only[found.unit] = found.value
    return np.where(distinct == 1, only, -1), distinct > 0


def _matrix_language(words: Words, stretches: Stretches, mixed: np.ndarray) -> dict[str, np.ndarray]:
    """The language of a mixed row's finite verbs if it has any glossed, and otherwise that of its frame."""
    by_frame, _ = _only_language(words.row[stretches.first], stretches.frame, words.size)
    clauses = clause_table(words, mixed)
    language = pd.Index(words.languages).get_indexer(clauses["matrix_language"])
    by_verb, has_verb = _only_language(clauses["row"].to_numpy()[language >= 0], language[language >= 0], words.size)
    matrix = np.where(has_verb, by_verb, by_frame)
    method = np.where(matrix >= 0, has_verb, -1)
    return {"matrix_language": named(matrix, words.languages), "matrix_by": named(method, ["words", "finite_verb"])}


def mixing_by_utterance(
    transcripts: Transcripts, *, vocalisations: Iterable[str] = VOCALISATIONS, tag_phrases: Phrases = None
) -> pd.DataFrame:
    """Whether and how each utterance is mixed, and its matrix language.

    Args:
        vocalisations: Words to treat as belonging to no language.
        tag_phrases: As in ``find_switches``.

    Returns:
        A row for each of ``transcripts.utterances``, in their order: ``conversation``, ``utterance`` and ``speaker``;
        whether it is ``measured`` (transcribed and tagged); ``language_words``, and ``words_eng`` and so on;
        ``switch_points`` and ``cmi``; the features of ``add_mixing``; and:

        - ``pattern``: its one ``Pattern``, or ``several``. A mixed word is an insertion. Missing unless ``mixed``.
        - ``matrix_language``: that of its finite verbs, or without glosses the language that frames it (see
          ``Pattern``). Missing where clauses of two languages alternate, and where there is no language word.
        - ``matrix_by``: ``finite_verb`` or ``words``.

    Example:
        >>> from corpora_adapters import read
        >>> mixing_by_utterance(read("examples/kitchen.csv"))[["mixed", "pattern", "matrix_language"]].head(3)
           mixed      pattern matrix_language
        0   True    insertion             spa
        1  False         None             eng
        2   True  alternation            None
    """
    words = Words(transcripts, vocalisations=vocalisations).require_tags()
    stretches = find_stretches(words, tag_phrases)
    switches = locate_switches(words, stretches)
    features = _features(switches, switches["row"].to_numpy(), words.size)
    present = np.array([features[name] for name in _OF_PATTERNS])
    present[0] |= features["has_mixed_word"]
    pattern = np.select([present.sum(axis=0) > 1, features["mixed"]], [len(Pattern), present.argmax(axis=0)], -1)
    counts, n = words.by_language, words.language_words + words.shared
    return words.places(np.arange(words.size)).assign(
        measured=words.measured,
        language_words=words.language_words,
        **{
            f"words_{code}": counts.totals(words.size, counts.value == at).astype(int)
            for at, code in enumerate(words.languages)
        },
        switch_points=words.switch_points,
        cmi=np.where(words.measured, 100 * ratio(n - words.majority[1], n, 0.0), np.nan),
        **features,
        pattern=named(pattern, [*(one.value for one in Pattern), "several"]),
        **_matrix_language(words, stretches, features["mixed"]),
    )


def add_mixing(
    turns: pd.DataFrame,
    transcripts: Transcripts,
    *,
    vocalisations: Iterable[str] = VOCALISATIONS,
    tag_phrases: Phrases = None,
) -> pd.DataFrame:
    """``turns``, any rows of ``make_turns(transcripts)``, with columns that say how each turn mixes.

    The features are ``mixed`` (it switches inside a sentence or a word); ``has_insertion``, ``has_alternation``,
    ``has_tag`` and ``has_unclear``, by the ``pattern`` of ``find_switches``; and ``has_lone_word``, ``has_stretch`` and
    ``has_mixed_word``, by its ``extent``. The covariates are ``cmi``, ``c_u``, ``switch_points``, ``switches``,
    ``m_index`` and ``i_index``. The last two are NaN in a turn too short for them. As in every feature of a turn,
    ambiguous words and ``vocalisations`` count for nothing.

    If ``turns`` has no column ``eligible``, it gains one: the turn is mixed, or has the two words that it takes.

    Args:
        vocalisations: Words to treat as belonging to no language.
        tag_phrases: As in ``find_switches``.

    Returns:
        A copy of ``turns`` with those columns.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs import make_turns
        >>> talk = read("examples/kitchen.csv")
        >>> add_mixing(make_turns(talk), talk)["has_insertion"].tolist()[:3]
        [True, False, False]
    """
    words = Words(transcripts, vocalisations=vocalisations).require_tags()
    found = turns_of(words)
    if "utterance" not in turns:
        raise AnalysisError("the turns have no column 'utterance'. Make them with make_turns(transcripts).")
    at = pd.Index(found.turns["utterance"]).get_indexer(turns["utterance"])
    if (at < 0).any():
        raise AnalysisError(
            f"no turn of these transcripts begins with the utterance {turns['utterance'].iloc[at.argmin()]!r}. "
            "Give the transcripts that the turns were made from."
        )
    added = mixing_by_turn(words, found, tag_phrases)
    names = [name for name in added if name != "eligible" or name not in turns]
    return turns.assign(**{name: added[name].to_numpy()[at] for name in names})
