"""Bullock and colleagues' logistic model: when do the three methods agree on a matrix language?"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.errors import AnalysisError
from dialogcs.mixing.matrix import NEEDS_POS, PREDICTORS, matrix_languages
from dialogcs.stats.across import across_people
from dialogcs.stats.independence import Independence
from dialogcs.stats.inference import estimate
from dialogcs.stats.solver import NotEstimable

FEWEST_OF_EACH = 10
FEWEST_CONVERSATIONS = 10
BLOCKS = 20
_SCORES = ["f1", "macro_f1", "accuracy"]
_NO_FIT = (
    "the model has no finite fit: the indices do not vary enough, or they tell agreement from disagreement perfectly. "
    "It needs more mixed sentences, and more varied ones."
)

Sentences: TypeAlias = Transcripts | pd.DataFrame


@dataclass(frozen=True)
class AgreementModel:
    """The fitted model.

    Attributes:
        effects: By ``term``: ``coefficient``, ``se``, ``odds_ratio`` for a rise of 1 with ``ci_low`` and
            ``ci_high`` (95%), two-sided ``p``, and for the three indices ``odds_ratio_per_sd``.
        scores: ``f1`` of predicting agreement, ``macro_f1`` and ``accuracy``, ``in sample``,
            ``cross-validated``, and for the guess ``always agree``, which a model has to beat.
        sentences: How many sentences were used.
        clusters: How many conversations or blocks the errors and the folds rest on.
        reference: The corpus that the others are compared with.
        fit: The statsmodels result, whose own errors take sentences as independent.
    """

    effects: pd.DataFrame
    scores: pd.DataFrame
    sentences: int
    clusters: int
    reference: str
    fit: Any


def usable_sentences(source: Sentences, name: str = "the corpus") -> pd.DataFrame:
    """The mixed sentences that the model can use. Raises ``AnalysisError`` if they are too few."""
    table = matrix_languages(source) if isinstance(source, Transcripts) else source
    if len(table) and table["agree"].isna().all():
        raise AnalysisError(f"{name} has no parts of speech: {NEEDS_POS}")
    table = table.dropna(subset=["agree", *PREDICTORS])
    agreeing = int(table["agree"].sum())
    if min(agreeing, len(table) - agreeing) < FEWEST_OF_EACH:
        raise AnalysisError(
            f"in {name} the three methods agree in {agreeing} of {len(table)} mixed sentences. The model needs "
            f"at least {FEWEST_OF_EACH} in which they agree and {FEWEST_OF_EACH} in which they do not."
        )
    return table


def _clusters(table: pd.DataFrame) -> np.ndarray:
    """Conversations, or where there are few, blocks of successive sentences."""
    conversation, names = pd.factorize(table["conversation"])
    return conversation if len(names) >= FEWEST_CONVERSATIONS else np.arange(len(table)) * BLOCKS // len(table)


def _design(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    design = pd.concat([table[PREDICTORS] for table in tables.values()], ignore_index=True).astype(float)
    design.insert(0, "intercept", 1.0)
    corpus = np.repeat(np.arange(len(tables)), [len(table) for table in tables.values()])
    others = {f"corpus[{name}]": corpus == number for number, name in enumerate(tables) if number}
    interactions = {f"{term}:i_index": own * design["i_index"] for term, own in others.items()}
    return design.assign(**others, **interactions).astype(float)


def _logit(agree: np.ndarray, design: np.ndarray, start: np.ndarray | None = None) -> Any:
    """The fit, or ``None`` if it has no finite solution."""
    from statsmodels.discrete.discrete_model import Logit

    if np.linalg.matrix_rank(design.T @ design) < design.shape[1]:
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = Logit(agree, design, check_rank=False).fit(start, disp=False)
        except np.linalg.LinAlgError:
            return None
    return fit if fit.mle_retvals["converged"] else None


def _effects(agree: np.ndarray, design: pd.DataFrame, cluster: np.ndarray) -> pd.DataFrame:
    terms = across_people(agree, {name: design[name].to_numpy() for name in design.columns[1:]}, logistic=True)
    who = Independence.of(cluster, cluster)
    found = pd.DataFrame([estimate(term, who) for term in terms.values()], design.columns.rename("term"))
    spread = design.std().where(design.columns.isin(PREDICTORS))
    logs = found[["estimate", "ci_low", "ci_high"]].assign(odds_ratio_per_sd=found["estimate"] * spread)
    with np.errstate(over="ignore"):
        effects = np.exp(logs).rename(columns={"estimate": "odds_ratio"})
    effects.insert(3, "p", found["p"])
    return found[["estimate", "se"]].rename(columns={"estimate": "coefficient"}).join(effects)


def _held_out(fit: Any, fold: np.ndarray) -> np.ndarray | None:
    """Each sentence's prediction by a model fitted without its fold; ``None`` if some fold has no fit."""
    agree, design = fit.model.endog, fit.model.exog
    predicted = np.zeros(len(agree), dtype=bool)
    for number in np.unique(fold):
        test = fold == number
        trained = _logit(agree[~test], design[~test], fit.params)
        if trained is None:
            return None
        predicted[test] = design[test] @ trained.params > 0
    return predicted


