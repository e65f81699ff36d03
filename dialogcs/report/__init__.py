"""The report, its figures, and what it adds to a study."""

from typing import TYPE_CHECKING

from corpora_adapters.lazy import lazy_exports

if TYPE_CHECKING:
    from dialogcs.report.page import write_report

__all__ = ["write_report"]

# Imported on first use, so that a run without a report does not wait for matplotlib.
__getattr__ = lazy_exports(__name__, {"page": ["write_report"]})
