"""Each word's language in its context, by a hidden Markov model that adapts to the text in hand."""

from typing import NamedTuple

import numpy as np

from dialogcs.lid.chain import Chains
from dialogcs.lid.tune import P
from dialogcs.lid.varieties import Evidence

__all__ = ["Words", "in_context"]


class Words(NamedTuple):
    form: np.ndarray
    first: np.ndarray
    gap: np.ndarray
    voice: np.ndarray
    allowed: np.ndarray | None


def _model(k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    own = np.arange(k)
    matrix = np.concatenate([own, np.repeat(own, k)])
    spoken = np.concatenate([own, np.tile(own, k)])
    pure = np.arange(len(matrix)) < k
    inserted = matrix != spoken
    opening = np.where(pure, P["mono"], (1 - P["mono"]) * np.where(inserted, 0.1 / (k - 1), 0.9)) / k
    same = matrix[:, None] == matrix
    moves = np.where(
        inserted[:, None],
        np.where(same, np.where(inserted, (1 - P["back"]) * np.where(spoken[:, None] == spoken, 1, 0.02), P["back"]), 0.01 * ~inserted),
        np.where(same, np.where(inserted, P["embed"] / (k - 1), 1), P["switch"] / (k - 1) * ~inserted),
    )
    moves = np.where(pure[:, None] | pure, np.eye(len(pure)), moves)
    moves /= moves.sum(axis=1, keepdims=True)
    moves = np.array([(1 - fresh) * moves + fresh * opening for fresh in (1e-5, P.get("f1", 0.15), P.get("f2", 0.4), P.get("f3",.6))])
    return spoken, inserted, opening, moves


def in_context(words: Words, evidence: Evidence) -> np.ndarray:
    k, forms = evidence.listed.shape
    spoken, inserted, opening0, moves0 = _model(k)
    to_variety = (spoken == np.arange(k)[:, None]).astype(np.float32)
    chains = Chains(words.first, words.gap)
    form = words.form[chains.order]
    voice = words.voice[chains.order[: chains.widths[0]]]
    scores = evidence.log_probability()
    opening, moves = opening0[:, None].astype(np.float32), moves0
    function = evidence.listed / (evidence.listed + P["fn"])
    insertable = np.ones((len(spoken), forms), dtype=np.float32)
    insertable[inserted] = (P.get("ins",1.5) * (1 - function) + P["fn_w"] * function)[spoken[inserted]]
    insertable = insertable[:, form]
    likelihood = np.exp(np.maximum(scores - scores.max(axis=0), -P["clip"])).astype(np.float32)[:, form]
    for round in range(int(P["rounds"]) + 1):
        if words.allowed is not None:
            likelihood = np.where(words.allowed.any(axis=0), words.allowed, likelihood[:, chains.place])[:, chains.order].astype(np.float32) + 1e-7
        states, counts = chains.smooth(likelihood[spoken] * insertable, opening, moves)
        share = to_variety @ states
        if round == P["rounds"]:
            break
        moves = counts + P["prior"] * moves0
        moves /= moves.sum(axis=2, keepdims=True)
        firsts = states[:, : len(voice)]
        overall = (firsts.sum(axis=1) + 10 * opening0) / (len(voice) + 10)
        by_voice = np.array([np.bincount(voice, row) for row in firsts]) + P["voice"] * overall[:, None]
        opening = (by_voice / by_voice.sum(axis=0))[:, voice].astype(np.float32)
        seen = np.array([np.bincount(words.form, row[chains.place], forms) for row in share])
        if round == 0 and P["letters"]:
            scores = evidence.log_probability(P["letters"] * seen / seen.sum(axis=0))
        top = scores.max(axis=0)
        prior = P["alpha"] * np.exp(scores - top + np.maximum(top, -40))
        likelihood = (np.maximum(seen[:, form] - P["own"] * share, 0) + prior[:, form]) / (seen.sum(axis=1) + P["alpha"])[:, None]
        likelihood = np.maximum(likelihood / likelihood.max(axis=0), np.exp(-P["clip"])).astype(np.float32)
    return share[:, chains.place]
