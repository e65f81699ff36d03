"""``dialogcs demo``."""

from pathlib import Path
from typing import Annotated

import typer

from dialogcs.cli.common import say
from dialogcs.cli.results import OutputFlags

_WORLD = {
    "conversations": 24,
    "turns": 240,
    "base": -1.8,
    "speaker_sd": 0.5,
    "sticky": 0.8,
    "effect": 0.9,
    "decay": 0.4,
}


def demo(
    output: OutputFlags,
    out: Annotated[Path, typer.Option(help="The folder for the results.", metavar="DIR")] = Path("dialogcs-demo"),
    seed: Annotated[int, typer.Option(min=0, help="Another seed invents another corpus.")] = 0,
) -> None:
    """Run the study on a simulated Spanish-English corpus, in which accommodation has been planted."""
    from dialogcs.simulate import simulate_transcripts
    from dialogcs.study import Settings, run_study

    say("This corpus is SIMULATED: its speakers and sentences are invented, and they are made to follow each other.\n")
    transcripts = simulate_transcripts("independent", seed=seed, **_WORLD)
    study = run_study(transcripts, Settings(marked=("overall", "spa"), extra_models=output.with_extras, seed=seed))
    output.finish(study, out, {"simulated": _WORLD})
