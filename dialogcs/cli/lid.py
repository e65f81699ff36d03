"""``dialogcs lid``: train taggers, and score them."""

from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dialogcs.cli.common import Inputs, listed, say, show_table, with_flag_groups
from dialogcs.cli.lid_train import train
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.tag_flags import TaggerFlags
from dialogcs.cli.tag_outputs import Overwrite, check_names, check_nothing_is_lost

if TYPE_CHECKING:
    from dialogcs.lid import Tagger


app = typer.Typer(help="Train a word-level language tagger, or score one on tagged text.", no_args_is_help=True)


def evaluate(
    inputs: Inputs,
    choice: TaggerFlags,
    reading: ReadFlags,
    only: Annotated[
        str | None, typer.Option(help="Score only the tokens with these gold labels: spa,eng.", metavar="LABELS")
    ] = None,
    own_labels: Annotated[
        bool, typer.Option("--own-labels", help="Score a trained tagger on the files' tags as they are spelt.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="Write the scores and the confusion matrix to this table.", metavar="FILE")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Score a tagger against the tags of INPUT: precision, recall, F1 and the confusion matrix.

    Without --languages or --tagger, it scores the untrained tagger for the languages of INPUT.
    """
    from corpora_adapters import InputError, read
    from corpora_adapters.interface import write_table
    from dialogcs.lid import Tagger, evaluate_tagger
    from dialogcs.lid.tagging import check_gold

    if own_labels and choice.tagger is None:
        raise InputError("--own-labels needs a trained --tagger.")
    check_names([out], [*inputs, *choice.files()])
    tagger = _explained(choice.build(), reading.options()["tags"]) if choice.asked else None
    unknown = [label for label in tagger.labels if tagger.meaning(label) is None] if tagger else []
    if unknown and not own_labels:
        say(f"Scoring the tags as they are spelt, since --tags does not say what these mean: {', '.join(unknown)}.")
        own_labels = True
    transcripts = read(inputs, reading.format, **reading.options(), keep_unknown_tags=own_labels)
    if tagger is None:
        shares = transcripts.tokens["language"].value_counts(normalize=True)
        if (shares >= 0.01).sum() < 2:
            raise InputError("the input is not tagged in two languages. Give tagged text, and name its --languages.")
        tagger = Tagger.for_languages(shares.index[shares >= 0.01], check=choice.language_check)
        say(f"Scoring the untrained tagger for {', '.join(tagger.languages)}.")
    if own_labels:
        from dialogcs.lid.trained import evaluate_own_labels

        check_gold(transcripts)
        result = evaluate_own_labels(tagger, transcripts, listed(only) or None)
    else:
        result = evaluate_tagger(tagger, transcripts, listed(only) or None)

    if seen := tagger.trained_on(transcripts):
        more = f" and {len(seen) - 1:,} more" if len(seen) > 1 else ""
        say(
            f"Warning: the tagger was trained on {seen[0]}{more}, so "
            "these scores are too high. Score it on text that it has not seen.",
            error=True,
        )
    show_table(result.scores.reset_index(), "Scores", digits=4)
    say(f"\nMacro F1 {result.macro_f1:.4f}, weighted F1 {result.weighted_f1:.4f}, accuracy {result.accuracy:.4f}")
    confusion = result.confusion.rename_axis(columns=None)
    show_table(confusion.reset_index(allow_duplicates=True), "Confusion matrix (a column for each predicted label)")
    if out is not None:
        if not overwrite:
            check_nothing_is_lost(result.table(), out)
        write_table(result.table(), out)
        say(f"\nThe scores are in {out}.")


def _explained(tagger: "Tagger", tags: dict[str, str]) -> "Tagger":
    """The tagger, with ``tags`` as the meanings of those of its labels that have none."""
    unknown = {label.lower() for label in tagger.labels if tagger.meaning(label) is None}
    explained = copy(tagger)
    explained.meanings = {**tagger.meanings, **{tag: tags[tag] for tag in tags if tag.lower() in unknown}}
    return explained


app.command()(with_flag_groups(train))
app.command()(with_flag_groups(evaluate))
