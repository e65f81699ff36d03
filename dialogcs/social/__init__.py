"""Who accommodates to whom: speakers, dyads, groups and networks compared."""

from dialogcs.social.findings import corrected_together
from dialogcs.social.groups import compare_corpora
from dialogcs.social.network import write_graphml
from dialogcs.social.power import simulate_power
from dialogcs.social.result import SocialResult, compare_speakers

__all__ = [
    "SocialResult",
    "compare_corpora",
    "compare_speakers",
    "corrected_together",
    "simulate_power",
    "write_graphml",
]
