"""Training and running any of the three networks."""

from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import nn

from corpora_adapters.interface import Progress, quietly
from dialogcs.errors import AnalysisError
from dialogcs.lid.batch import Batch
from dialogcs.lid.trained.labelled import Labelled
from dialogcs.lid.trained.neural.embedding import WordEmbedding, WordInputs
from dialogcs.lid.trained.neural.encoder import Encoder
from dialogcs.lid.trained.neural.networks import WINDOW, CoLiCNN, CoLiTNN, Seq2Seq
from dialogcs.lid.trained.settings import Settings
from dialogcs.lid.trained.spelling import Spellings
from dialogcs.lid.windows import Windows, firsts, spans, windows

_MARGIN = 8
_HELD_OUT = 0.1
_MOST_HELD_OUT = 1000
_TAGGING_WORDS = 2048
_STRETCH = 50_000
_LEAST_STEPS = 20


class NeuralModel:
    """A network, with the encoder (``cnn``) or the vocabulary (``tnn``, ``seq2seq``) that feeds it."""

    def __init__(self, name: str, labels: int, settings: Settings, vocabulary: np.ndarray) -> None:
        self.labels, self.settings, self.vocabulary = labels, settings, vocabulary
        self.device = _device(settings.device)
        self.encoder = Encoder(settings.encoder, self.device) if name == "cnn" else None
        self.facts: dict[str, Any] = {}
        sizes = (settings.width, labels, settings.dropout)
        if self.encoder:
            network: Any = CoLiCNN(self.encoder.width, *sizes)
        else:
            embedding = WordEmbedding(len(vocabulary), settings.width, settings.whole_words)
            network = (CoLiTNN if name == "tnn" else Seq2Seq)(embedding, *sizes)
        self.network = network.to(self.device).eval()

    @classmethod
    def fit(cls, name: str, data: Labelled, settings: Settings, progress: Progress) -> "NeuralModel":
        """Train with cross-entropy, and keep the epoch that is most accurate on held-out sentences."""
        vocabulary = np.unique(Spellings([] if name == "cnn" else data.text.vocabulary).keys(cased=False))
        with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
            torch.manual_seed(settings.seed)
            model = cls(name, len(data.labels), settings, vocabulary)
            model._train(data.text, data.gold, progress)
        return model

    @classmethod
    def restore(
        cls, name: str, labels: int, settings: Settings, facts: dict[str, Any], arrays: dict[str, np.ndarray]
    ) -> "NeuralModel":
        """The model that gave these ``facts`` and ``arrays``."""
        with torch.random.fork_rng(devices=[]):
            model = cls(name, labels, settings, arrays.pop("vocabulary"))
        model.facts = facts
        if model.encoder:
            now, then = model.encoder.probe(), arrays.pop("probe")
            if now.shape != then.shape or np.linalg.norm(now - then) > 0.05 * np.linalg.norm(then):
                raise AnalysisError(
                    f"the encoder {model.encoder.name!r} is not the one that the model was trained with. "
                    "Restore that one, or train again."
                )
        model.network.load_state_dict({key: torch.as_tensor(array) for key, array in arrays.items()})
        return model

    def arrays(self) -> dict[str, np.ndarray]:
        """All that was learnt."""
        weights = {key: value.cpu().numpy() for key, value in self.network.state_dict().items()}
        return weights | {"vocabulary": self.vocabulary} | ({"probe": self.encoder.probe()} if self.encoder else {})

    def probabilities(self, text: Batch) -> np.ndarray:
        """Each token's probability of each label."""
        probabilities = np.zeros((len(text), self.labels), dtype=np.float32)
        # An encoder's vectors are large, so only one stretch of the text has them at a time.
        for stretch in windows(text.lengths, _STRETCH, WINDOW).batches(_STRETCH):
            part = stretch.cut(text)
            found = self._predict(self._inputs(part), windows(part.lengths, WINDOW, _MARGIN), len(part))
            answered = spans(firsts(part.lengths) + stretch.kept_from - stretch.starts, stretch.kept)
            probabilities[spans(stretch.kept_from, stretch.kept)] = found[answered]
        return probabilities

    def _inputs(self, text: Batch, progress: Progress = quietly) -> object:
        return self.encoder.encode(text, progress) if self.encoder else WordInputs(text, self.vocabulary)

    def _predict(self, inputs: object, parts: Windows, size: int) -> np.ndarray:
        probabilities = np.zeros((size, self.labels), dtype=np.float32)
        self.network.eval()
        with torch.no_grad():
            for batch in parts.batches(_TAGGING_WORDS):
                tokens, real, kept = batch.padded()
                scores = self.network(inputs, tokens, torch.as_tensor(real, device=self.device), None)
                probabilities[tokens[kept]] = scores.softmax(dim=2).cpu().numpy()[kept]
        return probabilities

    def _train(self, text: Batch, gold: np.ndarray, progress: Progress) -> None:
        settings, rng = self.settings, np.random.default_rng(self.settings.seed)
        inputs, parts = self._inputs(text, progress), windows(text.lengths, WINDOW, _MARGIN)
        order = rng.permutation(np.flatnonzero(np.add.reduceat(gold >= 0, parts.kept_from)))
        held = min(int(_HELD_OUT * len(order)), _MOST_HELD_OUT)
        # With under ten sentences none can be spared, and the epoch is chosen on those that are learnt.
        training, held_out = parts.take(order[held:]), parts.take(order[: held or None])
        tokens, _, kept = held_out.padded()
        checked = tokens[kept][gold[tokens[kept]] >= 0]
        size = max(1, min(settings.batch_words, int(training.lengths.sum()) // _LEAST_STEPS))
        optimisers = _optimisers(self.network, settings.learning_rate)
        best, best_epoch, best_state = (-1.0, 0.0), 0, {}
        for epoch in range(1, settings.epochs + 1):
            self.network.train()
            batches = list(training.batches(size, rng))
            for batch in progress(batches, f"Epoch {epoch}", len(batches)):
                self._step(inputs, batch, gold, optimisers)
            found = self._predict(inputs, held_out, len(gold))[checked]
            if not np.isfinite(found).all():
                raise AnalysisError("training diverged. Lower `learning_rate=`.")
            accuracy = float(np.mean(found.argmax(axis=1) == gold[checked]))
            score = (accuracy, float(found[np.arange(len(checked)), gold[checked]].mean()))
            if score > best:
                best, best_epoch, best_state = score, epoch, deepcopy(self.network.state_dict())
            elif epoch - best_epoch >= settings.patience:
                break
            else:
                for optimiser in optimisers:
                    optimiser.param_groups[0]["lr"] /= 2
        self.network.load_state_dict(best_state)
        self.facts |= {"epochs_run": epoch, "best_epoch": best_epoch, "device_used": self.device.type}
        self.facts |= {"held_out_accuracy": round(best[0], 4)} if held else {}

    def _step(self, inputs: object, batch: Windows, gold: np.ndarray, optimisers: list[Any]) -> None:
        tokens, real, kept = batch.padded()
        labels = torch.as_tensor(gold[tokens], device=self.device)
        counted = torch.as_tensor(kept, device=self.device) & (labels >= 0)
        scores = self.network(inputs, tokens, torch.as_tensor(real, device=self.device), labels)
        self.network.zero_grad()
        nn.functional.cross_entropy(scores[counted], labels[counted]).backward()
        nn.utils.clip_grad_norm_(optimisers[0].param_groups[0]["params"], 1.0)
        for optimiser in optimisers:
            optimiser.step()


def _optimisers(network: nn.Module, rate: float) -> list[Any]:
    """Adam. Of the large embedding tables, a step touches only the rows that it used."""
    tables = [module.weight for module in network.modules() if getattr(module, "sparse", False)]
    others = [weight for weight in network.parameters() if all(weight is not table for table in tables)]
    return [torch.optim.Adam(others, rate), *([torch.optim.SparseAdam(tables, 4 * rate)] if tables else [])]


def _device(name: str | None) -> torch.device:
    if name is None:
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        return torch.ones(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise AnalysisError(f"the device {name!r} cannot be used here. Try cpu, or cuda for a GPU.") from error
