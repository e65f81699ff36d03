"""``dialogcs mixing``."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from corpora_adapters import InputError
from dialogcs.cli.common import Inputs, flag_in, listed, say
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.results import show_losses, show_notes
from dialogcs.cli.run_flags import RunFlags
from dialogcs.cli.tag_flags import TagFlags

_flag = flag_in("Measuring")


@dataclass
class MixingFlags:
    w_m: Annotated[float | None, _flag("C_u's weight for words outside the matrix language.", default="0.5")] = None
    w_p: Annotated[float | None, _flag("C_u's weight for switch points.", default="1 - w_m")] = None
    w_s: Annotated[float, _flag("C_c's weight for the share of mixed utterances.", default="5/6")] = 5 / 6
    ambiguous: Annotated[bool, _flag("Count words of undetermined language as mixing, in every table.")] = False
    vocalisations: Annotated[
        str | None,
        _flag("Words that count for no language; `usual` for mm, uh, ah and the like.", metavar="WORDS"),
    ] = None
    tag_phrases: Annotated[
        list[str] | None, _flag("More tags, like *you know*: 'spa=qué va,anda'.", metavar="LANGUAGE=PHRASES")
    ] = None
    loans: Annotated[
        str | None,
        _flag("Count these for the language around them: a file, words, or `widespread`.", metavar="WORDS"),
    ] = None
    leave_untagged: Annotated[
        bool, _flag("In a partly tagged corpus, do not tag the rest: leave it out.", "--leave-untagged")
    ] = False
    resamples: Annotated[int, _flag("Bootstrap samples; 0 for no intervals.", default=True)] = 2000
    seed: Annotated[int, _flag("Seeds the bootstrap and the cross-validation.", default=True)] = 0

    def options(self) -> dict[str, Any]:
        """The arguments of ``measure_mixing``."""
        from dialogcs.mixing import read_loans
        from dialogcs.turns.words import VOCALISATIONS

        named = {"usual": VOCALISATIONS, "none": ()}
        sounds = [word for item in listed(self.vocalisations) for word in named.get(item.lower(), [item])]
        phrases: dict[str, list[str]] = {}
        for language, equals, own in (item.partition("=") for item in self.tag_phrases or ()):
            if not equals:
                raise InputError(f"--tag-phrases takes LANGUAGE=PHRASE,PHRASE, not {language!r}.")
            phrases.setdefault(language, []).extend(listed(own))
        loans = () if self.loans is None else read_loans(self.loans)
        return vars(self) | {"vocalisations": sounds, "tag_phrases": phrases, "loans": loans}


def mixing(
    inputs: Inputs,
    choices: MixingFlags,
    reading: ReadFlags,
    tagging: TagFlags,
    running: RunFlags,
    by: Annotated[
        str,
        typer.Option(
            help="Also by utterance, turn, speaker, dyad or conversation, or by attributes: sex,role.", metavar="NAMES"
        ),
    ] = "corpus",
    out: Annotated[
        Path | None, typer.Option(help="Write all the tables, and every switch, here.", metavar="DIR")
    ] = None,
    together: Annotated[bool, typer.Option("--together", help="Take all INPUTs as one corpus.")] = False,
) -> None:
    """Measure how mixed corpora are: indices, switch types and the matrix language. Each INPUT is one corpus.

    Words that have no language tag need --languages.

        dialogcs mixing transcripts/ --by sex --out mixing
    """
    from corpora_adapters.interface import write_table
    from dialogcs.cli.mixing_tables import show_mixing
    from dialogcs.mixing import Weights, measure_mixing
    from dialogcs.mixing.units import as_unit
    from dialogcs.saving.folder import results_folder

    named = [*inputs, *filter(None, [reading.speakers]), *tagging.files()]
    if choices.loans and os.path.lexists(choices.loans):
        named.append(Path(choices.loans))
    if out is not None:
        _check_out(out, named)
    options = choices.options() | reading.options()
    options |= {"format": reading.format, "runner": running.runner()}
    options["word_lists"] = tagging.word_lists()
    tag = tagging.apply if tagging.changes_tags else None
    result = measure_mixing(_corpora(inputs, together), listed(by), quote=out is not None, tag=tag, **options)
    show_losses(result.reader_notes, result.summary["words"].sum())
    show_notes(result.reader_notes, rows=1)
    if out is not None:
        with results_folder(out, named) as scratch:
            for name, table in (result.tables() | result.quoted()).items():
                write_table(table, scratch / f"{name}.csv")
    show_mixing(
        result, as_unit(listed(by)), published=Weights.given(choices.w_m, choices.w_p, choices.w_s) == Weights()
    )
    say(f"\nThe tables are in {out}." if out else "\n--out DIR writes all the tables, and every switch in context.")


def _check_out(out: Path, inputs: list[Path]) -> None:
    from corpora_adapters.interface import listed_outputs
    from dialogcs.saving.folder import check_folder

    check_folder(out, ["mixing.csv", "switches.csv"], inputs)
    if "run.json" in listed_outputs(out):
        raise InputError("this folder holds the results of a whole study. Give another --out.", out)


def _corpora(inputs: list[Path], together: bool) -> dict[str, list[Path]]:
    """Each corpus's paths, under the shortest kind of name that tells them all apart."""
    if together and len(inputs) > 1:
        return {"all": inputs}
    paths = [path.resolve() for path in inputs]
    short = [path.name if path.is_dir() else path.stem for path in paths]
    if len(set(paths)) < len(paths):
        raise InputError("this corpus is given twice.", max(paths, key=paths.count))
    names = short if len(set(short)) == len(short) else map(str, inputs)
    return {name: [path] for name, path in zip(names, inputs, strict=True)}
