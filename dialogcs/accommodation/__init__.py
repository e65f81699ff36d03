"""Whether speakers take up a feature of their partners' turns."""

from dialogcs.accommodation.analytic import acm_star, expected_mrr, mrr
from dialogcs.accommodation.result import BASELINES, AccommodationResult, measure_accommodation
from dialogcs.turns.openings import Openings, find_openings

__all__ = [
    "BASELINES",
    "AccommodationResult",
    "Openings",
    "acm_star",
    "expected_mrr",
    "find_openings",
    "measure_accommodation",
    "mrr",
]
