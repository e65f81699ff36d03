"""Which column of a table is which, by its name, by the user's word, and where in doubt by its values."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from corpora_adapters.formats.table.conversations import find_conversations, join_columns, numbered
from corpora_adapters.formats.table.grid import SAMPLED_ROWS, Grid, as_text, is_list, strings
from corpora_adapters.formats.table.lists import items
from corpora_adapters.formats.table.names import candidates, naming
from corpora_adapters.formats.table.prose import check_layout, prose_columns, without_text
from corpora_adapters.formats.table.tokens import for_whole_utterances
from corpora_adapters.language.parts_of_speech import UD_TAGS
from corpora_adapters.language.tags import KINDS, Meaning, interpret, names_a_language
from corpora_adapters.sheets.cells import numbers, typed
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.tables import run_starts

_ID = r"[\w./\\:#-]*(\d|\w[_/\\]\w|\.(wav|mp3|txt|cha|eaf))[\w./\\:#-]*"
_MOST_IN_TALK = 5  # A column with more values in each run holds codes, rather than people.
_MANY_WORDS = 50  # Fewer may well be in one language.
_OF_WORDS = ("tag", "tags", "label", "labels", "lid", "langid", "csid")


def assign_roles(grid: Grid) -> None:
    """Fill in ``grid.roles``. In a table with a word a row, the role of the words is ``word``."""
    told = grid.options.columns
    for role, name in told.items():
        if name and role == "conversation" and "+" in name and name not in grid.table.column_names:
            join_columns(grid, [grid.column(part) for part in name.split("+")])
        elif name:
            grid.roles[role] = grid.column(name)

    def choose(role: str, names: list[str]) -> None:
        if role not in told and role not in grid and names:
            grid.roles[role] = names[0]

    def free(role: str) -> list[str]:
        return candidates(role, grid.others())

    choose("tokens", [name for name in free("tokens") if not _numeric(grid, name)])
    texts = [name for name in free("text") if not _numeric(grid, name) or header_key(name) == "text"]
    if "tokens" in grid:  # Beside words, "utterance" is as likely to be an id as a text.
        texts = [name for name in texts if header_key(name) == "text" or _spaced(grid, name)]
    choose("text", [name for name in texts if _spaced(grid, name) or header_key(name) == "text"] or texts)
    if "text" not in grid and "tokens" not in grid:
        raise without_text(grid)
    choose("speaker", _speaker_columns(grid, free("speaker")))
    for role in ("conversation", "utterance", "reply_to", "start", "end", "date", "pos"):
        choose(role, [name for name in free(role) if _any(grid, name)])
    choose("speaker", [name for name in grid.others() if header_key(name).endswith(("speaker", "speakerid"))])
    _find_words(grid)
    if "text" in grid and "text" not in told and "word" not in grid and not grid.own:
        _check_text(grid)
    if "utterance" in grid and "word" not in grid and _spaced(grid, grid.roles["utterance"]) and "reply_to" not in grid:
        del grid.roles["utterance"]  # A second text, such as a translation.
    choose("position", [name for name in free("position") if "word" in grid and _numeric(grid, name)])
    choose("order", [name for name in free("order") if _numeric(grid, name)])
    choose("tags", _tag_columns(grid, free("tags")) if "tags" not in told else [])
    if "word" in grid and "tags" in grid:
        choose("kind", [name for name in free("kind") if set(grid.sample(name).str.lower()) <= set(KINDS)])
    if "conversation" not in told:
        find_conversations(grid)
    if "text" in grid and "word" not in grid and not grid.own:
        check_layout(grid)
        if "speaker" in grid and "speaker" not in told:
            _check_speaker(grid)
    if "tags" in grid and "tags" not in told and "kind" not in grid and not grid.own:
        _check_tags(grid)


def _check_speaker(grid: Grid) -> None:
    """Ask who speaks, if the speakers never take turns while the values of another column do.

    A ``participant`` may only say whose interview it is. But an addressee or a condition may alternate as well.
    """
    speaker = grid.roles["speaker"]
    if header_key(speaker) in ("speaker", "speakerid"):
        return
    keys = [numbered(grid, grid.roles[role]) for role in ("conversation", "speaker") if role in grid]
    run = run_starts(*keys).cumsum()
    if run[-1] > len(pd.MultiIndex.from_arrays(keys).unique()):
        return
    for name in grid.others():
        values = grid.sample(name)
        if (
            2 * len(values) <= min(len(grid), SAMPLED_ROWS)
            or is_list(grid.table[name])
            or header_key(name) == "subject"
        ):
            continue
        rows = pd.DataFrame({"run": run[values.index], "value": values})
        turns, people = run_starts(rows["run"].to_numpy(), values.to_numpy()).sum(), len(rows.drop_duplicates())
        if turns < 1.5 * people or people > _MOST_IN_TALK * rows["run"].nunique():
            continue
        languages = values.map(lambda value: names_a_language(value, grid.options.tags)).mean() > 0.5
        flags = values.isin(["0", "1"]).all() or typed(values.to_numpy(), name, []).dtype == bool
        if not languages and not flags:
            raise grid.error(
                f"each {speaker!r} has one run of rows, while {name!r} alternates as speakers do. If that says who "
                f"speaks: {naming(speaker=name)}. If not: {naming(speaker=speaker)}."
            )


def _check_text(grid: Grid) -> None:
    """Refuse a column that is named like speech, such as ``transcript``, but holds ids or the names of files."""
    name = grid.roles["text"]
    values = grid.sample(name)
    if is_list(grid["text"]) or values.empty:
        return
    other = next(iter(prose_columns(grid)), None)
    like_ids = header_key(name) != "text" and values.str.fullmatch(_ID).mean() > 0.9
    if like_ids or (other and len(values) > 3 and values.nunique() <= max(len(values) / 50, 1)):
        raise grid.error(
            f"the column {name!r} holds {values.iloc[0][:40]!r} and the like, which is no speech. "
            f"Name the one with the text: {naming(text=other or 'NAME')}."
        )


def _check_tags(grid: Grid) -> None:
    """One language for each speaker, conversation or file says who they are, and not what each word is."""
    name, words = grid.roles["tags"], "tokens" if "tokens" in grid else "text"
    if "word" in grid:
        if len(grid) < _MANY_WORDS or header_key(name) in _OF_WORDS:
            return
    elif not for_whole_utterances(items(grid["tags"], tags=True), items(grid[words])):
        return
    codes, found = pd.factorize(strings(grid["tags"]))
    meanings = pd.Series([interpret(tag, grid.options.tags) or tag for tag in found], dtype=object)
    if not any(isinstance(meaning, Meaning) and meaning.language for meaning in meanings):
        return
    language = np.where(found == "", np.nan, pd.factorize(meanings)[0])[codes]
    keys = {role: strings(grid[role]) for role in ("speaker", "conversation") if role in grid}
    owners = {"file": [np.zeros(len(grid))], **{role: [key] for role, key in keys.items()}}
    if len(keys) == 2:  # A is someone else in each conversation.
        owners["speaker of a conversation"] = list(keys.values())
    for owner, key in owners.items():
        groups = pd.Series(language).groupby(key, sort=False)
        repeated = (2 if owner in keys or owner == "file" else 4) * groups.ngroups <= len(grid)
        usual = groups.transform("median")
        slips = 0.02 if owner == "speaker" and usual.nunique() > 1 else 0  # As in any column that is typed by hand.
        if (repeated or owner == "file") and (np.abs(language - usual) > 0).mean() <= slips:
            del grid.roles["tags"]
            grid.note(
                "language not read as tags",
                f"{name!r} has one value for each {owner}, so it is kept as an attribute. "
                f"If every word is in that language: {naming(tags=name)}.",
            )
            return


def _any(grid: Grid, name: str) -> bool:
    return bool(pc.any(pc.not_equal(as_text(grid.table[name]), "")).as_py())


def _numeric(grid: Grid, name: str) -> bool:
    values = numbers(grid.sample(name).unique())
    return values is not None and not np.isnan(values).all() and not is_list(grid.table[name])


def _spaced(grid: Grid, name: str) -> bool:
    """Whether a column's cells often hold several words."""
    values = grid.sample(name)
    few = 0 if header_key(name) in ("tokens", "tags") else len(values) / 10
    return is_list(grid.table[name]) or sum(" " in value for value in values) > few


