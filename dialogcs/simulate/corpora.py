"""Invented corpora, as turns or as transcripts."""

from typing import Any

import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.simulate.marks import simulate_marks
from dialogcs.simulate.speech import speak
from dialogcs.simulate.worlds import World, world_named
from dialogcs.turns.features import MIN_WORDS, code_choice
from dialogcs.turns.segmentation import make_turns


def simulate_turns(world: str | World = "independent", *, seed: int = 0, **changes: Any) -> pd.DataFrame:
    """Invented turns, in which the truth is known.

    Args:
        world: A ``World``, or the name of one of ``WORLDS``.
        seed: The same seed gives the same turns.
        changes: Attributes of the world to replace.

    Returns:
        ``conversation``, ``speaker``, ``marked``, and whether the speaker truly ``follows``. Where words are repeated
        or given to the wrong speaker, the turns are those of ``simulate_transcripts``, with their text.

    Example:
        >>> simulate_turns("sticky", effect=0.3, conversations=1).shape
        (400, 4)
    """
    world = world_named(world, **changes)
    marks = simulate_marks(world, seed)
    if not (world.repeating or world.misassigned):
        return marks
    spoken = speak(marks, seed=seed, repeating=world.repeating, misassigned=world.misassigned)
    return code_choice(make_turns(spoken), "spa", min_words=MIN_WORDS).assign(follows=marks["follows"])


def simulate_transcripts(world: str | World = "independent", *, seed: int = 0, **changes: Any) -> Transcripts:
    """The turns of ``simulate_turns``, put into invented sentences.

    Args:
        world, seed, changes: As in ``simulate_turns``.

    Returns:
        Tagged and timed transcripts, in English, in which the marked turns have Spanish.

    Example:
        >>> len(simulate_transcripts(conversations=3, turns=10).speakers)
        6
    """
    world = world_named(world, **changes)
    return speak(simulate_marks(world, seed), seed=seed, repeating=world.repeating, misassigned=world.misassigned)
