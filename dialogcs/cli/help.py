"""What ``--help`` prints: an example and the few options that most people need, then the names of the rest."""

import inspect
import re
import textwrap
from collections import defaultdict
from typing import Any

from typer.core import TyperCommand, TyperGroup

from corpora_adapters import InputError

_FIRST = ("out", "languages", "speakers", "compare", "responder", "anonymous", "tables_only")
# A command with no more options than this describes them all at once.
_FEW = 14
# Flags whose names are easily confused, and what each is for.
_TWINS = (
    {"--column": "studies a yes-or-no column", "--columns": "says which of a table's columns hold what"},
    {
        "--marked": "chooses the languages to analyse",
        "--marks": "says what a transcriber's italics or asterisks mean",
        "--unmarked": "gives the language of words that have no such mark",
    },
    {"--words": "studies a list of words", "--word-list": "gives the tagger a language's vocabulary"},
)


class Command(TyperCommand):
    """A command with ``--help`` and ``--help-all``."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta["all options"] = "--help-all" in args
        return super().parse_args(ctx, ["--help"] if "--help-all" in args else args)

    def invoke(self, ctx: Any) -> Any:
        """An error about a flag, or about its value, gets a note on the flag's near twins."""
        try:
            return super().invoke(ctx)
        except InputError as error:
            for option in self.params:
                given = ctx.params.get(option.name) or ()
                words = [option.opts[0], *(given if isinstance(given, list | tuple) else [given])]
                blamed = any(re.search(rf"(?<![\w-]){re.escape(str(word))}(?![\w-])", str(error)) for word in words)
                if given and blamed and (twins := self._twins(option)):
                    error.add_note(f"Did you mean {twins}?")
            raise

    def _twins(self, option: Any) -> str:
        own = {one.opts[0] for one in self.params} - {option.opts[0]}
        twins = next((flags for flags in _TWINS if option.opts[0] in flags), {})
        return "; or ".join(f"{flag}, which {purpose}" for flag, purpose in twins.items() if flag in own)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        arguments = [one for one in self.params if one.param_type_name == "argument"]
        options = [one for one in self.params if one.param_type_name == "option"]
        formatter.write_usage(ctx.command_path, " ".join([*(_name(one) for one in arguments), "[OPTIONS]"]))
        _describe(self.help, formatter)
        _section("Arguments", [(_name(one), getattr(one, "help", None) or "") for one in arguments], formatter)

        panels = defaultdict(list)
        for option in options:
            panel = getattr(option, "rich_help_panel", None)
            panels[panel if panel and option.name not in _FIRST else "Options"].append(option)
        rank = {name: at for at, name in enumerate(_FIRST)}
        first = sorted(panels.pop("Options", []), key=lambda option: rank.get(option.name, len(rank)))
        _section("Options", _rows(first, ctx), formatter)
        if ctx.meta.get("all options") or len(options) <= _FEW:
            for title, members in panels.items():
                _section(title, _rows(members, ctx), formatter)
        else:
            with formatter.section("More options, which --help-all describes"):
                for title, members in panels.items():
                    _write_names(title, [option.opts[0] for option in members], formatter)
        flags = {option.opts[0] for option in options}
        confused = [twins.items() for twins in _TWINS if len(flags & twins.keys()) > 1]
        _section("Not to be confused", [row for rows in confused for row in rows if row[0] in flags], formatter)


class Group(TyperGroup):
    """A group of commands, whose help looks like theirs."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write_usage(ctx.command_path, "COMMAND ...")
        _describe(self.help, formatter)
        summaries = {name: inspect.cleandoc(one.help or "").partition("\n\n")[0] for name, one in self.commands.items()}
        _section("Commands (each has --help)", list(summaries.items()), formatter)
        _section("Options", _rows(self.params, ctx), formatter)


def _describe(text: str | None, formatter: Any) -> None:
    """Write a docstring. An indented paragraph is an example, and stays as it is."""
    for paragraph in inspect.cleandoc(text or "").split("\n\n"):
        formatter.write_paragraph()
        if paragraph.startswith(" "):
            formatter.write(f"{paragraph}\n")
        else:
            formatter.write_text(paragraph)


def _section(title: str, rows: list[tuple[str, str]], formatter: Any) -> None:
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows, col_max=26)


def _write_names(title: str, names: list[str], formatter: Any) -> None:
    text = f"{title}: {' '.join(names)}"
    formatter.write(textwrap.TextWrapper(formatter.width, "  ", "    ", break_on_hyphens=False).fill(text) + "\n")


def _rows(options: list[Any], ctx: Any) -> list[tuple[str, str]]:
    return list(filter(None, (option.get_help_record(ctx) for option in options)))


def _name(argument: Any) -> str:
    return str(argument.metavar or argument.name.upper())
