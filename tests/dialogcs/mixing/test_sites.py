import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from dialogcs import AnalysisError, Settings, SwitchSites, fit_switching, measure_sites, run_study, word_boundaries
from dialogcs.mixing import find_switches, measure_mixing, mixing_metrics
from dialogcs.stats.independence import Independence
from dialogcs.stats.rates import rate_intervals


def marked(talk, **after):
    talk.tokens["after"] = talk.tokens["text"].map(after)
    return talk


def test_a_row_for_each_pair_of_words(build):
    talk = marked(
        build("A: la/s/DET house/e/NOUN , Ana/N doctor/s . bien/s | B: uno/s"), house="pause", doctor="repair"
    )
    rows = word_boundaries(talk)
    assert rows[["word_before", "word", "position"]].to_numpy().tolist() == [
        ["la", "house", 1],
        ["house", "Ana", 3],
        ["Ana", "doctor", 4],
        ["doctor", "bien", 6],
    ]
    assert rows["language_before"].tolist() == ["spa", "eng", None, "spa"]
    assert rows["last_language"].tolist() == ["spa", "eng", "eng", "spa"]
    flags = {name: rows.index[rows[name]].tolist() for name in rows.select_dtypes(bool)}
    assert {name: at for name, at in flags.items() if at} == {
        "switch": [0, 2],
        "new_sentence": [3],
        "pause": [0],
        "pause_before": [1],
        "repair": [2],
        "repair_before": [3],
        "name": [1],
        "name_before": [2],
        "cognate": [2],
        "cognate_before": [3],
    }
    assert rows["frequency_before"][0] > 7 > rows["frequency"][0] > 5


@given(st.lists(st.lists(st.sampled_from("esh&N+."), max_size=8).map(" ".join), min_size=1, max_size=4))
def test_the_boundaries_that_switch_are_the_switch_points(build, said):
    talk = build(" | ".join(said))
    assert word_boundaries(talk)["switch"].sum() == mixing_metrics(talk)["switch_points"].item()
    assert measure_sites(talk).reading


def test_a_switch_across_a_repair_is_flagged_shown_and_left_out(build):
    talk = marked(build("so/e/ADV we/e/PRON podemos/s/VERB entrar/s/VERB | I/e/PRON go/e/VERB"), podemos="repair")
    row = find_switches(talk).iloc[0]
    assert row[["repair", "unclear", "before", "word"]].tolist() == [True, False, "so we [repair]", "podemos"]
    site = measure_sites(talk).sites.query("pos_before == 'PRON'").squeeze()
    assert site[["direction", "boundaries", "switches", "left_out"]].tolist() == ["eng>spa", 1, 0, 1]


def test_a_hesitation_is_no_switch(build):
    talk = build("A: dijo/s/VERB que/s/SCONJ um/e/INTJ venía/s/VERB | B: la/s/DET house/e/NOUN")
    study = run_study(talk, Settings(only="sites"))
    for tables in (measure_sites(talk).tables(), measure_mixing(talk).tables(), study.tables):
        assert tables["switch_sites"].query("pos == 'any'")[["switches", "boundaries"]].sum().tolist() == [1, 2]
    assert word_boundaries(talk).query("switch")["word"].tolist() == ["house"]
    assert measure_sites(talk, vocalisations=()).sites.query("pos == 'any'")["switches"].sum() == 3


@pytest.mark.parametrize(("clusters", "chance"), [(3, 0.1), (12, 0.1), (30, 0.002)])
def test_intervals_cover_a_rate_that_differs_between_conversations(clusters, chance):
    rng, runs = np.random.default_rng(0), 2000
    trials = rng.integers(5, 300, clusters * runs)
    events = rng.binomial(trials, rng.beta(2, 2 / chance - 2, len(trials)))
    run, cluster = np.divmod(np.arange(len(trials)), clusters)
    low, high = rate_intervals(events, trials, run, Independence.of(cluster, cluster))
    assert np.mean((low <= chance) & (chance <= high)) > 0.925


