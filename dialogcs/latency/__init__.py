"""How long an answer in kind takes, what makes it quicker, and how long a trigger's pull lasts."""

from dialogcs.latency.result import LatencyResult, fit_latency
from dialogcs.latency.words import persistence_in_words

__all__ = ["LatencyResult", "fit_latency", "persistence_in_words"]
