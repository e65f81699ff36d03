"""The subject ``overall``, and the choice of who responds."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from dialogcs import (
    AnalysisError,
    Settings,
    Study,
    make_turns,
    marked_code,
    measure_accommodation,
    run_study,
    save_study,
)
from dialogcs.simulate import simulate_transcripts, simulate_turns
from dialogcs.study.summary import CorpusSummary

QUICK = Settings(max_n=1, taus=0, extra_models=False)
FIGURES = ["estimate", "ci_low", "p", "informative", "local_estimate", "masked_local_estimate", "edges_estimate"]


@pytest.fixture(scope="module")
def corpus(written):
    """Mostly English, mostly Spanish and evenly mixed talks, with switches at varied places in the turn."""
    turns = simulate_turns(conversations=12, turns=100, base=-0.8, speaker_sd=0.2, conversation_sd=0, effect=1)

    def words(turn):
        usual, other = ("eng", "spa") if turn.Index < 800 else ("spa", "eng")
        said = [(f"{usual}{at}", usual) for at in range(9)]
        if turn.marked:
            switch = [(f"{other}{turn.Index % 7}", other)]
            said = switch * 14 if turn.Index < 200 else said[: turn.Index % 10] + switch + said[turn.Index % 10 :]
        return said

    corpus = written(turns, words)
    corpus.speakers["role"] = ["Tutor", "Pupil"] * 12
    return corpus


def test_overall_leads_and_takes_every_bilingual_conversation(corpus):
    study = run_study(corpus, QUICK)
    verdict = study.verdict.set_index("language")
    assert verdict.index[0] == "overall" and study.reading[0].startswith("Overall")
    assert verdict.loc["overall", "conversations"] == 12 > verdict.loc[["spa", "eng"], "conversations"].sum()
    assert verdict.loc["overall", "p_holm"] == verdict.loc["overall", "p"]
    assert study.excluded.empty and list(study.conversations["second_language"][2:]) == ["spa"] * 6 + ["eng"] * 4
    alone = measure_accommodation(marked_code(make_turns(corpus), "overall")).verdict
    assert list(verdict.loc["overall", FIGURES]) == pytest.approx(list(alone[FIGURES]))
    row = study.accommodation.query("language == 'overall' and baseline == 'matched' and n == 1").iloc[0]
    assert list(row[FIGURES[:4]]) == pytest.approx(list(alone[FIGURES[:4]]))


def test_a_named_language_comes_before_overall(corpus):
    assert [one.id for one in run_study(corpus, replace(QUICK, marked="spa")).subjects] == ["spa", "overall"]


def test_one_evenly_mixed_dyad_is_tested():
    dyad = simulate_transcripts(conversations=1, turns=400, base=0, speaker_sd=0, conversation_sd=0, effect=1)
    verdict = run_study(dyad, replace(QUICK, threshold=0.1)).verdict.set_index("language")
    assert verdict.loc["overall", "informative"] > 30 and verdict["p"].dropna().index.tolist() == ["overall", "main"]
    assert "marked in no conversation" in verdict.loc["spa", "reason"]


@pytest.mark.parametrize("responder", [(), "role=pupil"])
def test_a_corpus_without_its_words_gives_the_same_verdict(corpus, responder):
    settings, names = replace(QUICK, responder=responder), list(corpus.conversations["conversation"])
    parts = [CorpusSummary.of(corpus.select(some), settings, share=0) for some in (names[:5], names[5:])]
    slim = Study(CorpusSummary.merge(parts, parts[0].transcripts.notes), settings)
    whole = run_study(corpus, settings).verdict
    assert (whole["edges_estimate"] != whole["local_estimate"]).any()
    pd.testing.assert_frame_equal(slim.verdict, whole)


def test_only_the_chosen_responders_are_in_any_table(corpus, tmp_path):
    everyone, study = (run_study(corpus, replace(QUICK, responder=who)) for who in ((), {"role": "pupil"}))
    pupils, tables = set(corpus.speakers["speaker"][1::2]), study.tables | study.quoted
    assert set(tables["speakers"]["speaker"]) == pupils
    for name in ("dyads", "survival", "episodes"):
        assert set(tables[name]["responder"]) == pupils, name
    for name in ("verdict", "accommodation", "any_word", "latency_effects"):
        assert (tables[name]["triggers"] < 0.7 * everyone.tables[name]["triggers"]).all(), name
    assert "role=pupil" in study.reading[0]

    save_study(study, tmp_path, anonymous=True, report=False, workbook=False)
    assert not [path.name for path in tmp_path.iterdir() if "pupil" in path.read_text().lower()]
    assert json.loads((tmp_path / "run.json").read_text())["settings"]["responder"] == ["role=Group 2"]


@pytest.mark.parametrize(("option", "said"), [({"responder": "Ana"}, "Settings"), ({"encoding": "utf-8"}, "been read")])
def test_an_option_that_would_do_nothing_is_refused(corpus, option, said):
    with pytest.raises(AnalysisError, match=said):
        run_study(corpus, **option)
