import io
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.figure import Figure

from corpora_adapters.files.writing import write_table
from dialogcs import AnalysisError, DialogcsWarning, measure_accommodation
from dialogcs.report import plots
from dialogcs.report.figures import Gallery
from dialogcs.report.plots import lettering
from dialogcs.report.plots.network import network_edges
from dialogcs.simulate import simulate_turns
from dialogcs.wording import shortened

TABLES = {
    "plot_accommodation": "accommodation",
    "plot_answer": "verdict",
    "plot_base_rates": "speakers",
    "plot_groups": "groups",
    "plot_hazard_ratios": "latency_effects",
    "plot_lags": "latency_lags",
    "plot_latency": "latency_curves",
    "plot_matrix_language": "matrix_language",
    "plot_mixing": "mixing_conversations",
    "plot_mrr": "accommodation",
    "plot_network": "dyads",
    "plot_sensitivity": "sensitivity",
    "plot_spans": "span_lengths",
    "plot_speakers": "speakers",
    "plot_switch_types": "switch_types",
}


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="module")
def tables(study):
    return study.tables | {"sensitivity": study.sensitivity, "groups": study.social("spa").groups(["sex", "age"])}


def texts(ax):
    return [text.get_text() for text in ax.texts]


def markers(ax, marker="o"):
    """The positions of the filled markers, and of the hollow ones."""
    found = {True: [], False: []}
    for line in ax.lines:
        if line.get_marker() == marker:
            found[line.get_markerfacecolor() != "white"] += line.get_xydata().tolist()
    return found[True], found[False]


def speakers(names, **columns):
    defaults = {"n": 1, "baseline": "matched", "estimate": 0.1, "ci_low": 0.0, "ci_high": 0.2, "shrunken": 0.1}
    return pd.DataFrame({"speaker": names, **defaults, "p": 0.01, "q": 0.5, "triggers": 9, "base_rate": 0.2} | columns)


def test_every_plot_is_covered():
    tested_with_their_analyses = {"plot_alignment", "plot_proximity", "plot_switch_sites"}
    tested_with_their_analyses |= {"plot_choice", "plot_development", "plot_labels"}
    assert {*TABLES, "plot_conversation", "plot_usage"} == set(plots.__all__) - tested_with_their_analyses


def test_usage_ranks_the_groups_and_fills_those_that_differ(ax):
    rows = {"level": ["a", "b"], "estimate": [0.1, 0.3], "ci_low": [-0.1, 0.2], "ci_high": 0.4, "p_holm": 0.01}
    rows["finding"] = ["some levels differ", "differ"]
    table = pd.DataFrame(rows).assign(outcome="mixed_share", attribute="town", reference="c")
    plots.plot_usage(table, ax=ax)
    assert markers(ax) == ([[0.3, 0]], [[0.1, 1]])


@pytest.mark.parametrize("name", TABLES)
def test_a_plot_draws_on_the_axes_and_leaves_the_table_alone(name, tables, ax):
    table = tables[TABLES[name]]
    before = table.copy()
    assert getattr(plots, name)(table, ax=ax) is ax
    assert ax.lines or ax.patches
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize("name", TABLES)
def test_a_table_without_rows_is_said_to_be_too_small(name, tables, ax):
    getattr(plots, name)(tables[TABLES[name]][:0], ax=ax)
    assert texts(ax) == ["Too few data to draw"]


def test_tables_can_be_plotted_from_their_files(tables, tmp_path):
    for name, table in TABLES.items():
        write_table(tables[table], tmp_path / "table.csv")
        one, other = (
            getattr(plots, name)(rows, ax=Figure().add_subplot()) for rows in (tables[table], tmp_path / "table.csv")
        )
        assert (texts(one), len(one.lines)) == (texts(other), len(other.lines))


@pytest.mark.parametrize("name", TABLES)
def test_the_wrong_table_is_refused_by_naming_the_right_one(name, tables, ax, tmp_path):
    wrong = [tables["words"], tmp_path / "absent.csv", tables, tables["dyads" if "speakers" in name else "speakers"]]
    for table in wrong[: 3 if name == "plot_base_rates" else 4]:
        with pytest.raises(AnalysisError, match=f"needs the table '{TABLES[name]}'"):
            getattr(plots, name)(table, ax=ax)


