"""The rules by which speakers of different files are one person. A first name is never enough, nor a role."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from corpora_adapters.speakers.evidence import CODE, NUMBERED, PASSERS_BY, STAFF, alike, may_be_role

Speaker = Any
"""A row of ``evidence``, with the person that was ``given``, if any."""

# In years. Birthdays from ages in days agree to a week, and those from whole years to about one.
_WEEK, _MONTH, _SEASON, _YEAR = 0.02, 0.1, 0.25, 1.5


class Linking:
    """Sets of speakers who are one person, and those who are ``in_doubt``. Rows are labels of ``known``."""

    def __init__(self, known: pd.DataFrame) -> None:
        self.sets, self.in_doubt = DisjointSet(known.index), set[int]()
        self._file = known["file"].to_dict()
        everyone = list(known.itertuples())
        free = [one for one in everyone if pd.isna(one.given)]
        with_child = {one.file for one in everyone if one.is_child}
        outside_homes = [one for one in free if one.is_child or one.role in STAFF or one.file not in with_child]
        self._by_company([one for one in outside_homes if one.name], Counter(known["file"]))
        coded = [one for one in free if CODE.fullmatch(one.written) and not one.corpus and not one.code]
        for series in _grouped(coded, lambda one: (one.folder, one.written.rstrip("0123456789"))):
            self._by_code(series)
        for same in _grouped([one for one in free if one.in_chat and " " in one.name], "name"):
            self._join(same)  # A full name in a chat is no character's, and no part such as Doctor.
        for corpus in _grouped([one for one in outside_homes if one.corpus], "corpus"):
            for namesakes in _namesakes([one for one in corpus if one.name]):
                self._by_name(namesakes)
            for children in _grouped([one for one in corpus if one.is_child and not one.name], "folder"):
                self._without_names(children)
        self._by_birthday(free)
        of_file = {file[0].file: file for file in _grouped(free, "file")}
        for child in _grouped([one for one in everyone if one.is_child], self._person):
            self._at_home([one for own in child for one in of_file.get(own.file, ()) if not one.is_child])
        self.in_doubt = {row for row in self.in_doubt if self.sets.subset_size(row) == 1}

    def _person(self, speaker: Speaker) -> object:
        return self.sets[speaker.Index] if pd.isna(speaker.given) else speaker.given

    def _join(self, speakers: list[Speaker]) -> None:
        """Make them one, unless that would put the person twice in a file."""
        rows = [row for root in {self.sets[one.Index] for one in speakers} for row in self.sets.subset(root)]
        if len({self._file[row] for row in rows}) == len(rows):
            for row in rows:
                self.sets.merge(rows[0], row)

    def _doubt(self, speakers: Iterable[Speaker]) -> None:
        self.in_doubt.update(one.Index for one in speakers)

    def _by_company(self, named: list[Speaker], cast: Counter[str]) -> None:
        """Names that always come together, and are most of the ``cast`` of each of their files, as a family's are.

        Those in most of the files may be mere parts, as Médico and Paciente are.
        """
        recurring = [same for same in _grouped(named, "name") if 1 < len(same) <= len(cast) / 2]
        recurring = [same for same in recurring if not _is_label(same[0].written)]
        for company in _grouped(recurring, lambda same: frozenset(one.file for one in same)):
            most_of_the_cast = len(company) > max(1, *(cast[one.file] / 2 for one in company[0]))
            if most_of_the_cast and all(len(_told_apart(same)[0]) == 1 for same in company):
                for same in company:
                    self._join(same)

    def _by_code(self, series: list[Speaker]) -> None:
        """Codes that number the people of a study: P01 in some files, P02 in others, and never two in one file."""
        if len({one.file for one in series}) == len(series):
            for same in _grouped(series, "written"):
                if 2 * len(same) <= len(series) and len(_told_apart(same)[0]) == 1:
                    self._join(same)

    def _by_name(self, namesakes: list[Speaker]) -> None:
        """Speakers of one name in one corpus. Without ages, that settles it only for the staff and the children."""
        people, unsure = _told_apart(namesakes)
        self._doubt(unsure)
        for person in people:
            if any(one.age >= 0 or one.is_child or one.role in STAFF for one in person):
                self._join(person)
            elif len(person) > 1:
                self._doubt(person)

    def _without_names(self, children: list[Speaker]) -> None:
        """Nameless children of one folder, if far more have the same birthday than birthdays a few weeks apart."""
        dated = [one for one in children if one.born >= 0]
        born = np.sort([born for born, _ in {(one.born, one.age) for one in dated}])
        same, near = ((np.searchsorted(born, born + gap) - 1 - np.arange(len(born))).sum() for gap in (_WEEK, 0.5))
        times_chance = same / _WEEK / (max(near - same, 1) / 0.5) if _to_the_month(dated) else 0
        one_sex = {one.sex for one in children} in ({"female"}, {"male"})
        like_one_child = one_sex and not dated and len({one.age for one in children if one.age >= 0}) >= 6
        if times_chance >= 10:
            people = [one for run in _runs(dated, "born", lambda _: 2 * _WEEK) for one in _by_sex(run)]
            for person in [children] if len(people) == 1 else people:
                self._join(person)
        if (times_chance >= 3 and same >= len(born)) or like_one_child:
            self._doubt(children)

    def _by_birthday(self, speakers: list[Speaker]) -> None:
        """A name in another spelling or corpus, or a nameless child in another folder, with the same birthday."""
        people = _grouped([one for one in speakers if one.born >= 0], self._person)
        people = [own for own in people if _to_the_month(own) and (own[0].name or len(own) > 1)]
        born = sorted((np.median([one.born for one in own]), at) for at, own in enumerate(people))
        for place, (birthday, at) in enumerate(born):
            for later, other in born[place + 1 : place + 20]:
                one, two = people[at], people[other]
                names = {(first.name, second.name) for first in _distinct(one) for second in _distinct(two)}
                close = later - birthday < (_WEEK if one[0].name else _WEEK / 3)
                if close and len(_by_sex(one + two)) == 1 and any(alike(*pair) for pair in names):
                    self._join(one + two)

    def _at_home(self, companions: list[Speaker]) -> None:
        """Those around one child: by their name or its variants; or, without one, by their role and code."""
        for same in _grouped([one for one in companions if one.name], "name"):
            self._join(same)
        for same in _grouped(companions, lambda one: (one.role, one.role in ("mother", "father") or one.code)):
            named = [one for one in same if one.name]
            for one, other in combinations(_distinct(named), 2):
                if alike(one.name, other.name):
                    self._join([one, other])
            if same[0].role not in PASSERS_BY:
                self._join(same if len(_grouped(named, self._person)) <= 1 else [one for one in same if not one.name])


def _is_label(name: str) -> bool:
    """Whether it may only give a part or a number. The letter of ``Ana B`` is more often an initial."""
    return may_be_role(name) or bool(NUMBERED.fullmatch(name) and name[-1].isdigit())


def _grouped(items: Iterable[Any], key: str | Callable[[Any], object]) -> list[list[Any]]:
    groups, key = defaultdict(list), attrgetter(key) if isinstance(key, str) else key
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _distinct(speakers: list[Speaker]) -> list[Speaker]:
    return sorted({one.name: one for one in speakers}.values(), key=attrgetter("name"))


def _namesakes(named: list[Speaker]) -> list[list[Speaker]]:
    """Speakers by name. A first name goes with a full one, if only one begins with it."""
    forms = _grouped({one.name for one in named}, lambda name: name.split()[0])
    first = {name: min(names) for names in forms if len(names) == 2 and " " not in min(names) for name in names}
    return _grouped(named, lambda one: first.get(one.name, one.name))


def _to_the_month(speakers: list[Speaker]) -> bool:
    return any(one.age % 1 > 0 for one in speakers)


def _age_gap(age: float) -> float:
    """How much older someone may be at their next recording, where there are no dates to tell."""
    return 1 + age / 10


def _runs(speakers: list[Speaker], field: str, gap: Callable[[float], float]) -> list[list[Speaker]]:
    """The speakers in order of a number, cut wherever it jumps by more than the ``gap``."""
    runs: list[list[Speaker]] = []
    last = -np.inf
    for one in sorted(speakers, key=attrgetter(field)):
        if not runs or getattr(one, field) - last > gap(last):
            runs.append([])
        runs[-1].append(one)
        last = getattr(one, field)
    return runs


def _by_sex(speakers: list[Speaker]) -> list[list[Speaker]]:
    return _grouped(speakers, "sex") if len({one.sex for one in speakers} - {""}) > 1 else [speakers]


def _fits(speaker: Speaker, person: list[Speaker], slack: float) -> bool:
    ages = [one.age for one in person]
    return not (speaker.age < min(ages) - slack or speaker.age > max(ages) + slack)


def _told_apart(namesakes: list[Speaker]) -> tuple[list[list[Speaker]], list[Speaker]]:
    """The people that birthdays, ages and sexes make of some namesakes, and the speakers who cannot be placed."""
    dated, aged = ([one for one in namesakes if getattr(one, field) >= 0] for field in ("born", "age"))
    if not aged:
        return _by_sex(namesakes) if namesakes else [], []
    exact = _to_the_month(dated)
    runs = _runs(dated, "born", lambda _: _MONTH if exact else _YEAR) or _runs(aged, "age", _age_gap)
    usual, *others = people = sorted((one for run in runs for one in _by_sex(run)), key=len, reverse=True)
    if exact and len(usual) >= 3 * sum(map(len, others)):  # A slip, if the age is among the usual person's.
        slips = [own for own in others if len(own) <= 2 and all(_fits(one, usual, _SEASON) for one in own)]
        people = [usual + [one for own in slips for one in own], *(own for own in others if own not in slips)]
    nearly_one = len(people) > 1 and len(_runs(dated, "born", lambda _: _SEASON)) == 1
    one_date = len(people) > 2 and len({one.date for one in dated}) == 1
    if exact and (nearly_one or one_date):
        return [], namesakes
    placed = {one.Index for one in dated or aged}
    fitting = [
        (one, [own for own in people if _fits(one, own, _age_gap(one.age)) and len(_by_sex([one, *own])) == 1])
        for one in namesakes
        if one.Index not in placed
    ]
    for one, own in fitting:
        if len(own) == 1:
            own[0].append(one)
    more, unsure = _told_apart([one for one, own in fitting if not own])
    return people + more, unsure + [one for one, own in fitting if len(own) > 1]
