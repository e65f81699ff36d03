"""What dialogcs raises and warns with."""

from typing import Any

from corpora_adapters import InputError


class AnalysisError(InputError):
    """The data or the settings do not allow this analysis. The message names the cause and the way on."""


class PeopleInDoubt(AnalysisError):
    """The files do not settle who is one person. ``draft`` is a speaker table to correct, where one could be made."""

    CAUSE = "the files do not settle who is one person, and the tests depend on that."

    def __init__(self, draft: Any = None) -> None:
        super().__init__(
            f"{self.CAUSE} Correct the column 'person' of corpora_adapters.draft_speaker_table(transcripts), and "
            "read the files again with it as `speakers=`."
        )
        self.draft = draft


class DialogcsWarning(UserWarning):
    """A result was given, but something about it needs the user's attention."""
