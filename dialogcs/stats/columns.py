"""The columns that a tested effect has in any table."""

from collections.abc import Sequence

import pandas as pd

from dialogcs.schema import Column

INTERVAL = (
    Column("ci_low", "number", "The lower end of the 95% interval", "figure"),
    Column("ci_high", "number", "Its upper end", "figure"),
)
P = Column("p", "number", "The two-sided p-value", "figure")
TESTED = (*INTERVAL, P)
P_HOLM = Column("p_holm", "number", "p, Holm-corrected across the rows; those of `overall` among themselves", "figure")
TEST = Column("test", "string", "The kind of test", "figure")
CLUSTERS = Column("clusters", "string", "What was taken for independent. Only `circles` speak for others too", "figure")
REASON = Column("reason", "string", "Why a figure is missing", "figure")


def as_declared(rows: pd.DataFrame, columns: Sequence[Column]) -> pd.DataFrame:
    """Just these columns, in their order. What the rows do not give is NaN, or ``None`` for text."""
    table = rows.reindex(columns=[column.name for column in columns]).reset_index(drop=True)
    texts = table[[column.name for column in columns if column.type == "string"]].astype(object)
    return table.assign(**texts.map(str).where(texts.notna(), None))