def _score(agree: np.ndarray, predicted: np.ndarray | None) -> list[float]:
    from sklearn.metrics import f1_score

    if predicted is None:
        return [np.nan] * 3
    return [f1_score(agree, predicted), f1_score(agree, predicted, average="macro"), np.mean(agree == predicted)]


def fit_agreement(corpora: Sentences | Mapping[str, Sentences], *, folds: int = 10, seed: int = 0) -> AgreementModel:
    """Fit ``agree ~ m_index + i_index + burstiness + corpus + corpus:i_index`` to the mixed sentences.

    Sentences of one conversation are not independent, so the errors are a jackknife over conversations, and the folds
    hold whole conversations. A corpus with fewer than ten is cut into 20 blocks of successive sentences instead.

    Args:
        corpora: Transcripts or the rows of ``matrix_languages``, or several by name. The first is the
            reference. With one corpus the model has no corpus terms.
        folds: The number of folds of the cross-validation.
        seed: Seeds the assignment to folds.

    Returns:
        The model, with its ``effects`` and ``scores``.

    Raises:
        AnalysisError: Without parts of speech, with too few sentences, or if the model has no finite fit.

    Example:
        >>> rng = np.random.default_rng(0)
        >>> invented = pd.DataFrame(rng.random((500, 3)), columns=["m_index", "i_index", "burstiness"])
        >>> invented = invented.assign(conversation=np.arange(500) // 25, agree=rng.random(500) > invented["m_index"])
        >>> fit_agreement(invented).effects.query("p < 0.001").index.tolist()
        ['intercept', 'm_index']
    """
    sources = corpora if isinstance(corpora, Mapping) else {"the corpus": corpora}
    if folds < 2 or not sources:
        raise AnalysisError("the model needs at least one corpus, and `folds=` of 2 or more.")
    tables = {name: usable_sentences(source, name) for name, source in sources.items()}
    design = _design(tables)
    agree = np.concatenate([table["agree"].to_numpy(dtype=bool) for table in tables.values()])
    fit = _logit(agree.astype(float), design.to_numpy())
    if fit is None:
        raise AnalysisError(_NO_FIT)
    cluster, fold, rng = np.zeros(0, dtype=int), np.zeros(0, dtype=int), np.random.default_rng(seed)
    for own in map(_clusters, tables.values()):  # Each corpus is dealt evenly into the folds.
        cluster = np.append(cluster, own + len(fold))
        fold = np.append(fold, (len(fold) + rng.permutation(own.max() + 1)) % folds)
    predictions = {
        "in sample": design.to_numpy() @ fit.params > 0,
        "cross-validated": _held_out(fit, fold[cluster]),
        "always agree": np.ones(len(agree), dtype=bool),
    }
    scores = pd.DataFrame({name: _score(agree, predicted) for name, predicted in predictions.items()}, _SCORES)
    try:
        effects = _effects(agree, design, cluster)
    except NotEstimable:
        raise AnalysisError(_NO_FIT) from None
    return AgreementModel(effects, scores.T.rename_axis("prediction"), len(agree), len(fold), next(iter(tables)), fit)
