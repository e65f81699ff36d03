"""``dialogcs agreement``."""

from pathlib import Path
from typing import Annotated

import typer

from dialogcs.cli.common import say, show_table, wrapped


def agreement(
    first: Annotated[Path, typer.Argument(help="One coder's codes.csv, from the explorer.")],
    second: Annotated[Path, typer.Argument(help="The other's.")],
    out: Annotated[Path | None, typer.Option(help="Save the disagreements as a table.", metavar="FILE")] = None,
) -> None:
    """Compare two coders: Cohen's kappa with its interval, and the items on which they disagree.

    dialogcs agreement ana.csv ben.csv --out disagreements.csv
    """
    from corpora_adapters.interface import refuse_inputs, write_table
    from dialogcs.explore import coder_agreement

    found = coder_agreement(first, second)
    say("\n\n".join(map(wrapped, found.reading.split("\n\n"))))
    table = found.disagreements
    if out is None:
        show_table(table.loc[:, table.ne("").any()], "The disagreements:")
    else:
        refuse_inputs([out], [first, second])
        write_table(table, out)
        say(f"\nThe disagreements are in {out}.")
