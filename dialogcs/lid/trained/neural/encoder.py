"""A pretrained encoder, frozen, which gives a vector for each piece of each word."""

from typing import Any, NamedTuple

import numpy as np
import torch

from corpora_adapters.interface import Progress, quietly
from dialogcs.errors import AnalysisError
from dialogcs.lid.batch import Batch
from dialogcs.lid.trained.spelling import clipped
from dialogcs.lid.windows import firsts, spans, windows

_WINDOW = 128
_BATCH_PIECES = 2048
_PROBE = [["Naanu", "today", "office", "hogalla", ",", "señor", "42"]]


class Pieces(NamedTuple):
    """The vectors of a text's word pieces, and for each token its first piece and how many it has."""

    vectors: torch.Tensor
    starts: np.ndarray
    sizes: np.ndarray


class Encoder:
    """A Hugging Face encoder, by name or folder. Only safetensors weights are read, and no code."""

    def __init__(self, name: str, device: torch.device) -> None:
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        self.name = name
        # Loading would list the pretraining heads that are left out, which is as it should be.
        verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            model = AutoModel.from_pretrained(self.name, use_safetensors=True, trust_remote_code=False)
            self.tokeniser = AutoTokenizer.from_pretrained(self.name, trust_remote_code=False)
        except Exception as error:  # The hub, the tokenisers and safetensors each have errors of their own.
            reason = str(error).strip().split("\n")[0].rstrip(".")
            raise AnalysisError(
                f"the encoder {self.name!r} cannot be loaded ({reason}). Give `encoder=` a Hugging Face name, "
                "such as google-bert/bert-base-multilingual-cased, or a folder with safetensors weights."
            ) from error
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()
        if model.config.is_encoder_decoder or None in (self.tokeniser.cls_token_id, self.tokeniser.sep_token_id):
            raise AnalysisError(f"{self.name!r} is not an encoder of the BERT family. Give `encoder=` one that is.")
        self.device, self.dtype = device, torch.bfloat16 if _has_bfloat16(device) else torch.float32
        self.model: Any = model.to(device=device, dtype=self.dtype).eval()
        self.width: int = model.config.hidden_size
        self.window = min(_WINDOW, getattr(model.config, "max_position_embeddings", _WINDOW) - 4)

    def probe(self) -> np.ndarray:
        """The mean vector of a fixed sentence, by which a saved model knows its encoder again."""
        return self.encode(Batch.of(_PROBE)).vectors.float().mean(dim=0).numpy()

    def encode(self, text: Batch, progress: Progress = quietly) -> Pieces:
        """Each piece's vector in its sentence: the mean over the encoder's layers."""
        split = self.tokeniser([f" {clipped(word)}" for word in text.vocabulary], add_special_tokens=False)
        pieces = [ids or [self.tokeniser.unk_token_id or 0] for ids in split["input_ids"]]
        counts = np.array([len(ids) for ids in pieces])
        sizes = counts[text.codes]
        ids = np.concatenate(pieces)[spans(firsts(counts)[text.codes], sizes)]
        before = np.concatenate([[0], np.cumsum(sizes)])
        lengths = before[firsts(text.lengths) + text.lengths] - before[firsts(text.lengths)]
        vectors = torch.empty(len(ids), self.width, dtype=torch.float16)
        batches = list(windows(lengths, self.window, self.window // 8).batches(_BATCH_PIECES))
        for batch in progress(batches, "Encoding", len(batches)):
            places, real, kept = batch.padded()
            inputs = np.pad(np.where(real, ids[places], self.tokeniser.pad_token_id or 0), ((0, 0), (1, 1)))
            inputs[:, 0] = self.tokeniser.cls_token_id
            inputs[np.arange(len(inputs)), batch.lengths + 1] = self.tokeniser.sep_token_id
            attended = np.arange(inputs.shape[1]) < batch.lengths[:, None] + 2
            with torch.no_grad():
                layers = self.model(
                    input_ids=torch.as_tensor(inputs, device=self.device),
                    attention_mask=torch.as_tensor(attended, device=self.device).long(),
                    output_hidden_states=True,
                ).hidden_states
            mean: torch.Tensor = sum(layer[:, 1:-1].float() for layer in layers) / len(layers)
            vectors[torch.as_tensor(places[kept])] = mean.half().cpu()[torch.as_tensor(kept)]
        return Pieces(vectors, before[:-1], sizes)


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies 16-bit numbers itself, which is several times as fast."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