def _speaker_columns(grid: Grid, names: list[str]) -> list[str]:
    """The likeliest first.

    Of ``speaker`` and ``speaker_id``, either may be only A or B, and the one with more values tells people apart.
    A ``participant`` that stays the same while a ``role`` alternates only says whose interview it is.
    """
    if plain := [name for name in names if header_key(name) in ("speaker", "speakerid")]:
        return sorted(plain, key=lambda name: -len(as_text(grid.table[name]).unique()))
    runs = {name: run_starts(grid.sample(name).to_numpy()).sum() for name in names}
    if len(names) < 2 or runs[names[0]] > grid.sample(names[0]).nunique():
        return names
    alternating = [name for name in names if header_key(name) != "subject" and runs[name] > 2 * runs[names[0]]]
    return [name for name in alternating if not grid.sample(name).is_unique] or names


def _repeats(grid: Grid, role: str) -> bool:
    """Whether a value often stays the same from one row to the next."""
    values = strings(grid[role].slice(0, SAMPLED_ROWS)) if role in grid else np.array([])
    return bool(4 * (~run_starts(values) | (values == "")).sum() > len(values))


def _find_words(grid: Grid) -> None:
    """Tell a table with a word a row from one with an utterance a row."""
    roles, told = grid.roles, grid.options.columns
    if "tokens" not in grid:
        if not _spaced(grid, roles["text"]) and _repeats(grid, "utterance"):
            roles["word"] = roles.pop("text")
    elif not _spaced(grid, roles["tokens"]) and not grid.sample(roles["tokens"]).str.match(r"\[['\"]").any():
        if "text" not in grid or _repeats(grid, "text") or not _spaced(grid, roles["text"]):
            roles["word"] = roles.pop("tokens")
        elif "tokens" not in told:
            del roles["tokens"]  # A keyword of the utterance, say.
    plain_id = "utterance" not in told and header_key(roles.get("utterance")) == "id"
    if "word" in grid and plain_id and not _repeats(grid, "utterance"):  # It numbers the words.
        roles["position"] = roles.get("position") or roles.pop("utterance")


def _tag_columns(grid: Grid, names: list[str]) -> list[str]:
    """The columns that may hold languages. One called ``label`` may hold sentiment, and ``neg`` is an ISO code."""
    found = []
    for name in (name for name in names if _any(grid, name)):
        uses = Counter(strings(items(grid.table[name].slice(0, SAMPLED_ROWS), tags=True).values))
        key, half = header_key(name), uses.total() / 2
        languages = sum(n for tag, n in uses.most_common(40) if names_a_language(tag, grid.options.tags))
        if key not in ("tag", "tags", "label", "labels") or languages > half / 2:
            found.append(name)
        elif sum(n for tag, n in uses.items() if tag.upper() in UD_TAGS) > half:
            grid.roles.setdefault("pos", name)
        elif key.startswith("tag") and ("word" in grid or uses.total() > 2 * len(grid.sample(name))):
            found.append(name)
        elif not found:
            grid.note("column not read as tags", f"if {name!r} holds languages, say so: {naming(tags=name)}.")
    # A tag for each word says more than one for the utterance.
    return found if "word" in grid else sorted(found, key=lambda name: not _spaced(grid, name))
