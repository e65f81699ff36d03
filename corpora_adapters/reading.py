"""``read``: from paths to ``Transcripts``."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import pandas as pd

from corpora_adapters.building.assembly import assemble
from corpora_adapters.formats import reader
from corpora_adapters.options import ReadOptions, WatchedOptions, listing_options
from corpora_adapters.planning import Inputs, plan
from corpora_adapters.settling import codes_in, refuse_two_codes, settled
from corpora_adapters.speakers.people import with_people
from corpora_adapters.speakers.table import apply_speaker_table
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
    settings = read_options(**options)
    if not isinstance(path_or_paths, pd.DataFrame):
        return plan(path_or_paths, format, settings).read()
    watched = WatchedOptions(settings)
    document = settled("DataFrame", reader("table").read_frame(path_or_paths, watched), watched, "table")
    refuse_two_codes(dict.fromkeys(codes_in(document, watched), "DataFrame"))
    settings.refuse_unused(watched.used if settings.speakers is None else {*watched.used, "encoding"})
    transcripts = assemble([("DataFrame", document)])
    if settings.speakers is not None:
        transcripts = apply_speaker_table(transcripts, settings.speakers, settings.encoding)
    return with_people(transcripts)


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
