"""Each speaker against themselves, by a label of their utterances, such as whom they speak to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.choice.differences import shared_reference, within_speakers
from dialogcs.choice.reading import read_labels
from dialogcs.choice.tables import ABSENT, EVERYONE, LABELS, MIXED, PARTNER, PRESENT
from dialogcs.mixing import mixing_by_utterance
from dialogcs.reasons import Reason
from dialogcs.result import Result
from dialogcs.social.findings import Claim, findings
from dialogcs.stats.grouping import combine
from dialogcs.stats.multiplicity import holm
from dialogcs.turns.attributes import MAX_LEVELS, Attribute, Attributes, Whose
from dialogcs.turns.direction import Who, is_by
from dialogcs.turns.features import analysed_languages, main_language
from dialogcs.turns.people import People
from dialogcs.turns.words import VOCALISATIONS

_FEWEST = 10


@dataclass(frozen=True, repr=False, eq=False)
class LabelResult(Result):
    """What ``compare_labels`` finds: a row of ``labels`` for each outcome, label and level."""

    labels: pd.DataFrame

    shown = ("outcome", "attribute", "level", "reference", "estimate", "ci_low", "ci_high", "p_holm", "reason")
    figure = "plot_labels"

    @property
    def summary(self) -> pd.DataFrame:
        return self.labels

    @property
    def reading(self) -> str:
        return "\n\n".join(read_labels(self.labels))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"labels": self.labels}


def compare_labels(
    transcripts: Transcripts,
    by: str | Sequence[str] = PARTNER,
    *,
    control: str | Sequence[str] = (),
    responder: Who = None,
    prompter: Who = None,
    vocalisations: Iterable[str] = VOCALISATIONS,
    seed: int = 0,
) -> LabelResult:
    """Does the same speaker use another language, or mix more, in utterances that have another label?

    Args:
        transcripts: With language tags; or a ConvoKit corpus.
        by: Columns of the utterances, such as an addressee or a code; ``"partner"``, the role of whoever spoke last;
            or ``"present"``, whether someone of each role takes part. ``"add=MOT"`` names the reference level.
        control: Attributes or labels in which the utterances that are compared must agree.
        responder, prompter: Only these speakers, or only what they say after these, such as ``"role=child"``.
        vocalisations, seed: As in ``compare_usage``.

    Returns:
        Each level's difference from the reference, in the shares of utterances that are mainly in each language, and
        that are mixed.

    Example:
        >>> from corpora_adapters import read
        >>> found = compare_labels(read("examples/mia.csv"), "partner=mother", responder="role=child").summary
        >>> found[["outcome", "level", "reference"]].iloc[0].tolist()
        ['main_eng', 'father', 'mother']
    """
    transcripts = Transcripts.of(transcripts)
    tables = (transcripts.speakers, transcripts.conversations)
    mixing = mixing_by_utterance(transcripts, vocalisations=vocalisations).rename(columns={"language_words": "words"})
    rows = transcripts.utterances.reset_index(drop=True)
    known, partner = Attributes(rows, *tables), _last_other_speaker(rows)
    person = known.locate("person", [Whose.SPEAKER])
    people = People(rows.assign(person=known.values(*person)) if person else rows)
    chosen = is_by(responder, rows, *tables) & (mixing["measured"] & (mixing["words"] > 0)).to_numpy(bool)
    if prompter:
        chosen &= (partner >= 0) & is_by(prompter, rows, *tables)[partner]
    who, main, languages = people.independence(), main_language(mixing), sorted(analysed_languages(mixing))
    outcomes = {f"main_{code}": main == code for code in languages} | {MIXED: mixing["mixed"].to_numpy(bool)}
    speaker = who.person
    for name in [control] if isinstance(control, str) else control:
        held = pd.factorize((known.label(name) if known.is_label(name) else known.find(name)).values)[0]
        speaker, chosen = combine(speaker, held + 1), chosen & (held >= 0)

    found = []
    for name in dict.fromkeys([by] if isinstance(by, str) else by):
        for heading, in_level, in_reference in _contrasts(name, known, people, partner, chosen):
            both = np.flatnonzero(in_level | in_reference)
            for outcome, values in outcomes.items():
                rates = {"rate": values[in_level].mean(), "reference_rate": values[in_reference].mean()}
                test = {"reason": Reason.FEW_LABELLED.format(least=_FEWEST)}
                if min(in_level.sum(), in_reference.sum()) >= _FEWEST:
                    test = within_speakers(values[both], in_level[both], speaker[both], who[both], seed)
                found.append({"outcome": outcome, **heading, "utterances": in_level.sum()} | rates | test)
    table = pd.DataFrame(found, columns=[column.name for column in LABELS.columns])
    corrected = table["p"].astype(float).groupby(table["attribute"]).transform(holm)
    return LabelResult(table.assign(p_holm=corrected, finding=findings(corrected, Claim.DIFFER)))


def labels_among(names: Sequence[str], transcripts: Transcripts) -> list[str]:
    """Those of the names that change while a speaker talks, and so make no groups of speakers."""
    if not names or transcripts.utterances.empty:
        return []
    known = Attributes(transcripts.utterances, transcripts.speakers, transcripts.conversations)
    return [name for name in names if known.is_label(name) or _is_ours(name, known, PARTNER, PRESENT)]


def _is_ours(name: str, known: Attributes, *ours: str) -> bool:
    """A column of the user's own goes before one that is worked out here."""
    word = name.partition("=")[0]
    return word in ours and not known.locate(word)


