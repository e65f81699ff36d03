"""Worlds that fool the sentences around the verdict. Nobody responds to a partner unless there is a ``pull``.

Arrays have a row for each turn and a column for each conversation. Speakers' log odds are N(-1.8, 0.6), and +1 after
their own marked turn.
"""

import numpy as np
import pandas as pd


def play(rng, terms, pull=0.0, seats=None, people=None, next_seat=None, **columns) -> pd.DataFrame:
    """Turns with these further ``terms``. ``people`` has each seat's speaker; ``seats`` alternate by default."""
    length, conversations = terms.shape
    seats = np.indices(terms.shape)[0] % 2 if seats is None else seats
    party, every = seats.max() + 1, np.arange(conversations)
    people = party * every + np.arange(party)[:, None] if people is None else people
    base, own_last = rng.normal(-1.8, 0.6, people.max() + 1), np.zeros((party, conversations))
    marked = np.zeros((length + 1, conversations), dtype=bool)
    for turn in range(length):
        if next_seat and turn:
            seats[turn] = next_seat(seats[turn - 1], marked[turn], base[people])
        seat = seats[turn], every
        logit = base[people[seat]] + own_last[seat] + terms[turn] + pull * marked[turn]
        marked[turn + 1] = own_last[seat] = logit > rng.logistic(size=conversations)
    columns |= {"conversation": np.indices(terms.shape)[1], "speaker": people[seats, every], "marked": marked[1:]}
    return pd.DataFrame({name: values.T.ravel() for name, values in columns.items()})


def spells(rng, shape, length):
    """A number for each turn's spell, which lasts ``length`` turns on average; and a random share for that spell."""
    spell = (rng.random(shape) < 1 / length).cumsum(axis=0)
    return spell, np.take_along_axis(rng.random((shape[0] + 1, shape[1])), spell, axis=0)


def plain(seed, pull=0.0, shape=(400, 30)):
    return play(np.random.default_rng(seed), np.zeros(shape), pull)


def drift(seed, pull=0.0, shape=(400, 30)):
    """A shared AR(1) term with a standard deviation of 0.9, and a time constant of 60 turns."""
    rng, kept = np.random.default_rng(seed), np.exp(-1 / 60)
    terms = rng.normal(0, 0.9, shape)
    for turn in range(1, len(terms)):
        terms[turn] = kept * terms[turn - 1] + np.sqrt(1 - kept**2) * terms[turn]
    return play(rng, terms, pull)


def recurring(seed, pull=0.0, shape=(300, 40), pairs=4, pull_sd=0.4):
    """A few pairs in many recordings. Their own pulls average ``pull``."""
    rng, pair = np.random.default_rng(seed), np.arange(shape[1]) % pairs
    pulls = rng.normal(pull, pull_sd, pairs)[pair]
    return play(rng, np.zeros(shape), pulls, people=np.array([2 * pair, 2 * pair + 1]))


def questions(seed, pull=0.0, shape=(400, 30), answer=1.8):
    """One turn in eight is a question, which is likelier to be marked. So is its answer, or else it is less so."""
    rng = np.random.default_rng(seed)
    asks = rng.random(shape) < 0.15
    asks[1:] &= ~asks[:-1]
    answers = np.roll(asks, 1, axis=0) & (np.indices(shape)[0] > 0)
    return play(
        rng, 1.8 * asks + answer * answers, pull, kind=np.select([asks, answers], ["question", "answer"], "other")
    )


def opposite_answers(seed, pull=0.0):
    return questions(seed, pull, answer=-3)


def addressees(seed, pull=0.0, shape=(600, 20)):
    """Of four people, the first is spoken to in the other language, often by two in a row."""
    rng = np.random.default_rng(seed)
    seats = rng.integers(1, 4, shape).cumsum(axis=0) % 4
    addressee = (seats + rng.integers(1, 4, shape)) % 4
    addressee = np.where((spells(rng, shape, 3)[1] < 0.4) & (seats > 0), 0, addressee)
    return play(rng, 2.5 * (addressee == 0), pull, seats, addressee=addressee)


def bursts(seed, pull=0.0, shape=(400, 30), pause=3 * 3600):
    """A chat in bursts of about twelve messages, each burst with its own language."""
    rng = np.random.default_rng(seed)
    burst, share = spells(rng, shape, 12)
    start = rng.exponential(40, shape).cumsum(axis=0) + pause * burst
    return play(rng, 2.0 * (share < 0.3), pull, start=start)


def read_aloud(seed, pull=0.0, shape=(400, 30)):
    """One turn in twenty is read aloud, in runs of about three, in the other language."""
    rng = np.random.default_rng(seed)
    reading = spells(rng, shape, 3)[1] < 0.05
    return play(rng, 5.0 * reading, pull, reading=reading, turn_number=np.indices(shape)[0])


def lessons(seed, pull=0.0, shape=(400, 30)):
    """A teacher's timetable changes the language every 40 turns, at other times in each class."""
    rng = np.random.default_rng(seed)
    return play(rng, 2.0 * ((np.indices(shape)[0] + rng.integers(80, size=shape[1])) // 40 % 2), pull)


def short_pauses(seed, pull=0.0):
    """As ``bursts``, but only five minutes apart, which is too little to be cut at."""
    return bursts(seed, pull, pause=300)


def self_selection(seed, pull=0.0, shape=(400, 30)):
    """Of three people, the one who uses the language more tends to take the floor after a turn in it."""
    rng, every = np.random.default_rng(seed), np.arange(shape[1])

    def next_seat(last, was_marked, base):
        one, other = (last + 1) % 3, (last + 2) % 3
        keener = np.where(base[one, every] > base[other, every], one, other)
        anyone = np.where(rng.random(shape[1]) < 0.5, one, other)
        return np.where(was_marked & (rng.random(shape[1]) < 0.8), keener, anyone)

    return play(rng, np.zeros(shape), pull, np.indices(shape)[0] % 3, next_seat=next_seat)
