"""A world, played out as marks without words. Arrays have a row for each turn, and a column for each conversation."""

import numpy as np
import pandas as pd

from dialogcs.simulate.worlds import World
from dialogcs.turns.features import MIN_WORDS

_DRIFT_CORRELATION = 0.995
_MOOD_CHANGE = 0.04
_STORY = 24  # Turns, of which the narrator has half.


def simulate_marks(world: World, seed: int) -> pd.DataFrame:
    """The turn table that ``simulate_turns`` describes, for a world whose terms need no words."""
    rng, shape = np.random.default_rng(seed), (world.turns, world.conversations)
    people, place = _people(world, rng), _places(world, rng)
    speaker = np.take_along_axis(people, place, axis=0)
    rates = rng.normal(world.base, world.speaker_sd, world.characters or people.max() + 1)
    # A turn is marked when its logit exceeds logistic noise.
    margin = rates[speaker] + rng.normal(0, world.conversation_sd, shape[1]) - rng.logistic(size=shape)
    margin += _private_terms(world, rng, place) + _shared_terms(world, rng)

    effect = np.full(people.shape, float(world.effect))
    if world.effect_sd:
        effect += rng.normal(0, world.effect_sd, shape[1])[np.arange(shape[1]) // world.recordings]
    if world.one_sided:
        effect[0] = 0
    columns = {"follows": np.take_along_axis(effect, place, axis=0) != 0}
    if world.short or world.narrating or world.wordy:
        female = rng.random(len(rates)) < 0.5
        words, short = _lengths(world, rng, place, female[speaker])
        margin += 0.7 * np.log(words.clip(1) / 10)
        marked, full = _play(world, margin, place, effect, (words >= MIN_WORDS) * (rng.random(shape) - short))
        columns |= {"words": np.where(full | (words < MIN_WORDS), words, 0), "eligible": full}
        if world.listening:
            columns["sex"] = np.array(["male", "female"], dtype=object)[female.astype(int)][speaker]
    else:
        marked = _play(world, margin, place, effect, np.ones(shape))[0] if world.sticky or effect.any() else margin > 0
    names = {"conversation": np.broadcast_to(_names("c", shape[1]), shape), "speaker": _names("s", len(rates))[speaker]}
    return pd.DataFrame({name: values.T.ravel() for name, values in (names | {"marked": marked} | columns).items()})


def _people(world: World, rng: np.random.Generator) -> np.ndarray:
    """Who has each place in each conversation."""
    size = world.conversations
    if world.characters is not None:
        first = rng.integers(world.characters, size=size)
        return np.array([first, (first + rng.integers(1, world.characters, size=size)) % world.characters])
    people = world.party * (np.arange(size) // world.recordings) + np.arange(world.party)[:, None]
    if world.interviewer:
        people[0] = 0
    return people


def _places(world: World, rng: np.random.Generator) -> np.ndarray:
    """Which place has each turn."""
    steps = np.ones((world.turns, world.conversations), dtype=int)
    if world.party > 2:
        steps = rng.integers(1, world.party, steps.shape)
    return (steps.cumsum(axis=0) - steps[0]) % world.party


def _private_terms(world: World, rng: np.random.Generator, place: np.ndarray) -> np.ndarray:
    terms = np.zeros(place.shape)
    terms[0] = world.greeting
    if world.mood:
        for own_place in range(world.party):
            own = place == own_place
            at_first = rng.integers(2, size=world.conversations)
            changes = rng.random((own.sum(axis=0).max(), world.conversations)) < _MOOD_CHANGE
            in_the_mood = (at_first + changes.cumsum(axis=0)) % 2
            terms[own] += world.mood * np.take_along_axis(in_the_mood, own.cumsum(axis=0) - 1, axis=0)[own]
    return terms


def _shared_terms(world: World, rng: np.random.Generator) -> np.ndarray:
    shape, turn = (world.turns, world.conversations), np.arange(world.turns)[:, None]
    terms = np.zeros(shape) + world.warm_up * turn / (world.turns - 1)
    if world.drift:
        terms += world.drift * _autoregressive(rng, shape, _DRIFT_CORRELATION)
    if world.topic:
        terms += world.topic * (_spells(rng, shape, world.topic_length) < 0.25)
    if world.arrival:
        terms += world.arrival * (turn >= rng.integers(world.turns, size=world.conversations))
    if world.script:
        terms += rng.normal(0, world.script, world.turns)[turn // 2]
    return terms


def _lengths(
    world: World, rng: np.random.Generator, place: np.ndarray, female: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How many words each turn has if it is a full one, and the chance that it is only a backchannel."""
    words = MIN_WORDS + rng.geometric(1 / 6, place.shape) - 1
    short = world.short + np.where(female, world.listening, -world.listening)
    if world.wordy:
        words = np.round(9 * np.exp(world.wordy * _autoregressive(rng, place.shape, 0.6))).astype(int)
    if world.narrating:
        has_the_floor = place == (_spells(rng, place.shape, _STORY) * world.party).astype(int)
        words, short = np.where(has_the_floor, 3 * words, words), np.where(has_the_floor, 0.05, 0.75)
    return words, short


def _play(
    world: World, margin: np.ndarray, place: np.ndarray, effect: np.ndarray, fullness: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each turn is marked, and whether it is full, as it is where ``fullness`` is above 0."""
    marked, full = np.zeros((2, *margin.shape), dtype=bool)
    pull, own_last = np.zeros((2, *effect.shape))
    prompt, every = np.zeros(world.conversations, dtype=bool), np.arange(world.conversations)
    for turn, places in enumerate(place):
        speaker = (places, every)
        pull[speaker] = world.decay * pull[speaker] + prompt
        full[turn] = fullness[turn] + world.fuller * prompt > 0
        logit = margin[turn] + world.sticky * own_last[speaker] + effect[speaker] * pull[speaker]
        prompt = marked[turn] = full[turn] & (logit > 0)
        own_last[speaker] = np.where(full[turn], prompt, own_last[speaker])
    return marked, full


def _spells(rng: np.random.Generator, shape: tuple[int, int], length: float) -> np.ndarray:
    """A random number from 0 to 1 that stays the same for ``length`` turns on average."""
    spell = (rng.random(shape) < 1 / length).cumsum(axis=0)
    return np.take_along_axis(rng.random((shape[0] + 1, shape[1])), spell, axis=0)


def _autoregressive(rng: np.random.Generator, shape: tuple[int, int], correlation: float) -> np.ndarray:
    values = rng.normal(size=shape)
    values[1:] *= np.sqrt(1 - correlation**2)
    for turn in range(1, len(values)):
        values[turn] += correlation * values[turn - 1]
    return values


def _names(prefix: str, count: int) -> np.ndarray:
    return np.array([f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)], dtype=object)
