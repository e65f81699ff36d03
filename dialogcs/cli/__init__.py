"""The ``dialogcs`` command.

A command's module imports the heavy libraries inside its function, so that ``--help`` answers at once.
"""

import atexit
import gc
import io
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from corpora_adapters import InputError
from dialogcs.advice import as_flags
from dialogcs.cli.common import say, with_flag_groups
from dialogcs.cli.help import Command, Group

__all__ = ["app", "main"]


def _version(asked: bool) -> None:
    if asked:
        from dialogcs import __version__

        say(f"dialogcs {__version__}")
        raise typer.Exit


app = typer.Typer(
    cls=Group,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 100},
)

# Each module has a function of its own name, or a group of commands called ``app``.
_MAIN_COMMANDS = ("analyze", "explore", "examples", "agreement", "demo")
for name in (*_MAIN_COMMANDS, "inspect", "convert", "tag", "mixing", "lid", "power", "fetch"):
    module = import_module(f"{__name__}.{name}")
    if hasattr(module, "app"):
        for command in module.app.registered_commands:
            command.cls = Command
        app.add_typer(module.app, name=name, cls=Group)
    else:
        app.command(cls=Command)(with_flag_groups(getattr(module, name)))


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Study how bilingual speakers follow each other's choice of language.

    To see what it does, and then to begin on your own files:

        dialogcs demo
        dialogcs inspect transcripts/ --languages spa,eng
        dialogcs analyze transcripts/ --languages spa,eng --out results

    The manual is the project's folder docs. It begins with first-study.md.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. Bad input ends with a message and status 2, a failing disk with status 1."""
    # Imports and readers make millions of objects and hardly any garbage: collecting it takes a sixth of a run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack the transcripts' script.
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(as_flags(f"Warning: {message}"), error=True)
        try:
            app(arguments, prog_name="dialogcs")
        except InputError as error:
            say("\n".join([as_flags(f"Error: {error}"), *getattr(error, "__notes__", ())]), error=True)
            sys.exit(2)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            say(f"Error: {place}{error.strerror or error}.", error=True)
            sys.exit(1)
