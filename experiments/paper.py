"""The tables and figures of Bawa, Choudhury and Bali (2018), ours beside theirs: ``python -m experiments.paper``.

``python -m experiments.paper siarad`` runs the same study on Siarad, for which nothing is published.
"""

import sys
from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from corpora_adapters.language.tags import language_name
from dialogcs import Study, code_choice, marked_code, measure_accommodation, run_study
from dialogcs.accommodation import find_openings
from dialogcs.report.plots import plot_accommodation, plot_base_rates, plot_conversation
from dialogcs.turns.schema import languages_of
from dialogcs.turns.segmentation import segment
from dialogcs.turns.words import language_words
from experiments import DATA, OUTPUT
from experiments.markdown import show

# The paper's Bangor figures: Table 1; Table 2 (Acm, Acm*); Table 3 (observed and baseline MRR).
TABLE_1 = {"Conversations": "40", "Dialogs": "18.5K", "Words": "216K", "English": "62.9%"}
TABLE_2 = {"eng": (0.06, 0.04), "spa": (0.12, 0.09)}
TABLE_3 = {
    ("spa", 0.0): (0.48, 0.18),
    ("spa", 0.2): (0.46, 0.15),
    ("spa", 0.5): (0.46, 0.12),
    ("eng", 0.0): (0.52, 0.34),
    ("eng", 0.2): (0.54, 0.26),
    ("eng", 0.5): (0.49, 0.22),
}


def _pair(values: tuple[float, float] | None) -> str:
    return "" if values is None else f"{values[0]:.2f}, {values[1]:.2f}"


def table_1(study: Study, published: Mapping[str, str] | None = None) -> None:
    counts, words = study.counts, languages_of(study.turns)
    ours = {"Conversations": counts["conversations"], "Dialogs": f"{counts['turns']:,}"}
    ours |= {"Words": f"{counts['language_words']:,}", "English": f"{words['eng'] / words.sum():.1%}"}
    show("Table 1", [{"Source": "dialogcs", **ours}, *([{"Source": "paper", **published}] if published else [])])


def table_2(study: Study, published: Mapping[str, tuple[float, float]]) -> None:
    rows = []
    single = study.tables["any_word"].query("language not in ['overall', 'main']")
    for language, table in single.groupby("language", sort=False):
        pooled, star = table.to_dict("records")
        by_conversation = code_choice(study.turns, language).groupby("conversation", observed=True)
        mean = pd.Series([measure_accommodation(turns).pooled["estimate"] for _, turns in by_conversation]).mean()
        rows.append(
            {
                "F_L": language,
                "Paper: Acm, Acm*": _pair(published.get(language)),
                "Acm, pooled": f"{pooled['estimate']:.3f}",
                "Acm, mean over conversations": f"{mean:.3f}",
                "Acm*": f"{star['estimate']:.3f}",
                "one-tailed p": f"{star['p_one_tailed']:.2g}",
            }
        )
    show("Table 2", rows)


def _utterances(study: Study) -> pd.DataFrame:
    """The utterances that are in turns, each as a turn of its own."""
    transcripts = study.transcripts
    language, languages = language_words(transcripts.tokens)
    counts = pd.crosstab(transcripts.token_rows(), language).drop(columns=-1, errors="ignore")
    counts = counts.rename(columns=lambda at: f"words_{languages[at]}").assign(words=counts.sum(axis=1))
    kept = segment(transcripts, dyads_only=study.settings.dyads_only).order
    return transcripts.utterances[["conversation", "speaker"]].iloc[kept].join(counts)


