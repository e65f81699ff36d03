from .errors import InputError
from .reading import load_corpus, read
from .speakers.people import draft_speaker_table
from .transcripts import Transcripts

__all__ = ["InputError", "Transcripts", "draft_speaker_table", "load_corpus", "read"]
