"""CoLi_CNN, CoLi_TNN and the BiLSTM-to-LSTM model.

Each takes a text's inputs, a matrix of tokens with a row for each window, and which places hold a token. It
gives a score for each place and label. Only the decoder of ``Seq2Seq`` uses the gold labels, in training.
"""

import numpy as np
import torch
from torch import nn

from dialogcs.lid.trained.neural.embedding import WordEmbedding, WordInputs
from dialogcs.lid.trained.neural.encoder import Pieces
from dialogcs.lid.windows import firsts, spans

WINDOW = 64


class CoLiCNN(nn.Module):
    """Two convolutions over an encoder's word pieces, max-pooling of each word's pieces, and a dense layer."""

    def __init__(self, encoded: int, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(encoded, elementwise_affine=False)
        self.convolutions = nn.ModuleList(nn.Conv1d(size, width, 3, padding=1) for size in (encoded, width))
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(2 * width, labels)

    def forward(self, inputs: Pieces, tokens: np.ndarray, real: torch.Tensor, gold: object) -> torch.Tensor:
        held = real.cpu().numpy()
        sizes = inputs.sizes[tokens] * held
        # The windows' pieces lie in one row, with a zero between windows, so that nothing is padded.
        lengths = sizes.sum(axis=1)
        places = torch.as_tensor(spans(firsts(lengths + 1), lengths), device=real.device)
        vectors = inputs.vectors[torch.as_tensor(spans(inputs.starts[tokens[:, 0]], lengths))]
        vectors, layers = self.norm(vectors.to(real.device).float()), []
        for convolution in self.convolutions:
            row = vectors.new_zeros(len(vectors) + len(lengths), vectors.shape[1])
            row[places] = self.dropout(vectors)
            vectors = convolution(row.T[None])[0].T[places].relu()
            layers.append(vectors)
        vectors = torch.cat(layers, dim=1)
        owners = torch.as_tensor(np.repeat(np.arange(sizes.size), sizes.ravel()), device=real.device)
        pooled = vectors.new_zeros(sizes.size, vectors.shape[1])
        pooled = pooled.scatter_reduce(0, owners[:, None].expand_as(vectors), vectors, "amax")
        return self.output(self.dropout(pooled)).view(*tokens.shape, -1)


class CoLiTNN(nn.Module):
    """Word and position embeddings, two transformer blocks, and a dense layer.

    Besides each block's own residual connections, one carries the word's embedding past all the blocks.
    """

    def __init__(self, embedding: WordEmbedding, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.embedding = embedding
        self.positions = nn.Parameter(0.05 * torch.randn(WINDOW, width))
        self.blocks = nn.ModuleList(
            nn.TransformerEncoderLayer(width, 4, 2 * width, dropout, batch_first=True, norm_first=True)
            for _ in range(2)
        )
        self.word_norm, self.norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, labels)

    def forward(self, inputs: WordInputs, tokens: np.ndarray, real: torch.Tensor, gold: object) -> torch.Tensor:
        words = self.embedding(inputs, tokens)
        states = self.dropout(self.word_norm(words + self.positions[: words.shape[1]]))
        for block in self.blocks:
            states = block(states, src_key_padding_mask=~real)
        return self.output(self.dropout(self.norm(states + self.word_norm(words))))


class Seq2Seq(nn.Module):
    """A BiLSTM encoder, whose last states start an LSTM decoder of labels.

    The decoder takes one step for each word, reading the previous label's embedding and the encoder's state
    at that word. So it gives exactly one label for each word. In tagging it follows its own best label.
    """

    def __init__(self, embedding: WordEmbedding, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.embedding = embedding
        self.norm = nn.LayerNorm(width)
        self.encoder = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.labels = nn.Embedding(labels + 1, width // 4)  # Row 0 stands before the first label.
        self.decoder = nn.LSTM(width + width // 4, width, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(2 * width, labels)

    def forward(
        self, inputs: WordInputs, tokens: np.ndarray, real: torch.Tensor, gold: torch.Tensor | None
    ) -> torch.Tensor:
        words = self.dropout(self.norm(self.embedding(inputs, tokens)))
        packed = nn.utils.rnn.pack_padded_sequence(words, real.sum(dim=1).cpu(), True, enforce_sorted=False)
        packed, last = self.encoder(packed)
        read = self.dropout(nn.utils.rnn.pad_packed_sequence(packed, batch_first=True)[0])
        state = tuple(torch.cat([both[0], both[1]], dim=1)[None] for both in last)
        if gold is not None:
            return self._decode(read, nn.functional.pad(gold[:, :-1] + 1, (1, 0)), state)[0]
        previous, scores = torch.zeros(len(read), 1, dtype=torch.long, device=read.device), []
        for word in read.split(1, dim=1):
            score, state = self._decode(word, previous, state)
            previous = score.argmax(dim=2) + 1
            scores.append(score)
        return torch.cat(scores, dim=1)

    def _decode(self, read: torch.Tensor, previous: torch.Tensor, state: tuple) -> tuple[torch.Tensor, tuple]:
        decoded, state = self.decoder(torch.cat([read, self.labels(previous)], dim=2), state)
        return self.output(torch.cat([self.dropout(decoded), read], dim=2)), state
