"""The sections of the report, in order. Each yields its blocks, and one that yields none is left out."""

from dialogcs.report.sections import accommodation, answer, choices, conversations, corpus, latency, mixing, speakers

__all__ = ["SECTIONS"]

SECTIONS = (
    ("answer", "The answer", answer.answer),
    ("corpus", "The corpus", corpus.blocks),
    ("accommodation", "How much", accommodation.blocks),
    ("latency", "How soon", latency.blocks),
    ("speakers", "Who follows whom", speakers.blocks),
    ("mixing", "How mixed", mixing.blocks),
    ("choices", "The analyst’s choices", choices.blocks),
    ("conversations", "The conversations", conversations.blocks),
    ("methods", "Methods", answer.citation),
)