@pytest.mark.parametrize(
    ("name", "columns", "change"),
    [
        ("plot_accommodation", ["estimate", "ci_low", "ci_high"], lambda values: values / 10),
        ("plot_latency", ["survival", "ci_low", "ci_high"], lambda values: 0.9 + values / 10),
        ("plot_lags", ["odds_ratio", "ci_low", "ci_high"], lambda values: values**0.1),
    ],
)
def test_panels_that_share_an_axis_both_fit(tables, name, columns, change):
    plot, large = getattr(plots, name), tables[TABLES[name]]
    small = large.assign(**change(large[columns]))
    low, high = plot(large, ax=Figure().add_subplot()).get_ylim()
    for pair in ((small, large), (large, small)):
        for table, ax in zip(pair, Figure().subplots(1, 2, sharey=True), strict=True):
            plot(table, ax=ax)
        assert ax.get_ylim()[0] <= low + 0.02 and ax.get_ylim()[1] >= high - 0.02


def test_an_estimate_without_an_interval_is_not_drawn(study):
    table = study.accommodation.assign(ci_low=lambda rows: rows["ci_low"].mask(rows["tau"] == 0.2))
    ax = plots.plot_accommodation(table, ax=Figure().add_subplot())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["τ = 0", "τ = 0.5"]
    assert not [text for text in texts(plots.plot_mrr(table, ax=Figure().add_subplot())) if "0.2" in text]


def test_a_vague_lag_is_left_out_but_not_a_clear_one(ax):
    lags = {"lag": [1, 2, 3], "odds_ratio": [20, 1.1, 0.015], "ci_low": [2, 0.5, 0.0002], "ci_high": [np.inf, 2, 160]}
    plots.plot_lags(pd.DataFrame(lags).assign(baseline="matched"), ax=ax)
    np.testing.assert_array_equal(markers(ax)[0], [[1, 20], [2, 1.1], [3, np.nan]])
    assert ax.get_ylim()[0] > 0.3


def test_an_untested_speaker_is_not_called_insignificant(ax):
    matched = speakers(["a", "b"], q=[0.9, 1], ci_low=[0, np.nan])
    plots.plot_base_rates(
        pd.concat([speakers(list("abc"), baseline="analytic", estimate=[0, 0.1, 0.2]), matched]), ax=ax
    )
    assert markers(ax) == ([], [[0.2, 0]]) and markers(ax, "x")[1] == [[0.2, 0.1], [0.2, 0.2]]
    assert ax.get_legend().get_texts()[-1].get_text() == "too few data"
    assert ax.get_ylim()[0] < -ax.get_xlim()[1] and ax.get_ylim()[1] > 1  # Both dashed lines are in view.


def test_the_test_for_few_conversations_has_a_dagger(tables, ax):
    table = tables["sensitivity"].query("language == 'spa'").reset_index().assign(test="sign flips")
    table.loc[1, "test"] = "circular shifts"
    plots.plot_sensitivity(table, ax)
    assert [text.get_position()[0] for text in ax.texts if "†" in text.get_text()] == [table.loc[1, "ci_high"]]


def test_without_axes_a_new_figure_is_made():
    from matplotlib import pyplot

    with rc_context({"backend": "agg"}):
        ax = plots.plot_accommodation(measure_accommodation(simulate_turns(conversations=9, turns=50)).summary)
        ax.figure.savefig(io.BytesIO())
        assert ax.figure.number in pyplot.get_fignums()
        pyplot.close(ax.figure)


@pytest.mark.parametrize(("baseline", "column"), [("matched", "estimate"), ("analytic", "estimate")])
def test_accommodation_has_a_line_and_a_band_for_each_tau(study, ax, baseline, column):
    plots.plot_accommodation(study.accommodation, "es", baseline, ax)
    rows = study.accommodation.query("language == 'spa' and measure == 'acm' and baseline == @baseline")
    for (_, own), line, band in zip(rows.groupby("tau"), ax.lines[:3], ax.collections, strict=True):
        np.testing.assert_allclose(line.get_xydata(), own[["n", column]])
        assert set(band.get_paths()[0].vertices[:, 1]) == {*own["ci_low"], *own["ci_high"]}


