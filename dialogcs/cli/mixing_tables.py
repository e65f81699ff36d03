"""What ``dialogcs mixing`` prints."""

from collections.abc import Mapping

import pandas as pd

from dialogcs.advice import as_flags
from dialogcs.cli.common import say, show_table, wrapped
from dialogcs.mixing import MixingResult, published_levels
from dialogcs.mixing.reading import sites_in_words
from dialogcs.mixing.sites import ANY
from dialogcs.mixing.switches import count_kinds

_COUNTS = {"corpus": "corpus", "words": "words", "utterances": "U", "mixed_utterances": "S"}
_LEVELS = {"mixed_share": "S %", "c_avg": "C_avg U", "c_avg_mixed": "C_avg S", "p_avg": "P_avg U"}
_LEVELS |= {"p_avg_mixed": "P_avg S", "delta": "δ %", "cc": "C_c"}
_MORE = {"cmi": "CMI", "cmi_mixed": "CMI mixed", "cmi_pooled": "CMI one text", "cc_all_switches": "C_c all δ"}
_SPANS = {"m_index": "M", "i_index": "I", "burstiness": "burstiness", "memory": "memory"}
_SPANS |= {"language_entropy": "language bits", "span_entropy": "span bits", "span_mean": "mean span"}
_AGREEMENT = ["with_pos", "agreement", "words_verbs", "words_function_words", "verbs_function_words"]
_ROWS = 40
_SITES = 10


def level_table(table: pd.DataFrame, counts: Mapping[str, str], levels: Mapping[str, str]) -> pd.DataFrame:
    """The table as text under the given headings, with a corpus's intervals on a line below it."""
    lines = []
    for row in table.to_dict("records"):
        line = {title: row[name] if name == "corpus" else f"{row[name]:,}" for name, title in counts.items()}
        limits = dict.fromkeys(line, "")
        for name, title in levels.items():
            scale = 100 if title.endswith("%") else 1
            value, low, high = (scale * row.get(name + end, float("nan")) for end in ("", "_low", "_high"))
            line[title] = "-" if pd.isna(value) else f"{value:.2f}"
            digits = 2 if name.startswith("p_") else 1
            limits[title] = "" if pd.isna(low) else f"({low:.{digits}f}-{high:.{digits}f})"
        lines += [line, limits] if any(limits.values()) else [line]
    return pd.DataFrame(lines)


def _show_switches(switches: pd.DataFrame, corpora: pd.Series) -> None:
    table = pd.DataFrame([{"corpus": name, **count_kinds(switches[switches["corpus"] == name])} for name in corpora])
    show_table(table, "Switches (within a sentence, by Muysken's patterns; a switch and its return count once):")


def _show_sites(sites: pd.DataFrame) -> None:
    for name, own in sites.groupby("corpus", sort=False):
        if len(most := own[(own["pos"] != ANY) & (own["switches"] > 0)].head(_SITES)):
            columns = ["pos_before", "pos", "direction", "switches", "boundaries", "rate", "ci_low", "ci_high"]
            show_table(most[columns], f"The sites with the most switches in {name} (switch_sites.csv):")
        say("\n" + wrapped(as_flags(f"{name}: {sites_in_words(own)}")))


def _leading(table: pd.DataFrame, *counts: str) -> pd.DataFrame:
    """The counts, and the shares of the languages that frame one sentence in 200 or more."""
    leading = sorted(name for name in table if name.startswith("matrix_") and table[name].max() >= 0.005)
    return table[["corpus", *counts, *leading]].rename(columns=lambda name: name.removeprefix("matrix_"))


def _show_matrix(tables: Mapping[str, pd.DataFrame]) -> None:
    table = tables["matrix_language"]
    show_table(_leading(table, "sentences"), "Matrix language of the mixed sentences, by their words:")
    if "matrix_verbs" in tables:
        title = "Matrix language of the mixed clauses, by their finite verb:"
        show_table(_leading(tables["matrix_verbs"], "clauses", "with_verb"), title)
    if table["with_pos"].any():
        title = "Agreement with the methods by verbs and by function words (all three, then in pairs):"
        show_table(table.loc[table["with_pos"] > 0, ["corpus", *_AGREEMENT]], title)
    if "matrix_model" in tables:
        effects = tables["matrix_model"].drop(columns=["coefficient", "se"])
        show_table(effects, "When all three agree (logistic model):")
        show_table(tables["matrix_model_scores"], "How well it predicts:")


def show_mixing(result: MixingResult, unit: str | None, published: bool) -> None:
    """Print the main tables, with that of this ``unit``, or with ``None`` that of groups."""
    tables = result.tables() | result.quoted()
    corpora = tables["mixing"]
    title = "Level of code-switching (U: over all utterances; S: over the mixed ones; 95% intervals in brackets):"
    show_table(level_table(corpora, _COUNTS, _LEVELS), title)
    for name, intervals in zip(corpora["corpus"], corpora["intervals"], strict=True):
        say(f"  Intervals for {name}: {intervals}.")
    title = "Beside Gambäck and Das's Table 1 (2016), counting ambiguous words as mixing, as they do"
    beside = [level_table(table, _COUNTS, _LEVELS) for table in (tables["mixing_published"], published_levels())]
    show_table(pd.concat(beside), f"{title}:" if published else f"{title}, but with other weights than theirs:")
    title = "Code-mixing index, and C_c as its equation is printed:"
    show_table(level_table(corpora, {"corpus": "corpus"}, _MORE), title)
    show_table(corpora[["corpus", *_SPANS]].rename(columns=_SPANS), "Languages and spans:")
    _show_switches(tables["switch_types"], corpora["corpus"])
    _show_sites(tables["switch_sites"])
    _show_matrix(tables)
    if unit != "corpus":
        table = tables[f"mixing_{unit or 'group'}s"]
        names = table.columns[: table.columns.get_loc("utterances") + 1]
        shares = table.filter(regex="^share_[a-z]{3}$")
        columns = [*names, *shares, "mixed_share", "cmi", "cc", "m_index", "i_index", "burstiness"]
        show_table(table[columns], f"By {unit or 'group'}:", rows=_ROWS)
    for note in result.notes:
        say("\n" + wrapped(as_flags(note.text)))