def test_clusters_that_agree_give_clopper_and_pearson_s_interval_and_one_gives_none():
    each = np.arange(2000)
    low, high = rate_intervals(np.ones(2000), np.full(2000, 10), 0 * each, Independence.of(each, each))
    assert [low.item(), high.item()] == pytest.approx(list(binomtest(2000, 20_000).proportion_ci()), rel=1e-3)
    one = np.zeros(1, int)
    assert np.isnan(rate_intervals(one + 1, one + 9, one, Independence.of(one, one))).all()


@pytest.fixture(scope="module")
def planted(build):
    """Women switch after a determiner four times as often as men, and everyone more for the rarer noun."""
    rng = np.random.default_rng(0)

    def phrase(speaker, chance):
        rare = rng.random() < 0.5
        switch = rng.random() < chance * (2 if rare else 1)
        noun = [["casa/s", "licuadora/s"], ["house/e", "blender/e"]][int(switch)][int(rare)]
        return f"{speaker}: la/s/DET {noun}/NOUN"

    talk = build(*(" | ".join(phrase(*who) for who in [("A", 0.2), ("B", 0.05)] * 60) for _ in range(12)))
    talk.utterances["speaker"] = talk.utterances["conversation"] + talk.utterances["speaker"].str[-1]
    talk.speakers = pd.DataFrame({"speaker": talk.utterances["speaker"].unique()})
    talk.speakers["sex"] = np.where(talk.speakers["speaker"].str.endswith("A"), "female", "male")
    return talk


def test_groups_and_a_formula_find_what_was_planted(planted):
    result = measure_sites(planted, "sex=male", formula="I(frequency < 4.5)", before="noun")
    group = result.groups.query("outcome == 'Spanish determiner → noun'").squeeze()
    assert group["ci_low"] < 0.3 - 0.075 < group["ci_high"]
    assert group["p_holm"] < 0.01
    assert result.effects["ci_low"].item() < 2.5 < result.effects["ci_high"].item()
    assert "multiplies the odds of a switch before a word tagged NOUN" in result.reading
    assert "Spanish determiner → noun" in repr(result)
    assert result.plot().get_xlabel() == "Boundaries switched"


def test_the_model_compares_speakers_with_themselves(planted):
    rows = word_boundaries(planted)
    # Women have the trait far more often, and it does nothing.
    trait = np.random.default_rng(1).random(len(rows)) < np.where(rows["speaker"].str.endswith("A"), 0.9, 0.1)
    assert rows["switch"][trait].mean() > 2 * rows["switch"][~trait].mean()
    assert fit_switching(rows.assign(trait=trait), "trait")["p"].item() > 0.05


def test_a_formula_that_cannot_be_fitted_says_why(planted):
    rows = word_boundaries(planted)
    with pytest.raises(AnalysisError, match="Did you mean 'frequency'"):
        fit_switching(rows, "frequncy")
    with pytest.raises(AnalysisError, match="cannot be predicted from 'word'"):
        fit_switching(rows, "word")
    assert "the same in every" in fit_switching(rows, "pause")["reason"].item()


def test_function_transformer_study_and_mixing_agree(planted):
    expected = measure_sites(planted, "sex", formula="frequency").tables()
    study = run_study(planted, Settings(only="sites", compare="sex", switch_formula="frequency"))
    for name, table in expected.items():
        pd.testing.assert_frame_equal(study.tables[name], table)
    sites = expected["switch_sites"]
    pd.testing.assert_frame_equal(SwitchSites().summarize(planted.to_corpus()), sites)
    pd.testing.assert_frame_equal(measure_mixing(planted).tables()["switch_sites"].drop(columns="corpus"), sites)


def test_a_label_is_refused_for_what_it_is_and_unclassified_words_are_not_drawn(build):
    talk = build("A: el/s/DET mall/e/X | B: el/s/DET store/e/NOUN | A: e e")
    with pytest.raises(AnalysisError, match="not by the label 'partner'"):
        measure_sites(talk, "partner")
    drawn = [label.get_text() for label in measure_sites(talk).plot().texts]
    assert drawn == ["Spanish, all sites (2)", "Spanish determiner → noun (1)"]
