"""The whole study, as ``dialogcs analyze`` runs it."""

from dialogcs.study.running import run_study
from dialogcs.study.settings import Settings
from dialogcs.study.study import Study

__all__ = ["Settings", "Study", "run_study"]
