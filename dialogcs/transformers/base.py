"""What the transformers share: ConvoKit's and scikit-learn's contracts, and the way to and from tables."""

import warnings
from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from convokit import Corpus, Speaker, Transformer, Utterance
from sklearn.base import BaseEstimator

from corpora_adapters import Transcripts
from corpora_adapters.interface import plain, read_meta, write_meta
from dialogcs.errors import DialogcsWarning
from dialogcs.result import Result

T = TypeVar("T")
_REMEMBERED: WeakKeyDictionary[Corpus, dict[str, tuple[object, Any]]] = WeakKeyDictionary()

Selector = Callable[[Utterance], bool] | None
"""Which utterances to analyse. The others, and objects without a result, get ``None``."""


class TableTransformer(Transformer, BaseEstimator):
    """A transformer that learns nothing in ``fit``. Each is a dataclass of its parameters, so that it clones."""

    output_field: str
    needs_dialogue: ClassVar[bool] = False
    """Whether it compares turns with each other, and so can say nothing of one utterance."""

    def fit(self, corpus: Corpus, y: None = None, **kwargs: Any) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def transform_utterance(self, utterance: Utterance | str) -> Utterance:
        """Annotate one utterance, or a text, as ``transform`` would in a corpus of that alone."""
        if isinstance(utterance, str):
            utterance = Utterance(text=utterance, speaker=Speaker(id="speaker"))
        if self.needs_dialogue:
            message = f"{type(self).__name__} needs a conversation, so one utterance gets None. Use transform(corpus)."
            warnings.warn(message, DialogcsWarning, stacklevel=2)
            utterance.meta[self.output_field] = None
            return utterance
        # A corpus takes its utterances over, so it gets a copy.
        meta = {name: utterance.meta[name] for name in utterance.meta}
        copy = Utterance(id="1", conversation_id="1", speaker=Speaker(id="speaker"), text=utterance.text, meta=meta)
        self.transform(Corpus(utterances=[copy], backend="mem"))
        for name, value in copy.meta.to_dict().items():
            utterance.meta[name] = value
        return utterance

    def options(self, *, without: Collection[str] = ()) -> dict[str, Any]:
        """The parameters that are arguments of the transformer's function too, under the same names."""
        own = ("output_field", *ReadsTags.__annotations__, *without)
        return {name: value for name, value in self.get_params(deep=False).items() if name not in own}


@dataclass(repr=False, eq=False, kw_only=True)
class ReadsTags:
    """The parameters of ``Transcripts.from_corpus`` that say where the tags are."""

    tag_field: str | None = None
    token_field: str | None = None
    tags: Mapping[str, str] | None = None

    def transcripts(self, corpus: Corpus, selector: Selector, fields: Collection[str] | None = None) -> Transcripts:
        """The selected utterances, with all their metadata or with these ``fields``."""
        return Transcripts.from_corpus(corpus, self.tag_field, self.token_field, self.tags, selector, fields)


class AnalysisTransformer(TableTransformer):
    """The transformer of a function that returns a ``Result``. A subclass has its parameters and ``result``."""

    needs_dialogue = True

    @abstractmethod
    def result(self, corpus: Corpus, selector: Selector = None) -> Result:
        """What the function gives for the corpus."""

    def summarize(self, corpus: Corpus, selector: Selector = None) -> pd.DataFrame:
        """The result's main table."""
        return self.result(corpus, selector).summary

    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        self.write(corpus, self.result(corpus, selector))
        return corpus

    def write(self, corpus: Corpus, result: Any) -> None:
        """Write the rows of the main table on the corpus. A subclass may write on its utterances and speakers too."""
        summary = result.summary
        corpus.meta[self.output_field] = plain(summary.reset_index(drop=not any(summary.index.names)))


def remembered(corpus: Corpus, name: str, inputs: object, make: Callable[[], T]) -> T:
    """What ``make`` gives. The steps of a pipeline share it, for as long as the ``inputs`` stay equal.

    Each of its two uses saves a fifth of the time of MarkedCode, Accommodation and ReciprocalRank.
    """
    own = _REMEMBERED.setdefault(corpus, {})
    if name not in own or own[name][0] != inputs:
        own[name] = (inputs, make())
    return own[name][1]


def annotate(corpus: Corpus, kind: str, ids: Sequence[str], fields: Mapping[str, list[Any]]) -> Mapping[str, list[Any]]:
    """Write plain JSON values on the utterances, speakers or conversations with these ids, and None on the rest.

    It returns the fields as they are written, for all of them.
    """
    everyone = list(getattr(corpus, f"{kind}s"))
    if list(ids) != everyone:
        by_id = {name: dict(zip(ids, values, strict=True)) for name, values in fields.items()}
        fields = {name: [values.get(one) for one in everyone] for name, values in by_id.items()}
    write_meta(corpus, kind, everyone, fields)
    return fields


def annotate_rows(corpus: Corpus, kind: str, field: str, ids: pd.Series | np.ndarray, table: pd.DataFrame) -> None:
    """Write each row of ``table`` as a dictionary under ``field``."""
    annotate(corpus, kind, ids.tolist(), {field: plain(table)})


def attribute_tables(corpus: Corpus) -> dict[str, Any]:
    """The arguments ``speakers`` and ``conversations`` of the functions of turns."""
    return {f"{kind}s": _attribute_table(corpus, kind) for kind in ("speaker", "conversation")}


def _attribute_table(corpus: Corpus, kind: str) -> pd.DataFrame:
    """The speakers or conversations, with those of their metadata that are single values."""
    ids = list(getattr(corpus, f"{kind}s"))
    rows = [
        {name: value for name, value in meta.items() if pd.api.types.is_scalar(value) and value is not None}
        for meta in read_meta(corpus, kind, ids)
    ]
    return pd.DataFrame(rows).assign(**{kind: ids})
