"""``dialogcs lid train``."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from dialogcs.cli.common import Inputs, flag_in, listed, progress, say, show_table
from dialogcs.cli.read_flags import ReadFlags

_flag, _general = flag_in("Neural models"), flag_in("Options")


@dataclass
class ModelFlags:
    seed: Annotated[int | None, _general("The random seed (0).")] = None
    spell_numbers: Annotated[bool | None, _general("Read 100 as one hundred.", "--spell-numbers")] = None
    word_lists: Annotated[
        str | None,
        _general("For crf: the word lists to consult, or none. Chosen from the data.", metavar="CODES"),
    ] = None
    encoder: Annotated[str | None, _flag("For cnn: a Hugging Face name or a folder (MuRIL).")] = None
    whole_words: Annotated[
        bool | None, _flag("For tnn and seq2seq: no character n-grams, as in the paper.", "--whole-words")
    ] = None
    epochs: Annotated[int | None, _flag("The most passes over the data (30).")] = None
    patience: Annotated[int | None, _flag("Stop after this many passes without gain (3).")] = None
    learning_rate: Annotated[float | None, _flag("Adam's step size (0.002).")] = None
    batch_words: Annotated[int | None, _flag("The words in one step (512).")] = None
    width: Annotated[int | None, _flag("The size of embeddings and hidden layers (128).")] = None
    dropout: Annotated[float | None, _flag("The share of units dropped in training (0.2).")] = None
    device: Annotated[str | None, _flag("cpu, cuda or mps. A GPU is taken if there is one.")] = None

    def options(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value is not None}
        if self.word_lists is not None:
            given["word_lists"] = [code for code in listed(self.word_lists) if code.lower() != "none"]
        return given


def train(
    inputs: Inputs,
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to save the model in.", metavar="FOLDER")],
    flags: ModelFlags,
    reading: ReadFlags,
    model: Annotated[str, typer.Option(help="crf, or with the neural extra cnn, tnn or seq2seq.")] = "crf",
    note: Annotated[str, typer.Option(help="Your note on the data, saved with the model.", show_default=False)] = "",
    trust_automatic: Annotated[
        bool, typer.Option("--trust-automatic", help="Also learn from the tags of `dialogcs tag`, once checked.")
    ] = False,
) -> None:
    """Train a tagger on tagged text or transcripts, for use with --tagger."""
    import pandas as pd

    from corpora_adapters import read
    from dialogcs.lid.trained.folder import check_target
    from dialogcs.lid.trained.settings import model_name, settings_for
    from dialogcs.lid.trained.training import model_class, train_on_transcripts

    # All that can be refused is refused before the wait.
    model, options, read_options = model_name(model), flags.options(), reading.options()
    settings_for(model, options)
    model_class(model)
    check_target(out)
    transcripts = read(inputs, reading.format, **read_options, keep_unknown_tags=True)
    options |= {"trust_automatic": trust_automatic, "meanings": read_options["tags"], "note": note}
    tagger = train_on_transcripts(transcripts, model, progress=progress, **options)
    tagger.save(out)

    data, facts = tagger.training, tagger.fitted.facts
    meanings = {label: tagger.meaning(label) for label in tagger.labels}
    table = {
        "label": tagger.labels,
        "means": [meaning and (meaning.language or meaning.kind) for meaning in meanings.values()],
        "tokens": list(data["tokens_by_label"].values()),
    }
    say(f"Trained {model} on {data['tokens']:,} tokens in {data['sentences']:,} sentences.")
    show_table(pd.DataFrame(table))
    for topic, times in transcripts.notes.groupby("topic", sort=False)["times"].sum().items():
        say(f"Noted in reading: {topic} ({times:,}). `dialogcs inspect` has the details.")
    if data["tokens_without_label"]:
        say(f"{data['tokens_without_label']:,} tokens have no tag, and were context only.")
    if facts.get("word_lists"):
        say(f"Word lists: {', '.join(facts['word_lists'])}.")
    if "held_out_accuracy" in facts:
        kept = f"Kept epoch {facts['best_epoch']} of {facts['epochs_run']}"
        say(f"{kept}, with accuracy {facts['held_out_accuracy']:.3f} on the held-out sentences that chose it.")
    if unknown := [label for label, meaning in meanings.items() if meaning is None]:
        say(
            f"The meaning of {', '.join(unknown)} is not known. The model can be scored as it is. To tag with it, "
            f"train with --tags {','.join(f'{label}=LANGUAGE' for label in unknown)}, or fill in meanings in its "
            "model.json."
        )
    say(f"Saved to {out}. Score it on other files with `dialogcs lid evaluate FILES --tagger {out}`.")