def test_a_table_of_several_languages_needs_one_named(awkward, ax):
    with pytest.raises(AnalysisError, match="language= as one of"):
        plots.plot_mrr(awkward.accommodation, ax=ax)
    with pytest.raises(AnalysisError, match="one of analytic, matched, local"):
        plots.plot_accommodation(awkward.accommodation, "hin", "best", ax)


def test_the_mrr_bar_misses_the_baseline_exactly_when_significant(study, ax):
    rows = study.accommodation.query("language == 'spa' and measure == 'mrr'")
    plots.plot_mrr(rows, ax=ax)
    bars = next(line for line in ax.lines if len(line.get_xdata()) == 3 * len(rows)).get_xdata().reshape(-1, 3)
    expected = np.array(markers(ax, "D")[1])[:, 0]
    assert list((expected < bars[:, 0]) | (expected > bars[:, 1])) == list(rows["p"] < 0.05)


def test_a_conversation_by_hand(ax):
    turns = pd.DataFrame({"speaker": list("ABABCA"), "words": [4, 2, 5, 0, 3, 2], "words_spa": [1, 2, 0, 0, 3, 1]})
    plots.plot_conversation(turns, "spa", ax=ax)
    above, below = ax.patches
    assert above.get_data().edges.tolist() == [0, 2, 4, 6]
    assert [bars.get_data().values.tolist() for bars in (above, below)] == [[0.25, 0, 0.5], [-1, 0, 0]]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["↑ A", "↓ B"]


def test_a_long_conversation_has_few_bars(ax):
    plots.plot_conversation(simulate_turns(conversations=1, turns=100_001), ax=ax)
    assert len(ax.patches[0].get_data().values) <= 300
    assert ax.get_xlim() == (0, 100_001)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give conversation="),
        ({"conversation": "x"}, "no conversation 'x'"),
        ({"conversation": "c01", "language": "tam"}, "words_tam"),
    ],
)
def test_a_conversation_must_exist(study, ax, options, message):
    with pytest.raises(AnalysisError, match=message):
        plots.plot_conversation(study.turns, ax=ax, **options)


def test_the_forest_selects_by_effect_and_triggers_ranks_by_shrunken_and_marks_by_finding(ax):
    table = speakers(list("abcd"), triggers=[1, 8, 9, 7], shrunken=[0.9, 0.1, 0.2, 0.3], q=[0.001, 0.01, 0.2, 0.2])
    table["finding"] = ["accommodation", "association", "no evidence", "no evidence"]
    plots.plot_speakers(table, ax=ax, most=3)
    assert texts(ax) == ["a", "c", "b"]
    assert markers(ax) == ([[0.1, 0]], [[0.1, 1]]) and markers(ax, "s") == ([], [[0.1, 2]])


def test_a_table_that_was_saved_without_findings_shows_no_follower(ax):
    plots.plot_speakers(speakers(["a"], q=0.001), ax=ax)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["association"]


def test_base_rates_are_never_flagged_by_the_analytic_test(ax):
    analytic = speakers(["a", "b"], baseline="analytic", estimate=[0.3, 0.4], finding=["accommodation", "no evidence"])
    matched = speakers(["a", "b"], finding=["no evidence", "accommodation"])
    plots.plot_base_rates(pd.concat([analytic, matched]), ax=ax)
    assert markers(ax) == ([[0.2, 0.4]], [[0.2, 0.3]])


def test_latency_is_drawn_as_the_share_answered(ax):
    curve = {"unit": "turns", "curve": "trigger", "time": [0, 1, 3], "survival": [1, 0.75, 0.5]}
    plots.plot_latency(pd.DataFrame(curve | {"ci_low": np.nan, "ci_high": np.nan}), ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[0, 0], [1, 0.25], [3, 0.5], [4, 0.5]]


def test_an_unbounded_ratio_runs_to_the_edge(ax):
    effects = pd.DataFrame(
        {"hazard_ratio": [2.0, 1], "ci_low": 0.0, "ci_high": np.inf}, ["trigger", "trigger:sex[T.f]"]
    )
    plots.plot_hazard_ratios(effects, ax=ax)
    assert tuple(ax.lines[0].get_xdata()[:2]) == ax.get_xlim()
    assert texts(ax) == ["trigger", "× sex: f"]


