"""The analyses of a study, in the order of their tables and of the report's sections."""

from dialogcs.errors import AnalysisError
from dialogcs.study.analyses import (
    accommodation,
    alignment,
    choice,
    corpus,
    development,
    latency,
    mixing,
    priming,
    sites,
    speakers,
    usage,
    verdict,
)
from dialogcs.study.analysis import Analysis
from dialogcs.study.settings import Settings

__all__ = ["ANALYSES", "chosen_analyses"]

ANALYSES = [
    verdict.ANALYSIS,
    choice.ANALYSIS,
    development.ANALYSIS,
    accommodation.ANALYSIS,
    latency.ANALYSIS,
    speakers.ANALYSIS,
    mixing.ANALYSIS,
    sites.ANALYSIS,
    usage.ANALYSIS,
    priming.ANALYSIS,
    alignment.ANALYSIS,
    corpus.ANALYSIS,
]
_ALWAYS = ("verdict", "corpus")


def chosen_analyses(settings: Settings) -> list[Analysis]:
    """Those that ``settings.only`` names, with the verdict and the description of the corpus; by default, all."""
    names = [analysis.name for analysis in ANALYSES]
    if unknown := [name for name in settings.only if name not in names]:
        raise AnalysisError(f"`only=` takes any of {', '.join(names)}, not {unknown[0]!r}.")
    chosen = [one for one in ANALYSES if not settings.only or one.name in (*settings.only, *_ALWAYS)]
    used = {name for analysis in chosen for name in analysis.settings}
    for analysis in ANALYSES:
        if unused := [name for name in analysis.settings if getattr(settings, name) and name not in used]:
            raise AnalysisError(f"`{unused[0]}=` is for {analysis.name}, which `only=` leaves out.")
    return chosen
