"""Where switches fall, out of all the places where they could."""

from dialogcs.sites.model import fit_switching
from dialogcs.sites.result import SitesResult, measure_sites

__all__ = ["SitesResult", "fit_switching", "measure_sites"]
