"""The table that each figure takes."""

from typing import TypeAlias

import pandas as pd

from corpora_adapters.interface import PathLike
from dialogcs.errors import AnalysisError

TableOrFile: TypeAlias = pd.DataFrame | PathLike

_COLUMNS = {
    "accommodation": "measure n baseline observed expected estimate ci_low ci_high",
    "alignment": "baseline estimate ci_low ci_high p",
    "choice": "attribute level prompt_language before openings followed ci_low ci_high",
    "development": "person tracked age years language share mixed_share utterances mlu input_share",
    "dyads": "prompter responder triggers estimate q",
    "groups": "attribute level reference ratio ci_low ci_high",
    "labels": "outcome attribute level reference estimate ci_low ci_high",
    "latency_curves": "unit curve time survival ci_low ci_high",
    "latency_effects": "hazard_ratio ci_low ci_high",
    "latency_lags": "baseline lag odds_ratio ci_low ci_high",
    "matrix_language": "matrix_tie with_pos",
    "mixing_conversations": "m_index i_index language_words",
    "proximity": "outcome within estimate ci_low ci_high p_holm",
    "sensitivity": "choice setting finding estimate ci_low ci_high test",
    "span_lengths": "language length spans",
    "speakers": "speaker n baseline estimate ci_low ci_high shrunken q triggers base_rate",
    "switch_sites": "language_before pos_before pos boundaries switches rate ci_low ci_high",
    "switch_types": "type switches",
    "turns": "speaker",
    "verdict": "finding observed expected estimate ci_low ci_high p_holm",
    "usage": "outcome attribute level reference estimate ci_low ci_high p_holm",
}
_NAMES = dict.fromkeys(("conversation", "person", "speaker", "prompter", "responder", "level", "reference"), str)


def wanted(table: TableOrFile, name: str) -> pd.DataFrame:
    """The table, read from its CSV file if need be. It must have the columns of a study's table ``name``."""
    needs = f"this figure needs the table {name!r}"
    if not isinstance(table, pd.DataFrame):
        try:
            table = pd.read_csv(table, dtype=_NAMES, keep_default_na=False, na_values=[""])
        except (OSError, TypeError, ValueError) as error:
            raise AnalysisError(f"{needs}, as a DataFrame or the path of its CSV file ({error}).") from None
    if missing := [column for column in _COLUMNS[name].split() if column not in table]:
        raise AnalysisError(f"{needs}. The one given has no column {missing[0]!r}.")
    if name == "accommodation" and "shrunken" in table:
        raise AnalysisError(f"{needs}. The one given is about single speakers or pairs.")
    return table
