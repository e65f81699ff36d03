"""What dialogcs raises and warns with."""

from corpora_adapters import InputError

__all__ = ["AnalysisError", "DialogcsWarning", "InputError"]


class AnalysisError(InputError):
    """The data or the settings do not allow this analysis. The message names the cause and the way on."""


class DialogcsWarning(UserWarning):
    """A result was given, but something about it needs the user's attention."""
