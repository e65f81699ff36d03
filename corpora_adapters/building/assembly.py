"""Documents, as ``Transcripts``."""

from collections.abc import Mapping, Sequence

from corpora_adapters.building.document import Document
from corpora_adapters.building.tabulation import tabulate
from corpora_adapters.transcripts import Transcripts


def assemble(documents: Sequence[tuple[str, Document]], tags: Mapping[str, str] | None = None) -> Transcripts:
    """Join documents, each given with the name of its source. ``tags`` are the user's meanings for their tags."""
    return Transcripts(**vars(tabulate(documents, tags)))
