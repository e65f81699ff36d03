"""Code-choice accommodation, latency and language mixing in bilingual conversation."""

from corpora_adapters.lazy import lazy_exports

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

__all__ = sorted(name for names in _EXPORTS.values() for name in names)
__getattr__ = lazy_exports(__name__, _EXPORTS)


def __dir__() -> list[str]:
    return __all__
