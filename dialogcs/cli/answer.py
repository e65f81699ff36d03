"""The answer, as the command prints it: a line for each subject, their paragraphs, and the rival explanations."""

import numpy as np
import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.accommodation.words import sentences
from dialogcs.advice import as_flags
from dialogcs.cli.common import say, show_table, wrapped
from dialogcs.study import Study
from dialogcs.wording import interval, number, p_value, points


def show_answer(study: Study) -> None:
    verdict = study.verdict
    show_table(_figures(study), "Answers in kind in the next turn, in points above what each baseline expects:")
    for at, (subject, paragraph) in enumerate(zip(study.subjects, study.reading, strict=True)):
        row, twin = verdict.iloc[at], study.twin(subject)
        if twin != subject and row["triggers"] and row["p_holm"] == verdict["p_holm"][study.subjects.index(twin)]:
            paragraph = f"{subject.title}: {sentences(row)[0]} These are the same turns as for {twin.title}."
        elif row["finding"] == Finding.CANNOT_TELL and verdict.duplicated(["finding", "turn_lengths"])[at]:
            paragraph = f"{subject.title}: {sentences(row)[0]}"
        say(f"\n{wrapped(as_flags(paragraph))}")
        if not at:
            _show_rivals(study.rivals[study.rivals[study.key] == subject.id])


def _figures(study: Study) -> pd.DataFrame:
    """Where one side hardly varies, an estimate would mislead, however narrow its interval."""
    verdict = study.verdict.copy()
    hidden = ["estimate", "ci_low", "ci_high", "p_holm", "local_estimate", "analytic_estimate"]
    verdict.loc[verdict["finding"] == Finding.CANNOT_TELL, hidden] = np.nan
    return pd.DataFrame(
        {
            "": [subject.title for subject in study.subjects],
            "finding": verdict["finding"],
            "matched": verdict["estimate"].map(points),
            "95% interval": map(interval, verdict["ci_low"].map(points), verdict["ci_high"].map(points)),
            "p": verdict["p_holm"].map(p_value),
            "informative triggers": verdict["informative"].map(number),
            "conversations": verdict["conversations"].map(number),
            "local": verdict["local_estimate"].map(points),
            "analytic": verdict["analytic_estimate"].map(points),
        }
    )


def _show_rivals(rivals: pd.DataFrame) -> None:
    if len(rivals):
        say("\n  Could something else explain it?")
    width = max(map(len, rivals["rival"]), default=0)
    for rival, status, words in zip(rivals["rival"], rivals["status"], rivals["words"], strict=True):
        say(f"  {rival:<{width}}  {status}\n{wrapped(words, ' ' * 6)}")