def test_numbered_groups_are_named_with_their_attribute(ax):
    groups = {"attribute": ["sex", "school", "age"], "level": ["f", "Group 1", "per unit"], "ratio": 1.0}
    groups |= {"reference": ["m", "Group 2", "30"], "ci_low": 0.5, "ci_high": 2.0}
    assert texts(plots.plot_groups(pd.DataFrame(groups), ax=ax)) == ["f vs m", "school: Group 1 vs 2", "age, per unit"]


def test_spans_by_hand(ax):
    plots.plot_spans(pd.DataFrame({"language": "eng", "length": [1, 4], "spans": [3, 1]}), ax)
    assert ax.lines[0].get_xydata().tolist() == [[1, 1], [1, 1], [4, 0.25]]


def test_the_network_keeps_the_busiest_pairs_and_points_at_the_responder(ax):
    edges = pd.DataFrame(
        {"prompter": list("abce"), "responder": list("bcdf"), "triggers": [9, 8, 2, 7], "estimate": [0.2, -0.2, 0, 0]}
    ).assign(q=[0.01, 0.01, np.nan, 0.5], finding=["accommodation", "association", "too few data", "no evidence"])
    assert list(network_edges(edges, 4)["prompter"]) == ["a", "b", "c"]
    plots.plot_network(edges, ax=ax, most=3)
    arcs = {line.get_linestyle(): [texts(ax)[round(y)] for y in line.get_ydata()[[0, -1]]] for line in ax.lines}
    assert arcs == {"-": ["a", "b"], "-.": ["b", "c"]}


@settings(max_examples=12)
@given(st.text(st.sampled_from('$\\_^{}<>&"% a\x00\n\u202e\ud800яन'), min_size=1, max_size=30).map("x{}".format))
def test_a_name_stays_text(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("names")
    inline = Gallery(folder).add("forest", partial(plots.plot_speakers, speakers([name])))
    for svg in ((folder / "forest.svg").read_bytes(), str(inline).replace("xlink:", "")):
        shown = [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]
        assert shortened(name, 24).strip() in {(text or "").strip() for text in shown}


def test_a_leading_underscore_stays_in_a_legend(tables, ax):
    plots.plot_sensitivity(tables["sensitivity"].drop(columns="language").assign(feature="_$x$"), ax)
    (label,) = ax.get_legend().get_texts()
    assert (label.get_text(), label.get_parse_math()) == ("_$x$", False)


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_a_figure_is_the_same_whatever_the_users_style(tmp_path, format):
    draw = partial(plots.plot_speakers, speakers(["Оксана"]))
    Gallery(tmp_path / "a", format).add("forest", draw)
    with rc_context({"font.size": 30, "text.usetex": True, "savefig.bbox": "tight"}):
        Gallery(tmp_path / "b", format).add("forest", draw)
    assert (tmp_path / f"a/forest.{format}").read_bytes() == (tmp_path / f"b/forest.{format}").read_bytes()


@pytest.mark.filterwarnings("error")
def test_a_pdf_has_devanagari(tmp_path):
    import pypdfium2

    if "Devanagari" not in str(lettering.literal("र")["fontfamily"]):
        pytest.skip("no Devanagari font is installed")
    Gallery(tmp_path, "pdf").add("forest", partial(plots.plot_speakers, speakers(["कमल", "Оксана"])))
    with pypdfium2.PdfDocument(tmp_path / "forest.pdf") as document:
        assert {"कमल", "Оксана"} <= set(document[0].get_textpage().get_text_bounded().split())


def test_a_missing_font_matters_only_to_pdf(tmp_path, monkeypatch, recwarn):
    monkeypatch.setattr(lettering, "_family_with", lambda letter: None)
    draw = partial(plots.plot_speakers, speakers(["ಕನ್ನಡ"]))
    assert "ಕನ್ನಡ" in Gallery(tmp_path).add("forest", draw)
    assert not recwarn
    with pytest.warns(DialogcsWarning, match="Use SVG"):
        Gallery(tmp_path, "pdf").add("forest", draw)


def test_a_subject_without_tau_is_drawn(study, ax):
    rows = study.accommodation.query("language == 'spa' and tau == 0").assign(language="main", tau=np.nan)
    plots.plot_accommodation(rows, "main", ax=ax)
    assert list(ax.lines[0].get_ydata()) == list(rows.query("measure == 'acm' and baseline == 'matched'")["estimate"])
    assert ax.get_legend() is None
    assert "matched" in texts(plots.plot_mrr(rows, "main", ax=ax))
