"""The models' names and their options."""

from dataclasses import dataclass, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from corpora_adapters.interface import language_code
from dialogcs.errors import AnalysisError

MURIL = "google/muril-base-cased"

_NEURAL = ("seed", "spell_numbers", "epochs", "patience", "learning_rate", "batch_words", "width", "dropout")
# Each model, and the options that it takes.
MODELS = {
    "crf": ("seed", "spell_numbers", "word_lists"),
    "cnn": (*_NEURAL, "device", "encoder"),
    "tnn": (*_NEURAL, "device", "whole_words"),
    "seq2seq": (*_NEURAL, "device", "whole_words"),
}
_OTHER_NAMES = {"default": "crf", "coli_cnn": "cnn", "coli_tnn": "tnn", "bilstm": "seq2seq"}
_WHOLE_NUMBERS = {"seed": 0, "epochs": 1, "patience": 1, "batch_words": 1, "width": 4}


@dataclass(frozen=True)
class Settings:
    """The options of ``Tagger.train``.

    Attributes:
        seed: The same seed and data give the same model on the same machine.
        spell_numbers: Read ``100`` as ``one hundred``, in training and in tagging.
        word_lists: The languages whose word lists the default model consults. ``None`` chooses them from
            the training words, and an empty list uses none.
        epochs: The most passes over the training data.
        patience: Stop after this many passes that do not improve on the held-out sentences.
        learning_rate: Adam's step size.
        batch_words: The words in one training step.
        width: The size of the embeddings and hidden layers; a multiple of 4.
        dropout: The share of units switched off in training.
        device: A torch device. ``None`` takes a GPU if there is one.
        encoder: The Hugging Face name, or the folder, of CoLi_CNN's pretrained encoder.
        whole_words: Embed whole words only, as the paper does, and not their character n-grams too.
    """

    seed: int = 0
    spell_numbers: bool = False
    word_lists: list[str] | None = None
    epochs: int = 30
    patience: int = 3
    learning_rate: float = 0.002
    batch_words: int = 512
    width: int = 128
    dropout: float = 0.2
    device: str | None = None
    encoder: str = MURIL
    whole_words: bool = False

    def __post_init__(self) -> None:
        for name, least in _WHOLE_NUMBERS.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or not least <= int(value) < 2**63:
                raise AnalysisError(f"`{name}=` must be a whole number of at least {least}, not {value!r}.")
        if self.width % 4 or self.width > 4096:
            raise AnalysisError(f"`width=` must be a multiple of 4, up to 4096, not {self.width}.")
        if not isinstance(self.learning_rate, Real) or not 0 < self.learning_rate < 1:
            raise AnalysisError(f"`learning_rate=` must be between 0 and 1, not {self.learning_rate!r}.")
        if not isinstance(self.dropout, Real) or not 0 <= self.dropout < 1:
            raise AnalysisError(f"`dropout=` must be at least 0 and below 1, not {self.dropout!r}.")


def model_name(model: str) -> str:
    """A model's own name, from any of its spellings: ``CoLi_CNN`` gives ``cnn``."""
    name = str(model).strip().lower().replace("-", "_")
    name = _OTHER_NAMES.get(name, name)
    if name not in MODELS:
        raise AnalysisError(f"there is no model {model!r}. Choose from {', '.join(MODELS)}.")
    return name


def settings_for(model: str, options: dict[str, Any]) -> Settings:
    """The settings of a model. An option that it would ignore is an error."""
    for name in options:
        if name not in MODELS[model]:
            known = name in [field.name for field in fields(Settings)]
            fault = f"`{name}=` is not an option of the {model} model" if known else f"there is no option {name!r}"
            raise AnalysisError(f"{fault}. The {model} model takes {', '.join(MODELS[model])}.")
    plain = {name: value.item() if isinstance(value, np.generic) else value for name, value in options.items()}
    if plain.get("word_lists") is not None:
        names = plain["word_lists"].split(",") if isinstance(plain["word_lists"], str) else plain["word_lists"]
        plain["word_lists"] = list(dict.fromkeys(map(language_code, names)))
    if "encoder" in plain:
        folder = Path(plain["encoder"]).expanduser()
        plain["encoder"] = str(folder.resolve() if folder.is_dir() else plain["encoder"])
    return Settings(**plain)
