"""How long an answer in kind takes, what makes it quicker, and how long a trigger's pull lasts."""

from dialogcs.latency.persistence import persistence_in_words
from dialogcs.latency.result import LatencyResult, fit_latency
from dialogcs.latency.study import latency_tables

__all__ = ["LatencyResult", "fit_latency", "latency_tables", "persistence_in_words"]
