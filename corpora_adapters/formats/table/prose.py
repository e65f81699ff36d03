"""Speech that is not laid out as one turn a row: in a second column, or as a whole dialogue in a cell."""

import re

import pandas as pd

from corpora_adapters.building.accounting import left_out
from corpora_adapters.errors import InputError
from corpora_adapters.formats.table.grid import SAMPLED_ROWS, Grid, is_list, strings
from corpora_adapters.formats.table.names import naming
from corpora_adapters.sheets.headers import header_key

WORDS = r"[^\W\d]\W{0,3} \W{0,3}[^\W\d]"
_LABEL = re.compile(r"^ *([^\W\d][\w .]{0,24}):\s", re.MULTILINE)
_ABOUT_SPEECH = re.compile(r"(?i)transl|gloss|comment|note")
_OWN_ROW = "Each turn needs a row of its own, with the speaker in one column and the text in another."


def prose_columns(grid: Grid) -> list[str]:
    """The columns without a role that look like speech, the likeliest first: several words, seldom the same twice."""
    samples = {name: grid.sample(name) for name in grid.others() if not is_list(grid.table[name])}
    sentences = {name: values.drop_duplicates().str.contains(WORDS).sum() for name, values in samples.items()}
    found = [name for name in sentences if 3 * sentences[name] > min(len(grid), SAMPLED_ROWS)]
    return sorted(found, key=lambda name: -sentences[name])


def without_text(grid: Grid) -> InputError:
    """The refusal of a table in which no column is named like speech."""
    prose = prose_columns(grid)
    advice = f"Name it, as in {naming(text=prose[0] if prose else 'NAME')}; or give the table a header row."
    if len(prose) > 1 and _question_and_answer(grid, *prose[:2]):
        advice = f"{prose[0]!r} and {prose[1]!r} seem to hold questions and answers. {_OWN_ROW}"
    elif len(prose) > 1:
        advice += f" But if {prose[1]!r} is speech too, that would leave it out. {_OWN_ROW}"
    return grid.error(f"no column holds the text. Its columns are {', '.join(grid.table.column_names[:20])}. {advice}")


def check_layout(grid: Grid) -> None:
    """Refuse rows that hold several turns, and note the other columns that may hold speech."""
    text, speaker, told = grid.roles["text"], grid.roles.get("speaker"), grid.options.columns
    if grid.sample(text).map(_is_dialogue).mean() > 0.5:
        raise grid.error(
            f"the cells of {text!r} hold whole dialogues, in lines that begin with a name. {_OWN_ROW} "
            "Or save each cell as a text file."
        )
    if speaker and "speaker" not in told and grid.sample(speaker).str.count(" ").mean() > 3:
        message = f"{speaker!r} seems to hold speech. {_OWN_ROW} If it does hold names: {naming(speaker=speaker)}."
        raise grid.error(message)
    repeated = [name for name in _namesakes(grid, text) if grid.sample(name).str.contains(WORDS).any()]
    if repeated and speaker and _namesakes(grid, speaker) and "text" not in told:
        raise grid.error(
            f"two tables seem to stand side by side, with speech in {text!r} and {repeated[0]!r}. Give each a sheet "
            f"or a file of its own. To read only the first: {naming(text=text)}."
        )
    for name in dict.fromkeys(repeated + prose_columns(grid)):
        if _ABOUT_SPEECH.search(name):
            continue
        message = f"{name!r} was kept as a column, and only {text!r} read as speech. Is it speech too? {_OWN_ROW}"
        if name in repeated or _question_and_answer(grid, name, text):
            cells = strings(grid.table[name])
            grid.notes += left_out("second text", message, cells[cells != ""], grid.lines[cells != ""])
        else:
            grid.note("second text", message)


def _namesakes(grid: Grid, column: str) -> list[str]:
    """The other columns of the same name, but for a number or something in brackets: ``Text 2``, ``Text (cont.)``."""
    key = header_key(column).rstrip("0123456789")
    return [name for name in grid.others() if header_key(name).rstrip("0123456789") == key]


def _question_and_answer(grid: Grid, one: str, other: str) -> bool:
    """Whether in most rows just one of two columns asks something, so that neither translates the other."""
    asks = pd.DataFrame({name: grid.sample(name).str.contains("[?？؟]") for name in (one, other)}).dropna()
    return bool((asks[one] != asks[other]).mean() > 0.5)


def _is_dialogue(cell: str) -> bool:
    """Whether lines begin with different labels, which come back or leave no line without one."""
    labels = _LABEL.findall(cell)
    return len(set(labels)) > 1 and (len(labels) > len(set(labels)) or len(labels) > cell.count("\n"))
