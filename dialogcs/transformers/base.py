"""What the transformers share: ConvoKit's and scikit-learn's contracts, and the way to and from tables."""

import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from convokit import Corpus, Speaker, Transformer, Utterance
from sklearn.base import BaseEstimator

from corpora_adapters import Transcripts
from corpora_adapters.interface import plain, read_meta, write_meta
from dialogcs.errors import DialogcsWarning

__all__ = ["Selector", "TableTransformer", "annotate", "annotate_rows", "attribute_table", "remembered"]

T = TypeVar("T")
_REMEMBERED: WeakKeyDictionary[Corpus, dict[str, tuple[object, Any]]] = WeakKeyDictionary()

Selector = Callable[[Utterance], bool] | None
"""Which utterances to analyse. The others, and objects without a result, get ``None``."""


class TableTransformer(Transformer, BaseEstimator):
    """A transformer that learns nothing in ``fit``. Its ``__init__`` only stores parameters, so that it clones.

    One that reads language tags has the parameters ``tag_field``, ``token_field`` and ``tags`` of
    ``Transcripts.from_corpus``.
    """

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

    def _transcripts(self, corpus: Corpus, selector: Selector, fields: Collection[str] | None = None) -> Transcripts:
        options = {name: getattr(self, name, None) for name in ("tag_field", "token_field", "tags")}
        return Transcripts.from_corpus(corpus, selector=selector, fields=fields, **options)


def remembered(corpus: Corpus, name: str, inputs: object, make: Callable[[], T]) -> T:
    """What ``make`` gives. The steps of a pipeline share it, for as long as the ``inputs`` stay equal."""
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
        fields = {name: list(map(dict(zip(ids, values, strict=True)).get, everyone)) for name, values in fields.items()}
    write_meta(corpus, kind, everyone, fields)
    return fields


def annotate_rows(corpus: Corpus, kind: str, field: str, ids: pd.Series | np.ndarray, table: pd.DataFrame) -> None:
    """Write each row of ``table`` as a dictionary under ``field``."""
    annotate(corpus, kind, ids.tolist(), {field: plain(table)})


def attribute_table(corpus: Corpus, kind: str) -> pd.DataFrame:
    """The speakers or conversations, with those of their metadata that are single values."""
    ids = list(getattr(corpus, f"{kind}s"))
    rows = [
        {name: value for name, value in meta.items() if pd.api.types.is_scalar(value) and value is not None}
        for meta in read_meta(corpus, kind, ids)
    ]
    return pd.DataFrame(rows).assign(**{kind: ids})
