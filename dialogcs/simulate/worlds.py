"""Worlds in which two speakers alternate, and a turn is marked with probability logistic(base + terms)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError

__all__ = ["WORLDS", "World", "simulate_turns"]

_DRIFT_CORRELATION = 0.995
_MOOD_CHANGE = 0.04


@dataclass(frozen=True)
class World:
    """The size of a simulated corpus and its terms, all on the logit scale. Nobody accommodates unless ``effect``.

    Attributes:
        conversations, turns: How many conversations, and how many turns each has.
        characters: The size of a cast from which each conversation draws two. By default each has its own pair.
        base, speaker_sd, conversation_sd: The mean, and the standard deviations of speakers and conversations.
        sticky: Added after the speaker's own marked turn.
        greeting: Added on a conversation's first turn.
        mood: Added during spells of a speaker's own, which last about 25 of their turns, as do the pauses between.
        drift: The standard deviation of a slow AR(1) process that both speakers share.
        effect: Added after the partner's marked turn: planted accommodation.
        decay: The share of that effect which is left one of the speaker's own turns later.
        one_sided: Whether only the speaker of each conversation's second turn follows.
    """

    conversations: int = 40
    turns: int = 400
    characters: int | None = None
    base: float = -2.0
    speaker_sd: float = 0.7
    conversation_sd: float = 0.0
    sticky: float = 0.0
    greeting: float = 0.0
    mood: float = 0.0
    drift: float = 0.0
    effect: float = 0.0
    decay: float = 0.0
    one_sided: bool = False

    def __post_init__(self) -> None:
        if self.conversations < 1 or self.turns < 2 or (self.characters is not None and self.characters < 2):
            raise AnalysisError("a world needs at least one conversation, two turns and two speakers.")


_SCENES = World(conversations=600, turns=10, characters=30, base=-1.5, speaker_sd=0.5)
WORLDS = {
    "independent": World(),
    "like-with-like": World(speaker_sd=0.3, conversation_sd=1),
    "sticky": World(sticky=2),
    "short-scenes": _SCENES,
    "varied-scenes": replace(_SCENES, conversation_sd=1),
    "greeting-scenes": replace(_SCENES, greeting=1),
    "sticky-scenes": replace(_SCENES, sticky=2),
    "moods": World(mood=3),
    "drift": World(drift=1),
}


def simulate_turns(world: str | World = "independent", *, seed: int = 0, **changes: Any) -> pd.DataFrame:
    """A turn table: ``conversation``, ``speaker``, ``marked``, and whether the speaker truly ``follows``.

    ``changes`` replace attributes of the world: ``simulate_turns("sticky", effect=0.3, conversations=1)``.
    """
    if isinstance(world, str) and world not in WORLDS:
        raise AnalysisError(f"unknown world {world!r}. The worlds are {', '.join(WORLDS)}.")
    world = replace(WORLDS[world] if isinstance(world, str) else world, **changes)
    rng, size = np.random.default_rng(seed), world.conversations
    if world.characters is None:
        pair = np.arange(2 * size).reshape(size, 2).T
    else:
        first = rng.integers(world.characters, size=size)
        pair = np.array([first, (first + rng.integers(1, world.characters, size=size)) % world.characters])
    side = np.arange(world.turns) % 2
    rates = rng.normal(world.base, world.speaker_sd, world.characters or 2 * size)
    # A turn is marked when its logit exceeds logistic noise.
    margin = rates[pair][side] + rng.normal(0, world.conversation_sd, size) - rng.logistic(size=(world.turns, size))
    margin[0] += world.greeting
    if world.mood:
        for own in (margin[::2], margin[1::2]):
            own += world.mood * (
                (rng.integers(2, size=size) + (rng.random(own.shape) < _MOOD_CHANGE).cumsum(axis=0)) % 2
            )
    if world.drift:
        margin += world.drift * _drift(rng, world.turns, size)
    effect = np.array([0 if world.one_sided else world.effect, world.effect])
    marked = _play(margin, world, effect) if world.sticky or world.effect else margin > 0
    return pd.DataFrame(
        {
            "conversation": np.repeat(_names("c", size), world.turns),
            "speaker": _names("s", len(rates))[pair[side].T.ravel()],
            "marked": marked.T.ravel(),
            "follows": np.tile(effect[side] != 0, size),
        }
    )


def _play(margin: np.ndarray, world: World, effect: np.ndarray) -> np.ndarray:
    marked = np.zeros((len(margin) + 2, margin.shape[1]), dtype=bool)
    pull = np.zeros((2, margin.shape[1]))
    for turn, own in enumerate(margin):
        side = turn % 2
        pull[side] = world.decay * pull[side] + marked[turn + 1]
        marked[turn + 2] = own + world.sticky * marked[turn] + effect[side] * pull[side] > 0
    return marked[2:]


def _drift(rng: np.random.Generator, turns: int, size: int) -> np.ndarray:
    drift = rng.normal(size=(turns, size))
    drift[1:] *= np.sqrt(1 - _DRIFT_CORRELATION**2)
    for turn in range(1, turns):
        drift[turn] += _DRIFT_CORRELATION * drift[turn - 1]
    return drift


def _names(prefix: str, count: int) -> np.ndarray:
    return np.array([f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)], dtype=object)
