"""The same people over time: each language's share, MLU and vocabulary, and how they change."""

from dialogcs.development.result import DevelopmentResult, measure_development

__all__ = ["DevelopmentResult", "measure_development"]
