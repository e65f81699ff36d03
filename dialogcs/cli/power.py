"""``dialogcs power``: plan a study."""

from pathlib import Path
from typing import Annotated, TypeVar

import typer

from corpora_adapters import InputError
from dialogcs.cli.common import listed, progress, say, show_table

Number = TypeVar("Number", int, float)


def power(
    conversations: Annotated[str, typer.Option(help="Numbers of two-person conversations.")] = "10,20,40",
    turns: Annotated[str, typer.Option(help="Turns in each, of both speakers together.")] = "100,400",
    odds_ratio: Annotated[
        str, typer.Option(help="What a partner's marked turn multiplies the odds of a marked answer by.")
    ] = "1.5",
    rate: Annotated[float, typer.Option(help="A typical speaker's share of marked turns, unprompted.")] = 0.12,
    speaker_sd: Annotated[float, typer.Option(help="The spread of speakers' rates, in log odds.")] = 0.7,
    sticky: Annotated[
        float, typer.Option(help="What a speaker's own marked turn multiplies the odds of their next by.")
    ] = 1.0,
    short: Annotated[float, typer.Option(help="The share of turns too short to count: 0.4 in informal talk.")] = 0.0,
    languages: Annotated[int, typer.Option(help="How many languages will be tested.")] = 1,
    by_speaker: Annotated[
        bool, typer.Option("--by-speaker", help="Also the share of single speakers found. Slower.")
    ] = False,
    runs: Annotated[int, typer.Option(help="Simulated studies of each size.")] = 200,
    seed: Annotated[int, typer.Option(help="For the simulation.")] = 0,
    out: Annotated[Path | None, typer.Option(help="Write the table: .csv, .tsv, .xlsx or .parquet.")] = None,
) -> None:
    """Plan a study: how often accommodation would be found with so many conversations of such a length."""
    from corpora_adapters.interface import write_table
    from dialogcs.social import simulate_power

    if out and out.exists():
        raise InputError("this is there already. Remove it, or give another --out.", out)
    table = simulate_power(
        _numbers("--conversations", conversations, int),
        _numbers("--turns", turns, int),
        _numbers("--odds-ratio", odds_ratio, float),
        rate=rate,
        speaker_sd=speaker_sd,
        sticky=sticky,
        short=short,
        languages=languages,
        by_speaker=by_speaker,
        runs=runs,
        seed=seed,
        progress=progress,
    )
    show_table(table.round({"triggers": 0}).astype({"triggers": int}))
    say("\nPower is the share of simulated studies whose finding is the planted one; 0.8 is the usual aim.")
    say("power_matched asks less: that partners are shown to use the language in the same stretches.")
    if out:
        write_table(table, out)
        say(f"Wrote {out}")


def _numbers(flag: str, text: str, kind: type[Number]) -> list[Number]:
    try:
        return [kind(item) for item in listed(text)]
    except ValueError:
        wanted = "whole numbers" if kind is int else "numbers"
        raise InputError(f"{flag} takes {wanted} separated by commas, not {text!r}.") from None
