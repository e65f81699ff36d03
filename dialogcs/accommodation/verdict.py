"""From the evidence to a finding.

It rests on one test for each subject, since some cell of a large table is significant by chance in about half of
all studies. The other tests can only take away from what that one claims, so they need no correction for being several.
"""

from enum import StrEnum

import numpy as np
import pandas as pd

from dialogcs.accommodation.tables import VERDICT
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.features import MAIN, OVERALL

# With fewer informative triggers than this, or a wider interval, finding nothing says nothing.
FEW_TRIGGERS = 30
WIDE_INTERVAL = 0.3
# Nor is anything found with fewer than this.
FEWEST_TRIGGERS = 10
# Blocks of five turns let through about this share of an effect of long shared topics, since one may end in a block.
LEAK = 0.15
# Below this `variation`, one side hardly varies.
STEADY = 0.15

RIVALS = {"drift": ("", "local_"), "repeats": ("local_", "masked_local_"), "wrong_speaker": ("far_edges_", "edges_")}
"""For each rival that has an estimate, how the columns begin of the effect with it, and with it removed."""


class Finding(StrEnum):
    """What the data show about a subject, or what may be said of one row of a table."""

    ACCOMMODATION = "accommodation"
    PRIMING = "priming"
    REPETITION = "repetition"
    ASSOCIATION = "association"
    DIVERGENCE = "divergence"
    NO_EVIDENCE = "no evidence"
    TOO_FEW_DATA = "too few data"
    CANNOT_TELL = "cannot tell"


class Status(StrEnum):
    """What became of a rival explanation."""

    RULED_OUT = "ruled out"
    ACCOUNTS_FOR = "can account for it"
    CANNOT_BE_TOLD = "cannot be told"
    NO_EFFECT = "nothing to explain"


def judge(evidence: pd.DataFrame) -> pd.DataFrame:
    """The verdict, from a row of ``AccommodationResult.evidence`` for each subject. Its tests are ``corrected``."""
    declared = [column.name for column in VERDICT.columns]
    verdict = evidence.reset_index(drop=True).infer_objects()
    verdict = verdict.reindex(columns=[name for name in verdict if name not in declared] + declared)
    main_leads = bool(verdict["turn_lengths"].notna().any())
    for test in ("", "local_", "masked_local_", "edges_"):
        p = verdict[f"{test}p"].astype(float).where(verdict["informative"] >= FEWEST_TRIGGERS)
        verdict[f"{test}p_holm"] = corrected(p, verdict.get("language"), main_leads)
    return verdict.assign(**pd.DataFrame([_judged(row) for _, row in verdict.iterrows()]))


def corrected(p: pd.Series, subject: pd.Series | None, main_leads: bool = False) -> pd.Series:
    """Holm's correction of the single languages' tests among themselves, and of those of ``overall`` likewise.

    Unless it leads, ``main`` is a second try at the question that ``overall`` asks, and is corrected with it.

    >>> corrected(pd.Series([0.5, 0.03, 0.4, 0.03]), pd.Series(["overall", "spa", "eng", "main"])).tolist()
    [0.5, 0.06, 0.4, 0.06]
    """
    subject = pd.Series(subject, p.index, dtype=object)
    is_general = subject.isin([OVERALL, MAIN])
    apart = p.groupby(subject.where(is_general, "")).transform(holm)
    return apart if main_leads else apart.mask(subject == MAIN, holm(p.where(is_general).to_numpy()))


def own_findings(p: pd.Series | np.ndarray, effect: pd.Series | np.ndarray) -> np.ndarray:
    """What each row's own test shows, from its corrected ``p`` and the sign of its ``effect``, before any rival."""
    p, effect = np.asarray(p, dtype=float), np.asarray(effect, dtype=float)
    when = {
        Finding.TOO_FEW_DATA: np.isnan(p) | np.isnan(effect),
        Finding.NO_EVIDENCE: p >= ALPHA,
        Finding.ACCOMMODATION: effect > 0,
    }
    codes = np.array([finding.value for finding in (*when, Finding.DIVERGENCE)], dtype=object)
    return codes[np.select(list(when.values()), list(range(len(when))), len(when))]


