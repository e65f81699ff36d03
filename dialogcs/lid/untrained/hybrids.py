"""Words that mix two languages inside them: *портити*, *Prüfunglar*, *filmों*, *check-karo*, *office-ku*."""

import numpy as np

from dialogcs.lid.untrained.derived import derived
from dialogcs.lid.untrained.evidence import Evidence
from dialogcs.lid.untrained.scripts import scripts_of
from dialogcs.lid.untrained.surzhyk import surzhyk

_STEM = 4
_HYPHENS = frozenset("-‐‑")
# A part is plainly one language's if it is this frequent there, and that is this share of all its uses.
_COMMON, _PLAINLY = 1e-5, 0.995


def hybrids(evidence: Evidence, scripts: set[str], counts: np.ndarray) -> np.ndarray:
    """Which forms are mixed: by script, by the parts of a compound, or by stem and affix.

    ``scripts`` are all those of the tagger's languages, and ``counts`` says how often each form is in the text.
    """
    forms, varieties = evidence.forms, evidence.varieties
    mixed = np.zeros(len(forms.parts), dtype=bool)
    if len(scripts) > 1:
        for at in np.flatnonzero(evidence.raw.max(axis=0) == 0).tolist():
            word = forms.parts[at]
            mixed[at] = min(word) < "ʯ" < max(word) and len(scripts.intersection(scripts_of(word))) > 1

    if {"rus", "ukr"} <= {variety.language for variety in varieties}:
        cyrillic = np.flatnonzero((np.array(forms.scripts) == "Cyrillic") & (forms.lengths >= _STEM))
        mixed[cyrillic] |= surzhyk([forms.parts[at] for at in cyrillic.tolist()])

    return forms.combine(np.logical_or, mixed) | _compounds(evidence) | derived(evidence, counts)


def _compounds(evidence: Evidence) -> np.ndarray:
    """Which forms have a part that is plainly of each language: by the lists, or as an ending, as in *office-ku*."""
    forms, listed = evidence.forms, evidence.listed
    plainly = (listed > _COMMON) & (listed > _PLAINLY * listed.sum(axis=0)) & (forms.lengths > 2)
    last = np.append(forms.starts[1:], len(forms.parts)) - 1
    hyphenated = last[[not _HYPHENS.isdisjoint(form) for form in forms.forms]]
    for row, variety in enumerate(evidence.varieties):
        endings = variety.romanisation.endings if variety.romanisation else ()
        for at in hyphenated.tolist():
            alone = evidence.in_script[row, at] and evidence.in_script[:, at].sum() == 1
            plainly[row, at] |= alone or forms.parts[at] in endings
    languages = np.array([variety.language for variety in evidence.varieties])
    present = [forms.combine(np.logical_or, plainly[languages == language].any(axis=0)) for language in set(languages)]
    return np.sum(present, axis=0) > 1
