"""The report, its figures, and what it adds to a study."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dialogcs.report.page import write_report

__all__ = ["write_report"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that a run without a report does not wait for matplotlib."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("dialogcs.report.page"), name)