def label_of(name: str, known: Attributes, people: People, partner: np.ndarray) -> Attribute:
    """Each row's label, given the row that it answers."""
    if not _is_ours(name, known, PARTNER):
        return known.label(name)
    values = roles(known, people).reindex(partner).reset_index(drop=True)
    return Attribute(PARTNER, Whose.PROMPTER, values, name.partition("=")[2] or None)


def roles(known: Attributes, people: People, or_names: bool = True) -> pd.Series:
    """The role of each row's speaker. Where all have the same or none, their name; or else ``all``."""
    if known.locate("role") and (role := known.find("role").values).nunique() > 1:
        return role
    return pd.Series(people.speaker.names[people.speaker.codes] if or_names else [EVERYONE] * len(people.speaker.codes))


def _last_other_speaker(rows: pd.DataFrame) -> np.ndarray:
    """For each utterance, the position of the one that its speaker's run of utterances answers; -1 if there is none."""
    answered = pd.Index(rows["utterance"]).get_indexer(rows["reply_to"])
    speaker = pd.factorize(rows["speaker"])[0]
    continues = (answered >= 0) & (speaker[answered] == speaker) & (answered == np.arange(len(rows)) - 1)
    first_of_run = np.maximum.accumulate(np.where(continues, 0, np.arange(len(rows))))
    answered = answered[first_of_run]
    return np.where(speaker[answered] == speaker, -1, answered)


def _contrasts(
    name: str, known: Attributes, people: People, partner: np.ndarray, chosen: np.ndarray
) -> Iterator[tuple[dict[str, str], np.ndarray, np.ndarray]]:
    """What is compared, and the rows of each side. Only the commonest levels are taken."""
    if _is_ours(name, known, PRESENT):
        role, conversation = roles(known, people), people.conversation.codes
        for level in role.value_counts().index[:MAX_LEVELS]:
            has_role = (role == level).to_numpy()
            there, others = np.bincount(conversation, has_role)[conversation] > 0, chosen & ~has_role
            if (others & there).any() and (others & ~there).any():
                yield {"attribute": name, "level": str(level), "reference": ABSENT}, others & there, others & ~there
        return
    label = label_of(name, known, people, partner)
    sizes = label.values[chosen].dropna().astype(str).value_counts()
    rows = np.flatnonzero(chosen & label.values.notna())
    levels = label.values.iloc[rows].astype(str).to_numpy()
    reference = shared_reference(levels, people.speaker.codes[rows], label.reference) if len(rows) else ""
    in_reference = chosen & (label.values == reference).to_numpy()
    for level in sizes.index[:MAX_LEVELS].drop(reference, errors="ignore"):
        heading = {"attribute": label.name, "level": level, "reference": reference}
        yield heading, chosen & (label.values == level).to_numpy(), in_reference