def table_3(study: Study, published: Mapping[tuple[str, float], tuple[float, float]]) -> None:
    """MRR as defined, and under the other readings of the paper that we tried."""
    rows, mrr = [], study.accommodation.query("measure == 'mrr' and language not in ['overall', 'main']")
    mrr = mrr[mrr.groupby(["language", "tau"])["triggers"].transform("max") > 0]
    for (language, tau), table in mrr.groupby(["language", "tau"], sort=False):
        ours, turns = table.set_index("baseline"), study.marked_turns(language, tau)
        long = turns[turns["eligible"]].drop(columns="turn_number")  # Their neighbours become a pair.
        long = long[long.groupby("conversation", observed=True)["speaker"].transform("nunique") > 1].reset_index(
            drop=True
        )
        triggers = find_openings(turns)
        triggers = triggers[triggers.trigger]
        dropped = measure_accommodation(long, max_n=1, baselines="analytic", merge=False).summary.iloc[-1]
        unmerged = marked_code(_utterances(study), language, tau)
        unmerged = measure_accommodation(unmerged, max_n=1, baselines="analytic", merge=False).summary.iloc[-1]
        rows.append(
            {
                "Language": language,
                "τ": tau,
                "Paper: observed, baseline": _pair(published.get((language, tau))),
                "dialogcs": _pair(tuple(ours.loc["analytic", ["observed", "expected"]])),
                "short turns dropped": _pair((dropped["observed"], dropped["expected"])),
                "utterances unmerged": _pair((unmerged["observed"], unmerged["expected"])),
                "observed, triggers pooled": f"{(1 / triggers.latency).mean():.2f}",
            }
        )
    show("Table 3", rows)


def baselines(study: Study) -> None:
    """The next turn under all three baselines, and the n at which the paper's test is significant."""
    rows = []
    for (language, tau), table in study.accommodation.query("measure == 'acm'").groupby(
        ["language", "tau"], sort=False
    ):
        row = {"Language": language, "τ": tau, "Triggers": table["triggers"].iloc[0]}
        for one in table.query("n == 1").itertuples():
            row[one.baseline] = (
                "too few"
                if pd.isna(one.p)
                else f"{one.estimate:+.3f} [{one.ci_low:+.3f}, {one.ci_high:+.3f}], p = {one.p:.2g}"
            )
        significant = table.loc[table["p_one_tailed"] < 0.05, "n"]
        rows.append(row | {"Paper's test significant at n": " ".join(f"{n:.0f}" for n in significant) or "none"})
    show("Acm at n = 1", rows)
    print("", *study.reading, sep="\n")


def figures(study: Study, name: str) -> None:
    """Figure 1 (the conversation with most triggers), Figure 2 and Figure 3."""
    codes = [subject.id for subject in study.subjects if subject.id not in ("overall", "main")]
    figure = Figure(figsize=(11, 11), layout="constrained")
    places = figure.subplot_mosaic([["1"] * len(codes), *([f"{n} {code}" for code in codes] for n in (2, 3))])
    turns = study.marked_turns(codes[0])
    plot_conversation(turns, codes[0], turns.groupby("conversation")["marked"].sum().idxmax(), ax=places["1"])
    for code in codes:
        plot_base_rates(measure_accommodation(code_choice(study.turns, code), max_n=1).speakers, ax=places[f"2 {code}"])
        plot_accommodation(study.accommodation, code, baseline="analytic", ax=places[f"3 {code}"])
    for place, ax in places.items():
        ax.set_title(f"Figure {place.replace(' ', ': ')}", loc="left", pad=32, fontweight="bold")
    OUTPUT.mkdir(exist_ok=True)
    figure.savefig(OUTPUT / f"paper_{name}.png", dpi=110)

    # The figure of docs/reproduction.md.
    figure = Figure(figsize=(9, 3.1), layout="constrained")
    for ax, baseline in zip(figure.subplots(1, 2, sharey=True), ("analytic", "matched"), strict=True):
        plot_accommodation(study.accommodation, codes[0], baseline=baseline, ax=ax)
        ax.set_title(f"{language_name(codes[0])}, {baseline} baseline", loc="left", pad=24)
    figure.savefig(OUTPUT / f"{name}.png", dpi=110)


def main(name: str = "miami") -> None:
    study, published = run_study(DATA / "bangor" / name), name == "miami"
    table_1(study, TABLE_1 if published else None)
    table_2(study, TABLE_2 if published else {})
    table_3(study, TABLE_3 if published else {})
    baselines(study)
    figures(study, name)


if __name__ == "__main__":
    main(*sys.argv[1:])
