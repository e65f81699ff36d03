"""What the commands share: groups of flags, and printing in which users' text stays text."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from corpora_adapters import InputError
from dialogcs.wording import table_as_text

if TYPE_CHECKING:
    import pandas as pd


T = TypeVar("T")

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files, folders or zips.", show_default=False)]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of ``typer.Option`` fields as one parameter."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [q for p in own for q in (members[p.name].values() if p.name in groups else [p])]

    @wraps(command)
    def run(**given: Any) -> None:
        filled = {name: groups[name](**{flag: given.pop(flag) for flag in members[name]}) for name in groups}
        command(**given, **filled)

    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in flat}
    return run


def flag_in(panel: str) -> Callable[..., Any]:
    """A maker of options that ``--help`` lists under ``panel``. It takes the help, and then any names."""

    def flag(help: str, *names: str, metavar: str | None = None, default: bool | str = False) -> Any:
        return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, show_default=default)

    return flag


def listed(text: str | None) -> list[str]:
    """The items of a comma-separated flag."""
    return [item.strip() for item in (text or "").split(",") if item.strip()]


def pairs(flag: str, values: Iterable[str] | None) -> dict[str, str]:
    """The ``a=b,c=d`` items of a flag that may be repeated."""
    items = [item for value in values or () for item in listed(value)]
    if bad := [item for item in items if "=" not in item]:
        raise InputError(f"{flag} takes NAME=VALUE, not {bad[0]!r}.")
    return {name.strip(): value.strip() for name, value in (item.split("=", 1) for item in items)}


def say(text: str = "", *, error: bool = False) -> None:
    """Print text, with no markup and no control characters."""
    typer.echo(_CONTROLS.sub("", text).replace("\N{MINUS SIGN}", "-"), err=error)


def wrapped(text: str, indent: str = "") -> str:
    """A paragraph in lines that suit a terminal."""
    return textwrap.fill(text, 100, break_on_hyphens=False, initial_indent=indent, subsequent_indent=indent)


def show_table(table: "pd.DataFrame", title: str | None = None, *, digits: int = 3, rows: int | None = None) -> None:
    """Print a table without its index: all of it, or the first ``rows`` and how many more there are."""
    if title:
        say(f"\n{wrapped(title)}")
    shown = table if rows is None else table.head(rows)
    say(table_as_text(shown, digits))
    if len(shown) < len(table):
        say(f"  ... and {len(table) - len(shown):,} more")


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Show a progress bar on a terminal while ``items`` are worked through."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    yield from track(items, description, total, console=console, transient=True, disable=not console.is_terminal)
