"""Code-choice accommodation, latency and language mixing in bilingual conversation."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each public name is imported on first use, so that only ConvoKit's users wait for ConvoKit.
_EXPORTS = {
    "errors": ["AnalysisError", "DialogcsWarning", "InputError"],
    "accommodation": ["measure_accommodation"],
    "turns": ["make_turns"],
    "features": ["code_choice", "marked_code"],
    "study": ["Settings", "Study", "run_study"],
    "parts": ["Runner"],
    "saving": ["save_study"],
    "latency": ["fit_latency"],
    "social": ["compare_corpora", "compare_speakers", "simulate_power"],
    "mixing": ["mixing_metrics"],
    "lid": ["Tagger"],
    "transformers.accommodation": ["Accommodation", "ReciprocalRank"],
    "transformers.marked_code": ["MarkedCode"],
    "transformers.latency": ["AccommodationLatency"],
    "transformers.mixing": ["MatrixLanguage", "MixingMetrics"],
    "transformers.tagging": ["LanguageTagger"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
