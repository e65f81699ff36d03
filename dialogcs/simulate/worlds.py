"""Worlds in which a turn is marked with probability logistic(base + terms)."""

from dataclasses import dataclass, replace
from typing import Any

from dialogcs.errors import AnalysisError


@dataclass(frozen=True)
class World:
    """The size of a simulated corpus and its terms, on the logit scale. Nobody accommodates unless ``effect``.

    Attributes:
        conversations, turns: How many conversations, and how many turns each has.
        characters: The size of a cast from which each conversation draws two. By default each has its own people.
        party: How many people a conversation has. Two alternate; of more, any other may speak next.
        recordings: How many conversations the same people have.
        interviewer: Whether the first speaker of every conversation is one person.
        base, speaker_sd, conversation_sd: The mean, and the standard deviations of speakers and conversations.
        sticky: Added after the speaker's own marked full turn.
        greeting: Added on a conversation's first turn.
        mood: Added during spells of a speaker's own, which last about 25 of their turns, as do the pauses between.
        drift: The standard deviation of a slow AR(1) process that all speakers share.
        topic, topic_length: Added in a quarter of the shared spells, which last this many turns on average.
        warm_up: How much everyone's log odds rise from the first turn to the last.
        arrival: Added from a random turn on, as when someone joins who prefers the other language.
        script: The standard deviation of each question's term, which is the same in every conversation.
        short: The share of turns that are only "mmhm". The table then has ``words`` and ``eligible``.
        fuller: How much less that share is after a marked prompt.
        listening: How much more it is for women, and less for men. The table then has ``sex``.
        narrating: Whether one holds the floor for about 12 long turns, while the other mostly backchannels.
        wordy: The standard deviation of log lengths, of which each follows the last. Longer turns are marked more.
        repeating: The share of answers to a marked prompt that repeat one of its marked words.
        misassigned: The share of changes of speaker at which one to three words go to the wrong one.
        effect: Added after the partner's marked turn: planted accommodation.
        effect_sd: Its standard deviation between sets of people.
        decay: The share of that effect which is left one of the speaker's own turns later.
        one_sided: Whether only the speaker of each conversation's second turn follows.

    Example:
        >>> from dialogcs.simulate import simulate_turns
        >>> len(simulate_turns(World(conversations=2, turns=10, topic=1.5)))
        20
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
    effect_sd: float = 0.0
    party: int = 2
    recordings: int = 1
    interviewer: bool = False
    topic: float = 0.0
    topic_length: float = 50.0
    warm_up: float = 0.0
    arrival: float = 0.0
    script: float = 0.0
    short: float = 0.0
    fuller: float = 0.0
    listening: float = 0.0
    narrating: bool = False
    wordy: float = 0.0
    repeating: float = 0.0
    misassigned: float = 0.0

    def __post_init__(self) -> None:
        if min(self.conversations, self.recordings) < 1 or min(self.turns, self.party, self.characters or 2) < 2:
            raise AnalysisError("a world needs at least one conversation, two turns and two speakers.")
        if self.characters is not None and self.party != 2:
            raise AnalysisError("a cast of `characters=` meets in twos, so give no `party=` with it.")


_SCENES = World(conversations=600, turns=10, characters=30, base=-1.5, speaker_sd=0.5)
_DYADS = World(conversations=30, turns=300, speaker_sd=0.6, sticky=1)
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
    "long-topics": replace(_DYADS, topic=1.5),
    "warm-up": replace(_DYADS, warm_up=1.5),
    "script": replace(_DYADS, interviewer=True, script=0.7),
    "fuller-answers": replace(_DYADS, short=0.45, fuller=0.1),
    "narrator": replace(_DYADS, narrating=True),
    "recurring-pairs": replace(_DYADS, conversations=60, recordings=6, effect_sd=0.5),
    "repetition": replace(_DYADS, repeating=0.1),
    "wrong-speaker": replace(_DYADS, misassigned=0.05),
    "family": replace(_DYADS, party=4, topic=3, topic_length=10),
    "arrival": replace(_DYADS, arrival=2.5, short=0.4),
    "wordy-spells": replace(_DYADS, wordy=0.8),
    "party": replace(_DYADS, conversations=12, turns=800, party=5, recordings=2, drift=1, short=0.4),
    "listeners": replace(_DYADS, short=0.45, listening=0.2, effect=1),
}
"""In ``listeners`` everyone follows, and all alike. In the others, nobody does."""


def world_named(world: str | World, **changes: Any) -> World:
    if isinstance(world, str) and (world := world.replace(" ", "-")) not in WORLDS:
        raise AnalysisError(f"unknown world {world!r}. The worlds are {', '.join(WORLDS)}.")
    return replace(WORLDS[world] if isinstance(world, str) else world, **changes)