def limited_by(findings: pd.Series, verdict: pd.Series | str) -> pd.Series:
    """Single speakers and the hazard ratio have no test of the rivals, so they claim no more than the ``verdict``.

    >>> limited_by(pd.Series(["accommodation", "divergence", "no evidence"]), "repetition").tolist()
    ['repetition', 'association', 'no evidence']
    """
    verdict = pd.Series(verdict, findings.index)
    follows = findings.isin([Finding.ACCOMMODATION, Finding.REPETITION])
    unsupported = (follows | (findings == Finding.DIVERGENCE)) & (verdict != findings)
    fallback = np.where(follows & (verdict == Finding.REPETITION), Finding.REPETITION, Finding.ASSOCIATION)
    return findings.mask(unsupported, fallback.astype(object))


def _judged(row: pd.Series) -> dict[str, object]:
    found: dict[str, object] = {}
    for rival, (before, after) in RIVALS.items():
        found[rival] = _status(row, rival).value
        has_effect = _is_tested(row, rival) and _size(row, f"{before}estimate") > 0
        found[f"{rival}_share"] = (
            np.clip(1 - row[f"{after}estimate"] / row[f"{before}estimate"], 0, 1) if has_effect else np.nan
        )
    # To rule out long topics says nothing if the corpus's own are shorter.
    topics = Status.RULED_OUT if row["topics_ruled_out"] <= row["topic_length_low"] else Status.CANNOT_BE_TOLD
    found["topics"] = (topics if found["drift"] != Status.NO_EFFECT and row["estimate"] > 0 else Status.NO_EFFECT).value
    return found | {"finding": _finding(row).value}


def _size(row: pd.Series, column: str) -> float:
    """A figure in the direction of the effect, so that divergence faces the same rivals as accommodation."""
    return float(row[column] * np.sign(row["estimate"]))


def _limits(row: pd.Series, test: str) -> list[float]:
    """A test's interval, in the direction of the effect."""
    return sorted([_size(row, f"{test}ci_low"), _size(row, f"{test}ci_high")])


def _holds(row: pd.Series, test: str) -> bool:
    if test == "local_" and _limits(row, test)[0] <= LEAK * (_size(row, "estimate") - _size(row, "local_estimate")):
        return False
    return bool(row[f"{test}p_holm"] < ALPHA and _size(row, f"{test}estimate") > 0)


def _is_tested(row: pd.Series, rival: str) -> bool:
    """Drift is a rival for any effect, and the others for one that is left among neighbouring turns."""
    return _holds(row, "") and (rival == "drift" or _holds(row, "local_"))


def _status(row: pd.Series, rival: str) -> Status:
    """A rival is ruled out if an effect is left without it, and can account for it if what is left is surely less."""
    if not _holds(row, "") or pd.notna(row["turn_lengths"]):
        return Status.NO_EFFECT
    before, after = RIVALS[rival]
    if not _is_tested(row, rival):
        return Status.CANNOT_BE_TOLD
    if _holds(row, after):
        return Status.RULED_OUT
    was, is_now = _size(row, f"{before}estimate"), _size(row, f"{after}estimate")
    nothing_left = row[f"{after}p"] == 1 and is_now == 0  # No answer at all counts under the mask.
    lost_to_correction = row[f"{after}p"] < ALPHA <= row[f"{after}p_holm"] and is_now > 0
    less_left = _limits(row, after)[1] < was and not lost_to_correction
    return Status.ACCOUNTS_FOR if was > 0 and (nothing_left or less_left) else Status.CANNOT_BE_TOLD


def _finding(row: pd.Series) -> Finding:
    follows = _holds(row, "") and row["estimate"] > 0
    if pd.notna(row["turn_lengths"]) or (row["variation"] < STEADY and not follows):
        return Finding.CANNOT_TELL
    if not _holds(row, ""):
        enough = row["informative"] >= FEW_TRIGGERS and row["ci_high"] - row["ci_low"] <= WIDE_INTERVAL
        return Finding.NO_EVIDENCE if enough else Finding.TOO_FEW_DATA
    if not _holds(row, "local_"):
        return Finding.ASSOCIATION
    if row["has_words"] and not _holds(row, "masked_local_"):
        return Finding.REPETITION if follows else Finding.ASSOCIATION
    if _status(row, "wrong_speaker") == Status.ACCOUNTS_FOR:
        return Finding.ASSOCIATION
    return Finding.ACCOMMODATION if follows else Finding.DIVERGENCE
