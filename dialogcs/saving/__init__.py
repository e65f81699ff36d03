"""A study, written to a folder."""

from dialogcs.saving.files import save_study

__all__ = ["save_study"]
