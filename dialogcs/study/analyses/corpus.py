"""What was read, and what of it is left out."""

from typing import TYPE_CHECKING

import pandas as pd

from dialogcs.schema import Column, Schema
from dialogcs.study.analysis import Analysis, Results
from dialogcs.wording import percent

if TYPE_CHECKING:
    from dialogcs.study.study import Study


_SCHEMAS = (
    Schema(
        "conversations",
        "a conversation, or a chain of replies, that has turns",
        (
            Column("conversation", "string", "Its id", "conversation"),
            Column("source", "string", "The file that it was read from", "file"),
            Column("speakers", "integer", "How many people have a turn in it", "figure"),
            Column("turns", "integer", "Its number of turns", "figure"),
            Column("words", "integer", "Its number of language words", "figure"),
            Column("share_<language>", "number", "The language's share of those words", "figure"),
            Column("second_language", "string", "Its second most used language, which `overall` is about", "figure"),
            Column("marked", "string", "Which of the analysed languages are marked in it", "figure"),
        ),
    ),
    Schema(
        "excluded",
        "a conversation or speaker that was left out",
        (
            Column("conversation", "string", "The conversation", "conversation"),
            Column("speaker", "string", "The speaker; empty if it is the whole conversation", "speaker"),
            Column("utterances", "integer", "How many utterances were left out of the turns", "figure"),
            Column("reason", "string", "Why", "figure"),
        ),
    ),
    Schema(
        "words",
        "a kind of token in one language",
        (
            Column("kind", "string", "word, mixed, ambiguous, name, other or untagged", "figure"),
            Column("language", "string", "The ISO 639-3 code; empty unless there is exactly one language", "figure"),
            Column("automatic", "boolean", "Whether a tagger gave the tags", "figure"),
            Column("tokens", "integer", "How many were read", "figure"),
        ),
    ),
    Schema(
        "notes",
        "something that a reader skipped, repaired or did not understand",
        (
            Column("source", "string", "The file", "file"),
            Column("topic", "string", "The kind of note", "figure"),
            Column("message", "string", "What was found, and what was done", "speech"),
            Column("line", "integer", "The line where it was first found", "figure"),
            Column("times", "integer", "How often it was found", "figure"),
            Column("words", "integer", "How many of the source's words are no tokens for this reason", "figure"),
        ),
    ),
)


def finish(found: Results, study: "Study") -> None:
    found.tables = {"conversations": study.conversations, "excluded": study.excluded}
    found.tables |= {"words": study.corpus.tokens, "notes": study.corpus.transcripts.notes}
    found.notes = [] if study.settings.feature_name else _about_tags(study.corpus.tokens)


def _about_tags(tokens: pd.DataFrame) -> list[str]:
    """A sentence each on the words that a tagger gave a language, and on those that have none."""
    words = tokens[tokens["kind"] != "other"]
    automatic = words.loc[words["automatic"].astype(bool), "tokens"].sum() / max(words["tokens"].sum(), 1)
    untagged = words.loc[words["kind"] == "untagged", "tokens"].sum()
    said = []
    if automatic:
        which = "The words" if automatic == 1 else f"{percent(automatic)} of the words had no language tag, and"
        said.append(f"{which} were tagged automatically. Check a sample of the tags before you publish.")
    if untagged:
        said.append(f"{untagged:,} word(s) have no known language, and count for none.")
    return said


ANALYSIS = Analysis("corpus", _SCHEMAS, [], finish)
