"""``read``: from paths to ``Transcripts``."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import pandas as pd

from corpora_adapters.options import ReadOptions, listing_options
from corpora_adapters.planning import Inputs, plan
from corpora_adapters.transcripts import Transcripts

if TYPE_CHECKING:
    from convokit import Corpus


def read_options(**options: Any) -> ReadOptions:
    known = [option.name for option in fields(ReadOptions)]
    if unknown := sorted(set(options) - set(known)):
        raise TypeError(f"unknown option {unknown[0]!r}. The options are {', '.join(known)}.")
    return ReadOptions(**options)


@listing_options
def read(path_or_paths: Inputs | pd.DataFrame, format: str | None = None, **options: Any) -> Transcripts:
    """Read files, folders, zips or a DataFrame.

    Args:
        path_or_paths: One path or several, in any mixture, or a table.
        format: ``chat``, ``table``, ``elan`` and so on. By default each file's is recognised.
        **options: See ``ReadOptions``.

    Returns:
        The tables of words, utterances, speakers and conversations. What was left out is listed in ``notes``.

    Raises:
        InputError: For input that cannot be read, with its file and line.

    Example:
        >>> read("examples/market.csv", speakers="examples/market-speakers.csv")
        <Transcripts: 2 conversations, 3 speakers, 5 utterances, 18 tokens>
    """
    return plan(path_or_paths, format, read_options(**options)).read()


@listing_options
def load_corpus(path_or_paths: Inputs | pd.DataFrame, format: str | None = None, **options: Any) -> "Corpus":
    """Read files, folders, zips or a DataFrame as a ConvoKit corpus.

    Args:
        path_or_paths: One path or several, in any mixture, or a table.
        format: ``chat``, ``table``, ``elan`` and so on. By default each file's is recognised.
        **options: See ``ReadOptions``.

    Returns:
        The corpus, in memory, as ``Transcripts.to_corpus`` makes it.

    Example:
        >>> load_corpus("examples/market.csv").get_speaker_ids()
        ['Lupe', 'Omar', 'Nina']
    """
    return read(path_or_paths, format, **options).to_corpus()
