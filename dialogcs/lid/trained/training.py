"""Training any of the models, loading one, and scoring one on the labels that it was trained on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import PurePath
from typing import Any

import numpy as np

from corpora_adapters import InputError, Transcripts
from corpora_adapters.interface import PathLike, Progress, quietly
from dialogcs.errors import AnalysisError
from dialogcs.lid.evaluation import Evaluation, evaluate
from dialogcs.lid.tagger import Tagger, warn
from dialogcs.lid.tagging import automatic, batch_of
from dialogcs.lid.trained.crf.model import CrfModel
from dialogcs.lid.trained.folder import damaged, read_folder
from dialogcs.lid.trained.labelled import Labelled, checked_meanings, checksums, label_key, own_labels, read_meanings
from dialogcs.lid.trained.settings import model_name, settings_for
from dialogcs.lid.trained.tagger import TrainedTagger, as_read


def model_class(model: str) -> Any:
    """The class behind a model's name. Without the ``neural`` extra, a neural one says how to install it."""
    if model == "crf":
        return CrfModel
    needed = ("torch", "transformers") if model == "cnn" else ("torch",)
    if missing := [name for name in needed if find_spec(name) is None]:
        raise AnalysisError(
            f"the {model} model needs {' and '.join(missing)}. Install the neural extra: in the dialogcs folder, "
            'run pip install ".[neural]" or uv sync --extra neural. The default model, crf, needs neither.'
        )
    from dialogcs.lid.trained.neural.model import NeuralModel

    return NeuralModel


def train_on_transcripts(
    transcripts: Transcripts,
    model: str = "crf",
    *,
    trust_automatic: bool = False,
    meanings: Mapping[str, str] | None = None,
    note: str = "",
    progress: Progress = quietly,
    **options: Any,
) -> TrainedTagger:
    """As ``Tagger.train``, on the tags that people gave in any source. Untagged words are context only.

    Args:
        transcripts: Tagged transcripts.
        trust_automatic: Learn also from a tagger's tags, which someone has checked. Otherwise they are context only.
        model, meanings, note, progress, options: As for ``Tagger.train``.

    Returns:
        The tagger.

    Example:
        >>> import pandas as pd
        >>> from corpora_adapters import read
        >>> words = pd.DataFrame({"speaker": "A", "word": ["dw", "i", "busy"], "language": ["cym", "cym", "eng"]})
        >>> train_on_transcripts(read(words), word_lists=[])
        <TrainedTagger: crf; cym, eng>
    """
    guessed, tokens = automatic(transcripts), transcripts.tokens
    if guessed.any() and trust_automatic:
        # A tagger leaves ``tag`` as the source had it, so the label is the language or kind.
        tokens = tokens.assign(tag=tokens["tag"].mask(guessed), automatic=False)
        transcripts = replace(transcripts, tokens=tokens)
    elif guessed.any():
        message = (
            f"{guessed.sum():,} words have their tags from a tagger, and are not learnt from. If you have checked "
            "them, give `trust_automatic=True`."
        )
        if tokens["language"][~guessed].nunique() < 2:
            raise AnalysisError(message)
        warn(message)
    labels = own_labels(transcripts, meanings or {})
    meanings = read_meanings(transcripts, labels) | dict(meanings or {})
    sources = [PurePath(str(source)).name for source in transcripts.conversations["source"].unique()]
    data = Labelled.flat(batch_of(transcripts), labels, meanings)
    about = {"note": note, "sources": sources, "conversation_checksums": checksums(transcripts).tolist()}
    return fit(data, model, about, progress, options)


def fit(
    data: Labelled, model: str, about: dict[str, Any], progress: Progress, options: dict[str, Any]
) -> TrainedTagger:
    """A tagger of this ``model``. ``about`` joins its note of the training data."""
    model = model_name(model)
    settings = settings_for(model, options)
    read = data._replace(text=as_read(data.text, settings))
    fitted = model_class(model).fit(model, read, settings, progress)
    return TrainedTagger(model, data.labels, settings, about | data.note(), fitted, data.meanings)


def load(path: PathLike, **options: Any) -> TrainedTagger:
    """The tagger saved in a folder. A neural one takes ``device``, and ``cnn`` a new place for its ``encoder``."""
    if unknown := set(options) - {"device", "encoder"}:
        raise AnalysisError(f"a saved model takes only `device=` and `encoder=`, not `{min(unknown)}=`.")
    card, arrays = read_folder(path)
    try:
        model, labels = model_name(card["model"]), tuple(map(str, card["labels"]))
        settings = settings_for(model, card["settings"] | options)
        fitted = model_class(model).restore(model, len(labels), settings, card["fitted"], arrays)
        tagger = TrainedTagger(model, labels, settings, card["training"], fitted, checked_meanings(card["meanings"]))
        sound = tagger.probabilities([["a", "b"]])
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise damaged(path, "its parts do not fit together") from error
    if sound.shape != (2, len(labels)) or not np.isfinite(sound).all():
        raise damaged(path, "its weights do not fit its labels")
    return tagger


def evaluate_own_labels(tagger: Tagger, transcripts: Transcripts, only: Sequence[str] | None = None) -> Evaluation:
    """Score a tagger on the source's own tags, such as ``lang1`` or ``Location``, whatever they mean.

    Args:
        tagger: A tagger whose labels are spelt as the source's tags.
        transcripts: Tagged transcripts. Untagged tokens are not scored.
        only: Keep the tokens with these gold labels.

    Returns:
        The scores.

    Example:
        >>> import pandas as pd
        >>> from corpora_adapters import read
        >>> words = read(pd.DataFrame({"speaker": "A", "word": ["dw", "busy"], "language": ["CY", "EN"]}))
        >>> evaluate_own_labels(train_on_transcripts(words, word_lists=[]), words).scores.index.tolist()
        ['CY', 'EN']
    """
    spelling = {label_key(label, tagger.meanings): label for label in reversed(tagger.labels)}

    def respelt(labels: Iterable[str]) -> list[str]:
        usual = {label: spelling.get(label_key(label, tagger.meanings), label) for label in set(labels)}
        return [usual[label] for label in labels]

    gold = own_labels(transcripts, tagger.meanings)
    unscored = [label for label in set(gold) if getattr(tagger.meaning(label), "kind", "") == "untagged"]
    scored = ~np.isin(gold, unscored)
    predicted = np.array(respelt(tagger.labels), dtype=object)[tagger.predict(batch_of(transcripts)).label]
    return evaluate(respelt(gold[scored]), predicted[scored], None if only is None else respelt(only))
