"""Reading a corpus until its words' languages are settled.

Only the whole corpus shows whether it is partly tagged, and which words are widespread loans. Each of these takes
another reading.
"""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import pandas as pd

from corpora_adapters import Transcripts, read
from corpora_adapters.interface import Inputs, Plan, plan, read_options, stacked
from dialogcs.errors import AnalysisError
from dialogcs.lid.completing import count_without_tags, tagging_for_the_rest
from dialogcs.mixing.borrowing import (
    Spread,
    WordLists,
    count_loans_as_host,
    find_lone_uses,
    lone_word_table,
    widespread,
)
from dialogcs.parts import Runner, Tagging, Worked

WIDESPREAD = (Spread.WIDESPREAD,)
"""In place of a list of loans: the lone words of the corpus that many of its speakers use."""


def opened(corpus: Inputs | Transcripts | pd.DataFrame, format: str | None, **options: Any) -> Plan | Transcripts:
    """Files as a plan to read them by; and a table or a ConvoKit corpus as ``Transcripts``."""
    if isinstance(corpus, pd.DataFrame):
        return read(corpus, format, **options)
    if isinstance(corpus, Transcripts) or hasattr(corpus, "iter_utterances"):
        if options:
            raise AnalysisError(f"`{next(iter(options))}=` is for reading files, and this corpus has been read.")
        return Transcripts.of(corpus)
    return plan([corpus] if isinstance(corpus, str | os.PathLike) else list(corpus), format, read_options(**options))


def read_settled(
    corpus: Plan | Transcripts,
    work: Callable[[Transcripts], Any],
    runner: Runner,
    *,
    tag: Tagging | None,
    loans: Iterable[str],
    leave_untagged: bool,
    word_lists: WordLists,
    **finding: Any,
) -> tuple[Worked, tuple[str, ...]]:
    """What ``work`` makes of each part once it is tagged and its loans count as their host's; and those loans.

    Args:
        corpus: From ``opened``.
        work: A function of one part.
        runner, tag, loans, leave_untagged, word_lists: As in ``measure_mixing``.
        finding: The other arguments of ``find_lone_uses``, if the loans are ``WIDESPREAD``.
    """
    loans = tuple(loans)
    first_work = partial(find_lone_uses, **finding) if loans == WIDESPREAD else partial(_with_loans, work, loans)
    worked = runner.run(corpus, partial(_counted, first_work), tag)
    if not tag and not leave_untagged and (tag := tagging_needed([own for _, own in worked.results], word_lists)):
        worked = runner.run(corpus, partial(_counted, first_work), tag)
    results = [result for result, _ in worked.results]
    if loans != WIDESPREAD:
        return worked._replace(results=results), loans
    loans = widespread(lone_word_table(stacked(results), word_lists))
    return runner.run(corpus, partial(_with_loans, work, loans), tag), loans


def _with_loans(work: Callable[[Transcripts], Any], loans: tuple[str, ...], part: Transcripts) -> Any:
    return work(count_loans_as_host(part, loans))


def _counted(work: Callable[[Transcripts], Any], part: Transcripts) -> tuple[Any, pd.Series]:
    return work(part), count_tags(part)


def count_tags(part: Transcripts) -> pd.Series:
    """Its numbers of ``words``, of those ``without_tags``, and of those in each language."""
    kind = part.tokens["kind"].to_numpy()
    by_language = part.tokens["language"][kind == "word"].value_counts()
    return pd.Series({"words": (kind != "other").sum(), "without_tags": count_without_tags(part.tokens), **by_language})


def tagging_needed(parts: list[pd.Series], word_lists: WordLists = None) -> Tagging | None:
    """From each part's ``count_tags``, what tags the rest of a partly tagged corpus; ``None`` if there is no rest."""
    counts = pd.concat(parts).groupby(level=0).sum()
    share = counts.pop("without_tags") / max(counts.pop("words"), 1)
    return tagging_for_the_rest(counts, share, word_lists)
