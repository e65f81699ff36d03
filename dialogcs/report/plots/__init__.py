"""Every figure of the report. Each function takes a tidy table, draws on ``ax`` or on a new figure, and returns
the axes."""

from dialogcs.report.plots.accommodation import plot_accommodation, plot_mrr
from dialogcs.report.plots.conversation import plot_conversation
from dialogcs.report.plots.speakers import plot_base_rates, plot_speakers

__all__ = ["plot_accommodation", "plot_base_rates", "plot_conversation", "plot_mrr", "plot_speakers"]
