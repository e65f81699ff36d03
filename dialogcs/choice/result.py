"""The table of choices: how often an answer is in its prompt's main language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dialogcs.choice.differences import difference, linked_by_prompts, shared_reference
from dialogcs.choice.labels import label_of
from dialogcs.choice.reading import read_choice
from dialogcs.choice.sequels import count_sequels
from dialogcs.choice.tables import BEFORE, CHOICE, EVERYONE, PARTNER, PRESENT
from dialogcs.errors import AnalysisError
from dialogcs.reasons import Reason
from dialogcs.result import Result
from dialogcs.social.findings import Claim, findings
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.rates import rate_intervals
from dialogcs.turns.attributes import MAX_LEVELS, Attribute, Attributes
from dialogcs.turns.direction import Who
from dialogcs.turns.features import main_language
from dialogcs.turns.openings import Openings, find_openings

_CELL = ["prompt_language", "before"]


@dataclass(frozen=True, repr=False, eq=False)
class ChoiceResult(Result):
    """What ``measure_choice`` finds: the table of ``choices``, and the ``sequels`` of mixed and coded turns."""

    choices: pd.DataFrame
    sequels: pd.DataFrame

    shown = ("attribute", "level", *_CELL, "openings", "followed", "ci_low", "ci_high", "p_holm", "reason")
    figure = "plot_choice"

    @property
    def summary(self) -> pd.DataFrame:
        return self.choices

    @property
    def reading(self) -> str:
        return "\n\n".join(read_choice(self.choices))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"choice": self.choices, "sequels": self.sequels}


def measure_choice(
    turns: pd.DataFrame,
    by: str | Sequence[str] | None = None,
    *,
    responder: Who = None,
    prompter: Who = None,
    speakers: pd.DataFrame | None = None,
    conversations: pd.DataFrame | None = None,
    seed: int = 0,
) -> ChoiceResult:
    """How often an answer is in its prompt's main language: the one with more than half of the language words.

    It needs no variation within a conversation, so it suits single prompts and scripted partners. It describes; the
    test of a response is the verdict on ``marked_code(turns, "main")``.

    Args:
        turns: From ``make_turns``.
        by: Attributes of the responder or the conversation, labels of the answer, or ``"partner"``. Each level is
            compared with a reference, which ``"model=gpt"`` names; as pairs, where both answered the same prompts.
        responder, prompter, speakers, conversations, seed: As in ``measure_accommodation``.

    Returns:
        A row for each ``prompt_language`` and for what the responder spoke ``before``: of everyone, and of each level.

    Example:
        >>> turns = pd.DataFrame({"conversation": 1, "speaker": list("ABAB"), "words": 2, "words_eng": [2, 2, 0, 2]})
        >>> choices = measure_choice(turns.assign(words_spa=2 - turns["words_eng"]), responder="B").summary
        >>> choices[["prompt_language", "before", "followed"]].to_numpy().tolist()
        [['eng', 'none', 1.0], ['spa', 'other', 0.0]]
    """
    if not isinstance(turns, pd.DataFrame):
        raise AnalysisError(f"turns must be a DataFrame, not {type(turns).__name__}. make_turns gives one.")
    speakers = _carried(turns, "speaker", "speaker") if speakers is None else speakers
    conversations = _carried(turns, "thread", "conversation") if conversations is None else conversations
    openings = find_openings(
        turns,
        main_language(turns).codes == 0,  # No figure uses this feature, but the random draws follow from it.
        responder=responder,
        prompter=prompter,
        speakers=speakers,
        conversations=conversations,
    )
    attributes = Attributes(openings.sequence.turns, speakers, conversations)
    names = [name for name in ([by] if isinstance(by, str) else by or ()) if name != PRESENT or attributes.locate(name)]
    labels = [name for name in names if attributes.is_label(name)]
    sequels = count_sequels(openings, attributes, labels)

    openings, choices = _choices(openings)
    who, prompt = openings.independence, _prompt_codes(openings)
    tables = [_rates(choices.assign(level=EVERYONE), who, prompt).assign(attribute=EVERYONE)]
    for attribute in _of_answers(names, labels, attributes, openings) if len(choices) else ():
        tables.append(_groups(choices, attribute, who, prompt, seed).assign(attribute=attribute.name))
    table = pd.concat([table.dropna(axis=1, how="all") for table in tables], ignore_index=True)
    return ChoiceResult(table.reindex(columns=[column.name for column in CHOICE.columns]), sequels)


def _carried(turns: pd.DataFrame, prefix: str, key: str) -> pd.DataFrame | None:
    """The table of speakers or conversations, from the attributes that ``make_turns`` gave the turns."""
    if prefix not in turns:
        return None
    table = turns.filter(regex=f"^{prefix}(_|$)").drop_duplicates(prefix).rename(columns={prefix: key})
    return table.rename(columns=lambda name: name.removeprefix(f"{prefix}_"))


def _choices(openings: Openings) -> tuple[Openings, pd.DataFrame]:
    """The openings whose prompt and answer both have a main language, and what was chosen in each."""
    main = main_language(openings.sequence.turns)
    code = pd.Series(main.codes).where(main.codes >= 0)
    participant = openings.sequence.participant
    last_own = code.groupby(participant).ffill().groupby(participant).shift().to_numpy()
    openings = openings[(main.codes[openings.prompt] >= 0) & (main.codes[openings.prompt + 1] >= 0)]
    prompt, answer, own = main.codes[openings.prompt], main.codes[openings.prompt + 1], last_own[openings.prompt + 1]
    before = pd.Categorical(np.select([np.isnan(own), own == prompt], ["none", "same"], "other"), BEFORE)
    language = np.asarray(main.categories)[prompt]
    return openings, pd.DataFrame({"prompt_language": language, "before": before, "followed": answer == prompt})


def _prompt_codes(openings: Openings) -> np.ndarray:
    """The same for prompts that have the same text."""
    turns = openings.sequence.turns
    if "text" not in turns:
        return np.arange(len(openings))
    return pd.factorize(turns["text"].iloc[openings.prompt], use_na_sentinel=False)[0]


def _of_answers(names: list[str], labels: list[str], known: Attributes, openings: Openings) -> Iterator[Attribute]:
    prompt, answer = openings.prompt, openings.prompt + 1
    for name in dict.fromkeys(names):
        if name in labels or name.partition("=")[0] == PARTNER:
            label = label_of(name, known, openings.sequence, np.arange(len(openings.sequence.turns)) - 1)
            yield label._replace(values=label.values.iloc[answer].reset_index(drop=True))
        else:
            yield known.between(name, prompt, answer)


def _rates(choices: pd.DataFrame, who: Independence, prompt: np.ndarray) -> pd.DataFrame:
    """A row for each level and cell. Answers to one prompt are not independent, where most prompts recur."""
    cells = choices.groupby(["level", *_CELL], observed=True)
    table = cells["followed"].agg(openings="size", followed="mean").reset_index().astype({"before": object})
    if table.empty:
        return table
    if np.mean(np.bincount(prompt)[prompt] > 1) > 0.5:
        who = linked_by_prompts(who, prompt) or who
    low, high = rate_intervals(choices["followed"].to_numpy(), np.ones(len(choices)), cells.ngroup().to_numpy(), who)
    return table.assign(level=table["level"].astype(str), ci_low=low, ci_high=high)


def _groups(choices: pd.DataFrame, by: Attribute, who: Independence, prompt: np.ndarray, seed: int) -> pd.DataFrame:
    """Each level's rates, and their tests against the reference's in the same cell."""
    if by.values.dtype == float or by.values.nunique() > MAX_LEVELS:
        return pd.DataFrame({"reason": [Reason.NO_GROUPS.format(most=MAX_LEVELS)]})
    rows = np.flatnonzero(by.values.notna())
    if not len(rows):
        return pd.DataFrame({"reason": [Reason.NOTHING_TO_COMPARE.value]})
    choices, who, prompt = choices.assign(level=by.values).iloc[rows], who[rows], prompt[rows]
    table, level = _rates(choices, who, prompt), choices["level"].astype(str).to_numpy()
    reference = shared_reference(level, who.person, by.reference)
    places, tests = choices.groupby(["level", *_CELL], observed=True).indices, []
    for own, *cell in table[["level", *_CELL]].itertuples(index=False):
        found = {} if own == reference else {"reason": Reason.NOT_IN_REFERENCE.value}
        if own != reference and (reference, *cell) in places:
            both = np.union1d(places[own, *cell], places[reference, *cell])
            followed = choices["followed"].to_numpy()[both]
            found = difference(followed, level[both] == own, who[both], combine(prompt[both]), seed)
        tests.append({"difference": found.get("estimate"), "p": found.get("p", np.nan)} | found)
    table = table.join(pd.DataFrame(tests).drop(columns=["ci_low", "ci_high"], errors="ignore"))
    if "reason" in table:  # The interval that it speaks of is not in this table.
        table["reason"] = table["reason"].where(table["p"].isna())
    corrected = holm(table["p"].to_numpy())
    finding = pd.Series(findings(corrected, Claim.DIFFER)).where(table["level"] != reference)
    return table.assign(reference=reference, p_holm=corrected, finding=finding)
