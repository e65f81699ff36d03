"""Documents, as ``Transcripts``."""

from collections.abc import Sequence

from corpora_adapters.building.document import Document
from corpora_adapters.building.tabulation import tabulate
from corpora_adapters.transcripts import Transcripts


def assemble(documents: Sequence[tuple[str, Document]]) -> Transcripts:
    """Join documents, each given with the name of its source."""
    return Transcripts(**vars(tabulate(documents)))
