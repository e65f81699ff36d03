"""A study's outputs without quoted text, names, file names or free-text attributes. No number changes.

Only what is known to be safe is kept: a column that its table's schema does not declare is left out.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from dialogcs.accommodation.sides import ONE_SPEAKER
from dialogcs.accommodation.tables import SPEAKERS
from dialogcs.accommodation.words import in_words
from dialogcs.schema import Schema
from dialogcs.social.network import Network, to_graph
from dialogcs.study.tables import SCHEMAS, SUBJECT_COLUMNS
from dialogcs.turns.attributes import folded_name
from dialogcs.turns.schema import TURNS

if TYPE_CHECKING:
    import networkx as nx

    from dialogcs.study import Study


WITHHELD = "(withheld)"
# Sentences of dialogcs's own, which may quote a value or name a model's term.
_SENTENCES = {"reason", "note", "term", "formula", "priming_formula"}
# The only attributes that stay.
_AGE, _SEX = (re.compile(f"(speaker_|responder_|prompter_)?{name}") for name in ("age", "sex"))
_WHOSE = re.compile("^(speaker|responder|prompter|conversation)_")
# The keys of ``run.json`` under which all is dialogcs's own words, or the analyst's settings.
_OWN_KEYS = {
    *("settings", "versions", "omissions", "format", "sha256", "encoding", "languages", "tags"),
    *("blank_speaker", "date_order", "simulated", "given_as"),
}
_COMMON_LEVELS = {"female", "male", "f", "m", "same", "different", "true", "false", "yes", "no", "per_unit"}
_COMMON_LEVELS |= {"human", "bot", "model", "user", "assistant", folded_name(ONE_SPEAKER)}
_COMMON_LEVELS |= {"all", "none", "absent", "mixed"}
_SIDES = {"responder", "prompter", "leading_side", "steady_side"}
_OF_NODES = ("estimate", "shrunken", "turns", "base_rate")
_SHORT_NUMBER = re.compile(r"\d{0,3}")


def _spelt(value: object) -> str:
    """A value as text, alike for ``33174`` and ``33174.0``."""
    return re.sub(r"^(\d+)\.0$", r"\1", str(value).strip())


def _numbered(noun: str, *columns: Iterable[Any]) -> dict[str, str]:
    names = dict.fromkeys(str(name) for column in columns for name in column if not pd.isna(name))
    return {name: f"{noun} {number:0{len(str(len(names)))}}" for number, name in enumerate(names, 1)}


class Anonymiser:
    """Numbers one study's speakers, conversations and files in the corpus's order, alike in every output.

    Of the attributes only age, sex and the settings' ``keep_labels`` remain. Other groups that were compared become
    ``Group 1`` and so on within each attribute, in the order in which they first appear.
    """

    def __init__(self, study: "Study") -> None:
        self._study, described = study, study.corpus.transcripts
        self._kept = set(map(folded_name, study.settings.keep_labels))
        self._speakers = _numbered("Speaker", described.speakers["speaker"])
        linked = _numbered("Person", described.speakers.get("person", ()))
        self._speakers = linked | self._speakers  # Someone who is in one file is known by their speaker's id.
        self._conversations = _numbered("Conversation", described.conversations["conversation"])
        paths = [file["path"] for file in study.inputs]
        self._files = _numbered("File", paths, described.conversations["source"], described.notes["source"])

    def speaker(self, name: object) -> str:
        return self._speakers.get(str(name), WITHHELD)

    def conversation(self, name: object) -> str:
        """A chain of a threaded conversation keeps its number."""
        thread, _, chain = str(name).rpartition("#")
        if str(name) not in self._conversations and thread in self._conversations and chain.isdecimal():
            return f"{self._conversations[thread]}#{chain}"
        return self._conversations.get(str(name), WITHHELD)

    def file(self, path: object) -> str:
        return self._files.get(str(path), WITHHELD)

    @cached_property
    def _compared(self) -> list[tuple[str, str]]:
        """The attributes that the settings name, with each value, which can turn up in terms and messages."""
        study, described = self._study, self._study.corpus.transcripts
        settings = study.settings
        asked = folded_name(
            " ".join([*settings.attributes_wanted, *self._kept, settings.formula or "", settings.priming_formula or ""])
        )
        own_columns = [name for name in study.turns if TURNS.column(str(name)) is None]
        return [
            (folded_name(name), _spelt(value))
            for table in (described.speakers, described.conversations, study.turns[own_columns])
            for name in table
            if folded_name(name) in asked and (folded_name(name) != "age" or table[name].dtype == object)
            for value in table[name].dropna().unique()
            if not isinstance(value, float) or value.is_integer()
        ]

    @cached_property
    def _groups(self) -> dict[str, dict[str, str]]:
        """For each attribute, its groups' numbers."""
        levels = defaultdict(list)
        for attribute, value in self._compared:
            if folded_name(value) not in _COMMON_LEVELS:
                levels[attribute].append(folded_name(value))
        return {attribute: _numbered("Group", names) for attribute, names in levels.items()}

    @cached_property
    def _private(self) -> re.Pattern[str]:
        """A group's name, a level in a model's term, or anything in quotation marks."""
        # Outside brackets and quotation marks, a short number is a count in the sentence, not a group.
        named = {value for _, value in self._compared if not _SHORT_NUMBER.fullmatch(value)}
        names = sorted(named, key=lambda name: (-len(name), name))
        group = "|".join(map(re.escape, names)) or "(?!)"
        return re.compile(
            rf"""(?<!\w)(?P<group>{group})(?!\w)
            | (?<=\w\[|\)\[)(?P<contrast>T\.)?(?P<level>{group}|.*?)(?=\])
            | (?<!\w)(?P<mark>['"])(?P<quoted>{group}|.*?)(?P=mark)(?!\w)""",
            re.DOTALL | re.VERBOSE,
        )

    def _level(self, level: object, context: str = "") -> str:
        """A value that several attributes have is numbered as in the one that ``context`` names last."""
        name, context = folded_name(_spelt(level)), folded_name(context)
        if name in _COMMON_LEVELS or (_AGE.fullmatch(context) and name.replace(".", "").isdecimal()):
            return str(level)
        if owners := [attribute for attribute, groups in self._groups.items() if name in groups]:
            named = [one for one in owners if one in context]
            hidden = [one for one in owners if one not in self._kept]
            owner = max(named or hidden or owners, key=lambda one: (context.rfind(one) + len(one), len(one)))
            return str(level) if owner in self._kept else self._groups[owner][name]
        return name if f"words_{name}" in self._study.turns and TURNS.column(f"words_{name}") else WITHHELD

    def sentence(self, text: object, context: str = "") -> str:
        """One of dialogcs's messages, or a model's term, without the values that it names."""

        def replaced(found: re.Match[str]) -> str:
            level = found["group"] or found["level"] or found["quoted"]
            return (found["contrast"] or "") + self._level(level, f"{found.string[: found.start()]} {context}")

        return self._private.sub(replaced, str(text))

    def _side(self, side: object) -> str:
        """Conditions such as ``role=child, speaker=Ana``, without their values."""
        told = []
        for condition in re.split(r", (?=[^,=]+=)", str(side)):
            name, equals, value = condition.partition("=")
            hidden = self.speaker(value) if name == "speaker" else self._level(value or name, name)
            told.append(f"{name}={hidden}" if equals else hidden)
        return ", ".join(told)

    @property
    def reading(self) -> list[str]:
        """The study's ``reading``, which may say whom it is about."""
        return in_words(self.table("verdict", self._study.verdict))

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """The rows and numbers of the study's table ``name``, with names replaced and other text left out."""
        return self._anonymous(table, SCHEMAS[name])

    def _anonymous(self, table: pd.DataFrame, schema: Schema) -> pd.DataFrame:
        numbering = {"speaker": self.speaker, "conversation": self.conversation, "file": self.file}
        columns: dict[Any, Any] = {}
        for name, values in table.items():
            declared = schema.column(str(name))
            if declared is None:
                is_age = _AGE.fullmatch(str(name)) and values.dtype.kind in "iuf"
                if is_age or _WHOSE.sub("", folded_name(name)) in self._kept:
                    columns[name] = values
                elif _SEX.fullmatch(str(name)):
                    columns[name] = _mapped(values, self._level)
            elif declared.holds in numbering:
                columns[name] = _mapped(values, numbering[declared.holds])
            elif name in _SIDES and declared.holds == "attribute":
                columns[name] = _mapped(values, self._side)
            elif name in _SENTENCES or declared.holds == "attribute":
                rule = self.sentence if name in _SENTENCES else self._level
                attributes = table["attribute"] if "attribute" in table else [""] * len(table)
                rows = zip(values, attributes, strict=True)
                columns[name] = [None if pd.isna(value) else rule(value, str(of)) for value, of in rows]
            elif declared.holds == "figure":
                columns[name] = values
        return pd.DataFrame(columns, index=table.index)

    def graph(self, network: Network) -> "nx.DiGraph":
        """The graph of who follows whom."""
        figures = [column for column in SPEAKERS.columns if column.name in _OF_NODES]
        declared = [column for column in SCHEMAS["leaders"].columns if column not in SUBJECT_COLUMNS]
        nodes = self._anonymous(network.nodes, Schema("nodes", "a speaker", (*declared, *figures)))
        return to_graph(nodes, self.table("dyads", network.edges))

    def record(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """What goes into ``run.json``, with the same keys."""
        return {key: self._value(key, value, False) for key, value in record.items()} | {"reading": self.reading}

    def _value(self, key: str, value: Any, own: bool) -> Any:
        own = own or key in _OWN_KEYS
        if isinstance(value, pd.DataFrame):
            return self.table("notes", value)
        if isinstance(value, Mapping):
            return {name: self._value(name, item, own) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._value(key, item, own) for item in value]
        if value is None or isinstance(value, int | float | np.number | np.bool_):
            return value
        names_a_level = own and "=" in str(value) and value in self._study.settings.attributes_wanted
        if key in _SIDES or names_a_level:
            return self._side(value)
        if key == "path":
            return self.file(value)
        if key in _SENTENCES:
            return self.sentence(value)
        return value if own else WITHHELD


def _mapped(values: pd.Series, rule: Callable[[Any], str]) -> np.ndarray:
    codes, distinct = pd.factorize(values)
    return np.array([*map(rule, distinct), None], dtype=object)[codes]
