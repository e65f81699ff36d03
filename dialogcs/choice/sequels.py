"""What follows a mixed or coded turn, by who answers."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from dialogcs.choice.labels import roles
from dialogcs.choice.tables import MIXED, SEQUELS
from dialogcs.stats.rates import rate_intervals
from dialogcs.turns.attributes import Attributes
from dialogcs.turns.features import main_language
from dialogcs.turns.openings import Openings
from dialogcs.turns.schema import languages_of

_UNCODED = "none"


def count_sequels(openings: Openings, attributes: Attributes, labels: Sequence[str]) -> pd.DataFrame:
    """The table ``sequels``. A turn is described by its language, or as mixed; and by each of its ``labels``."""
    turns, prompt, answer = openings.sequence.turns, openings.prompt, openings.prompt + 1
    languages_used = (turns[[f"words_{code}" for code in languages_of(turns).index]].to_numpy() > 0).sum(axis=1)
    kinds = {"language": np.where(languages_used > 1, MIXED, main_language(turns).astype(object))}
    kinds |= {label.name: label.values.astype(object).to_numpy() for label in map(attributes.label, labels)}
    role = roles(attributes, openings.sequence, or_names=False).astype(object).fillna(_UNCODED).to_numpy()
    tables = []
    for (prompt_label, of_prompt), (answer_label, of_answer) in product(kinds.items(), repeat=2):
        pairs = pd.DataFrame({"prompter": role[prompt], "responder": role[answer]})
        pairs = pairs.assign(prompt=of_prompt[prompt], answer=of_answer[answer])
        pairs = pairs.dropna(subset="prompt").fillna({"answer": _UNCODED})
        if len(pairs):
            table = _shares(pairs, openings[pairs.index.to_numpy()])
            tables.append(table.assign(prompt_label=prompt_label, answer_label=answer_label))
    names = [column.name for column in SEQUELS.columns]
    return pd.concat(tables, ignore_index=True)[names] if tables else pd.DataFrame(columns=names)


def _shares(pairs: pd.DataFrame, openings: Openings) -> pd.DataFrame:
    """Each kind of answer, as a share of the answers that such a responder gives to such a prompt."""
    situations, tables = pairs.groupby(["prompter", "prompt", "responder"]), []
    situation, sizes, who = situations.ngroup().to_numpy(), situations.size(), openings.independence
    for answer, rows in pairs.groupby("answer").indices.items():
        chosen = np.bincount(rows, minlength=len(pairs))
        low, high = rate_intervals(chosen, np.ones(len(pairs)), situation, who)
        answers = np.bincount(situation, chosen).astype(int)
        found = {"answer": answer, "answers": answers, "share": answers / sizes, "ci_low": low, "ci_high": high}
        tables.append(pd.DataFrame({"openings": sizes} | found)[answers > 0])
    return pd.concat(tables).sort_index(kind="stable").reset_index()
