"""Word embeddings that are learnt from scratch."""

import numpy as np
import pandas as pd
import torch
from torch import nn

from dialogcs.lid.batch import Batch
from dialogcs.lid.trained.spelling import Spellings, rows_in
from dialogcs.lid.windows import firsts, spans

_BUCKETS = 2**15
_HIDDEN_WORDS = 0.15


class WordInputs:
    """Each distinct word's row in the vocabulary (0 if it has none), its n-grams' buckets, and its shape."""

    def __init__(self, text: Batch, vocabulary: np.ndarray) -> None:
        spellings = Spellings(text.vocabulary)
        self.ids = text.codes
        self.rows = rows_in(pd.Index(vocabulary), spellings.keys(cased=False))
        present = spellings.grams[:, 1:4] != 0
        self.buckets = (spellings.grams[:, 1:4][present] % np.uint64(_BUCKETS)).astype(np.int64)
        self.sizes = np.add.reduceat(present.sum(axis=1), spellings.starts)
        self.starts = firsts(self.sizes)
        self.shapes = spellings.shapes()


class WordEmbedding(nn.Module):
    """A vector for each word; unless ``whole_words``, plus those of its shape and its 2- to 4-grams.

    In training some words are taken for unknown, so that the vector for unknown words is learnt too.
    """

    def __init__(self, words: int, width: int, whole_words: bool) -> None:
        super().__init__()
        self.whole_words = whole_words
        self.words = nn.Embedding(words + 1, width, sparse=True)
        nn.init.normal_(self.words.weight, std=0.05)
        if not whole_words:
            self.grams = nn.EmbeddingBag(_BUCKETS, width, mode="sum", sparse=True)
            nn.init.normal_(self.grams.weight, std=0.05)
            self.shapes = nn.Linear(Spellings(["a"]).shapes().shape[1], width)

    def forward(self, inputs: WordInputs, tokens: np.ndarray) -> torch.Tensor:
        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.as_tensor(array, device=self.words.weight.device)

        ids = inputs.ids[tokens]
        rows = tensor(inputs.rows[ids])
        if self.training:
            rows = rows * (torch.rand(rows.shape, device=rows.device) > _HIDDEN_WORDS)
        vectors = self.words(rows)
        if self.whole_words:
            return vectors
        distinct, which = np.unique(ids, return_inverse=True)
        sizes = inputs.sizes[distinct]
        buckets = inputs.buckets[spans(inputs.starts[distinct], sizes)]
        spelt = self.grams(tensor(buckets), tensor(firsts(sizes))) / tensor(sizes).sqrt()[:, None]
        spelt = spelt + self.shapes(tensor(inputs.shapes[distinct]))
        return vectors + spelt[tensor(which.reshape(ids.shape))]
