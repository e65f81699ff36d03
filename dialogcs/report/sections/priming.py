"""Whether one switch leads to another."""

from collections.abc import Iterator

from dialogcs.priming.words import priming_in_words
from dialogcs.report.blocks import Block, Folded, Table, Text
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import TESTED, in_ratios, was_run
from dialogcs.study import Study
from dialogcs.wording import term

TITLE = "One switch after another"

_TERMS = {
    "own_prime": "Own prime",
    "partner_prime": "Partner’s prime",
    "own_decay": "Own prime × twice as far back",
    "partner_decay": "Partner’s prime × twice as far back",
    "own_word_boost": "Own prime × a word in common",
    "word_boost": "Partner’s prime × a word in common",
    "own_matrix_prime": "Matrix language of own prime",
    "partner_matrix_prime": "Matrix language of partner’s prime",
}
_PRIMED = {
    "mixed": "a mixed utterance",
    "has_insertion": "an utterance with an insertion",
    "has_alternation": "an utterance with an alternation",
    "has_tag": "an utterance with a tag switch",
    "has_mixed_word": "an utterance with a mixed word",
}


def blocks(report: Report) -> Iterator[Block]:
    effects = report.table("priming")
    if effects.empty:
        return
    yield Text(
        f"A prime is {_primed(report.study)} among the last five that a speaker said, or heard. Each speaker is "
        "compared with themselves, in utterances of like length and position."
    )
    yield report.whom()
    yield Text(priming_in_words(effects.set_index("term")))
    if effects["odds_ratio"].isna().all():
        return
    columns = {"Term": "term", "Outcome": "outcome", **in_ratios(), **TESTED}
    note = "Above 1, the outcome is likelier. A row with × multiplies the prime’s ratio."
    rows = effects.assign(
        term=[_TERMS.get(name, term(name)) for name in effects["term"]],
        outcome=effects["outcome"].replace({"main_matrix": "same matrix language"}).map(term),
    )
    table = Table.of("Priming of switches", rows, columns, note=note, tests="whether the ratio is 1", most=60)
    yield table if report.study.settings.priming_formula else Folded("In detail", [table])


def _primed(study: Study) -> str:
    return _PRIMED[study.tables["priming"]["outcome"].iloc[0]]


def method(study: Study) -> Iterator[str]:
    if was_run(study, "priming", "odds_ratio"):
        yield (
            "Priming of switches (after Fricke & Kootstra, 2016) was estimated by logistic regression over utterances, "
            "with an intercept for each speaker in each conversation and controls for length and position; a prime was "
            f"{_primed(study)} among the speaker’s last five, or the last five that they had heard."
        )
