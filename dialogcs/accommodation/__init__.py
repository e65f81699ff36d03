"""Whether speakers take up a feature of their partners' turns."""

from dialogcs.accommodation.openings import Openings, find_openings
from dialogcs.accommodation.result import BASELINES, AccommodationResult, measure_accommodation

__all__ = ["BASELINES", "AccommodationResult", "Openings", "find_openings", "measure_accommodation"]
