"""From files to all the tables of mixing: what ``dialogcs mixing`` does."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import Inputs, Plan, language_code, stacked
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.mixing.borrowing import WordLists
from dialogcs.mixing.comparison import check_resampling
from dialogcs.mixing.indices import Weights
from dialogcs.mixing.reading import MixingNote, Topic
from dialogcs.mixing.rereading import opened, read_settled
from dialogcs.mixing.result import MixingResult
from dialogcs.mixing.stretches import Phrases
from dialogcs.mixing.summary import MixingSummary
from dialogcs.mixing.units import as_unit, names_in
from dialogcs.parts import Runner, Tagging
from dialogcs.wording import count

_Corpus: TypeAlias = Inputs | Transcripts | pd.DataFrame


def measure_mixing(
    corpora: _Corpus | Mapping[str, _Corpus],
    by: str | Sequence[str] = "corpus",
    *,
    w_m: float | None = None,
    w_p: float | None = None,
    w_s: float = 5 / 6,
    ambiguous: bool = False,
    vocalisations: Iterable[str] = (),
    tag_phrases: Phrases = None,
    loans: Iterable[str] = (),
    word_lists: WordLists = None,
    quote: bool = True,
    resamples: int = 2000,
    seed: int = 0,
    tag: Tagging | None = None,
    leave_untagged: bool = False,
    runner: Runner | None = None,
    format: str | None = None,
    **options: Any,
) -> MixingResult:
    """The indices, switches and matrix language of one corpus or several, as ``dialogcs mixing`` gives them.

    Args:
        corpora: ``Transcripts``, a ConvoKit corpus, or files, folders and zips; or several corpora by name.
        by: Conversations, speakers and dyads always have a table. ``"utterance"`` or ``"turn"`` adds one for those,
            and attributes, as in ``mixing_metrics``, add ``mixing_groups``.
        w_m, w_p, w_s, ambiguous, vocalisations: As in ``mixing_metrics``.
        tag_phrases: As in ``find_switches``.
        loans: Words to count for the language around them, as in ``count_loans_as_host``; or ``"widespread"`` for
            those that ``lone_words`` calls so in each corpus.
        word_lists: As in ``lone_words``.
        quote: Whether to keep a row for each switch and mixed sentence. Without them a corpus can be of any size.
        resamples, seed: The number of bootstrap samples for the intervals, or 0 for none; and their seed. A corpus of
            one conversation is resampled in 20 blocks of successive utterances.
        tag, runner: As in ``run_study``.
        leave_untagged: Without ``tag``, a partly tagged corpus has the rest tagged in its own languages. With this,
            its untagged utterances are left out instead.
        format, options: As in ``corpora_adapters.read``.

    Returns:
        The result. Its ``summary`` has a row for each corpus; ``tables()`` and ``quoted()`` are the command's files.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> result = measure_mixing({"invented": simulate_transcripts(conversations=3)})
        >>> result.tables()["mixing"][["corpus", "conversations"]]
             corpus  conversations
        0  invented              3
    """
    unit, weights, runner = as_unit(by), Weights.given(w_m, w_p, w_s), runner or Runner()
    attributes, loans = [] if unit else names_in(by), (loans,) if isinstance(loans, str) else tuple(loans)
    check_resampling(resamples, seed)
    finding: dict[str, Any] = {"vocalisations": vocalisations, "tag_phrases": tag_phrases}
    units = [unit] if unit else []
    work = partial(
        MixingSummary.of, ambiguous=ambiguous, quote=quote, sites=True, attributes=attributes, units=units, **finding
    )
    summaries, reader_notes, loan_notes, plans = {}, [], [], []
    for name, corpus in (corpora if isinstance(corpora, Mapping) else {"the corpus": corpora}).items():
        is_read = isinstance(corpus, Transcripts) or hasattr(corpus, "iter_utterances")
        corpus = Transcripts.of(corpus) if is_read else opened(corpus, format, **options)
        if isinstance(corpus, Plan):  # An option may be meant for just one of the corpora.
            corpus.alone = False
            plans.append(corpus)
        worked, own_loans = read_settled(
            corpus, work, runner, tag=tag, loans=loans, leave_untagged=leave_untagged, word_lists=word_lists, **finding
        )
        summaries[name] = MixingSummary.merge(worked.results)
        reader_notes.append(worked.notes)
        if loans:
            text = f"{name}: a list of {count(len(own_loans), 'loan')} was counted for the language around them."
            loan_notes.append(MixingNote(Topic.LOANS, text))
    if not summaries:
        raise AnalysisError("`corpora=` is empty. Give at least one corpus.")
    if plans:
        plans[0].whole.options.refuse_unused({option for plan in plans for option in plan.used})
    spoken = {language for summary in summaries.values() for language in summary.counts.languages.index}
    if unused := [name for name in word_lists or {} if language_code(name) not in spoken]:
        message = f"the word list for {', '.join(unused)} was not used: no word has that language."
        warnings.warn(message, DialogcsWarning, stacklevel=2)
    result = MixingResult.comparing(
        summaries, attributes, weights=weights, resamples=resamples, seed=seed, word_lists=word_lists
    )
    return replace(result, notes=loan_notes + result.notes, reader_notes=stacked(reader_notes))
