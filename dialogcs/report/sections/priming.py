"""Whether one switch leads to another."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.priming.model import CAUTION
from dialogcs.report.blocks import Block, Table, Text
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import in_ratios, interval_and_p
from dialogcs.stats.randomisation import ALPHA
from dialogcs.study import Study
from dialogcs.wording import number, p_value, term

__all__ = ["TITLE", "blocks", "method"]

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
_WHOSE = {"own_prime": "the speaker’s own", "partner_prime": "a partner’s"}
_DECAY = {"own_prime": "own_decay", "partner_prime": "partner_decay"}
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
    if effects["odds_ratio"].isna().all() and effects["reason"].nunique() == 1:
        yield Text(f"Priming of switches cannot be estimated ({effects['reason'].iloc[0]}).", "aside")
        return
    is_default = not report.study.settings.priming_formula
    yield Text(
        f"A prime is {_primed(report.study)} among the last five that a speaker said, or heard. Each speaker is "
        "compared with themselves, in utterances of like length and position."
    )
    if is_default and (said := " ".join(_primes(effects))):
        yield Text(said)
    if (effects["ci_low"] > 1).any():
        yield Text(CAUTION)
    columns = {"Term": "term", "Outcome": "outcome", **in_ratios(), "p": ("p", p_value)}
    note = (
        "Above 1, the outcome is likelier. A row with × multiplies the prime’s ratio: below 1, its effect fades. "
        "A slow drift that partners share raises the primes’ ratios too. The p-values are not corrected."
    )
    rows = effects.assign(
        term=[_TERMS.get(name, term(name)) for name in effects["term"]],
        outcome=effects["outcome"].replace({"main_matrix": "same matrix language"}).map(term),
    )
    yield Table.of("Priming of switches", rows, columns, folded=is_default, note=note, most=60)


def _primed(study: Study) -> str:
    return _PRIMED[study.tables["priming"]["outcome"].iloc[0]]


def _primes(effects: pd.DataFrame) -> Iterator[str]:
    fading = effects[effects["ci_high"] < 1].set_index("term")["odds_ratio"]
    for _, row in effects[effects["term"].isin(_WHOSE)].dropna(subset=["odds_ratio", "ci_low"]).iterrows():
        whose, ratio = _WHOSE[row["term"]], number(row["odds_ratio"], 2)
        test = interval_and_p(row, "p")
        if row["p"] < ALPHA:
            yield f"Right after {whose} prime, the odds of mixing are {ratio} times those without one ({test})."
            if row["odds_ratio"] > 1 and (decay := fading.get(_DECAY[row["term"]])):
                later = row["odds_ratio"] * decay**2
                left = f"to {number(later, 2)} times" if later > 1 else "and the model leaves none of it"
                yield f"That fades, {left} when the prime is four utterances back."
        else:
            yield f"No effect of {whose} prime is shown (odds ratio {ratio}, {test})."


def method(study: Study) -> Iterator[str]:
    if "priming" in study.tables and study.tables["priming"]["odds_ratio"].notna().any():
        yield (
            "Priming of switches (after Fricke & Kootstra, 2016) was estimated by logistic regression over utterances, "
            "with an intercept for each speaker in each conversation and controls for length and position; a prime was "
            f"{_primed(study)} among the speaker’s last five, or the last five that they had heard."
        )
