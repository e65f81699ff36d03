"""The Movies half of Bawa, Choudhury and Bali (2018), on six films and a sitcom: ``python -m experiments.movies``.

The scripts are their writers' (collected in BollywoodData/Bollywood-Data). The sitcom scenes are MaSaC, from
SemEval-2024 EDiReF. Words are tagged automatically, and only scenes of two speakers are used, as in the paper.
"""

import networkx as nx
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from corpora_adapters import read
from dialogcs import Study, Tagger, run_study
from dialogcs.lid import tag_transcripts
from dialogcs.study import Settings
from experiments import DATA, OUTPUT, paper
from experiments.markdown import show

CORPORA = {"films": DATA / "screenplays" / "hindi", "sitcom": DATA / "dialogue"}
FILM = "Queen"
FEWEST_TRIGGERS = 3

# The paper's Movies figures: Table 1; Table 2 (Acm, Acm*); Table 3 (observed and baseline MRR).
TABLE_1 = {"Conversations": "not given", "Dialogs": "20.1K", "Words": "240K", "English": "24.1%"}
TABLE_2 = {"eng": (0.10, 0.06), "hin": (0.02, -0.02)}
TABLE_3 = {
    ("eng", 0.0): (0.67, 0.32),
    ("eng", 0.2): (0.57, 0.25),
    ("eng", 0.5): (0.54, 0.15),
    ("hin", 0.0): (0.62, 0.40),
    ("hin", 0.2): (0.45, 0.35),
    ("hin", 0.5): (0.40, 0.25),
}


def later_turns(title: str, study: Study) -> None:
    """English at τ = 0 as n grows, where short scenes pull the analytic baseline apart from the others."""
    table = study.accommodation.query("language == 'eng' and tau == 0 and (n in (1, 2, 3, 5) or measure == 'mrr')")
    rows: dict[str, dict[str, object]] = {}
    for one in table.itertuples():
        measure = "MRR" if one.measure == "mrr" else f"Acm, n = {one.n:.0f}"
        rows.setdefault(measure, {"Measure": measure})[one.baseline] = f"{one.estimate:+.3f}, p = {one.p:.2g}"
    show(title, list(rows.values()))


def network(study: Study) -> None:
    """Who answers whose English, over all the film's scenes. Few pairs can be tested, so this describes."""
    tested = study.social("eng").edges.dropna(subset="q")
    print(f"\n{FILM}: {(tested['q'] < 0.05).sum()} of the {len(tested)} pairs that can be tested have q < 0.05.")
    edges = study.result("eng").dyads.query("baseline == 'analytic' and n == 1 and triggers >= @FEWEST_TRIGGERS")
    graph = nx.relabel_nodes(
        nx.from_pandas_edgelist(edges, "prompter", "responder", ["triggers", "observed"], nx.DiGraph),
        lambda speaker: speaker.removeprefix(f"{FILM}:").title(),
    )
    graph = graph.subgraph(max(nx.weakly_connected_components(graph), key=len))
    figure = Figure(figsize=(8, 6), layout="constrained")
    ax, colours = figure.subplots(), ScalarMappable(Normalize(0, 1), "viridis")
    nx.draw_networkx(
        graph,
        nx.kamada_kawai_layout(graph.to_undirected()),
        ax=ax,
        node_color="white",
        node_size=1500,
        font_size=9,
        width=[triggers**0.5 * 0.7 for *_, triggers in graph.edges(data="triggers")],
        edge_color=[colours.to_rgba(share) for *_, share in graph.edges(data="observed")],
        connectionstyle="arc3,rad=0.12",
    )
    ax.set_title(f"{FILM}: from prompter to responder; the wider, the more triggers")
    ax.set_axis_off()
    figure.colorbar(colours, ax=ax, shrink=0.6, label="Share of triggers answered with English")
    figure.savefig(OUTPUT / "movies_network.png", dpi=100)


def main() -> None:
    tagger = Tagger.for_languages(["hin", "eng"])
    for name, path in CORPORA.items():
        print(f"\n## {name}")
        tagged = tag_transcripts(read(path), tagger)
        study = run_study(tagged, Settings(dyads_only=True))
        paper.table_1(study, TABLE_1)
        paper.table_2(study, TABLE_2)
        paper.table_3(study, TABLE_3)
        paper.baselines(study)
        later_turns("English, scenes of two", study)
        paper.figures(study, name)
        everyone = run_study(tagged)
        paper.table_1(everyone)
        later_turns("English, all scenes", everyone)
    network(run_study(tag_transcripts(read(CORPORA["films"] / f"{FILM}.pdf"), tagger)))


if __name__ == "__main__":
    main()
