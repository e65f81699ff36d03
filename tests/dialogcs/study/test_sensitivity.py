from dataclasses import replace

import numpy as np
import pytest

from dialogcs.report.report import Report
from dialogcs.report.sections import answer
from dialogcs.report.sections.choices import robustness
from dialogcs.simulate import simulate_turns
from dialogcs.study import Settings, Study, run_study
from dialogcs.study.sensitivity import EFFECTS
from dialogcs.study.summary import CorpusSummary
from dialogcs.turns.words import VOCALISATIONS

CHANGES = {
    "as analysed": {},
    "at most 30%": {"threshold": 0.3},
    "at most 35%": {"threshold": 0.35},
    "at most 45%": {"threshold": 0.45},
    "at most 50%": {"threshold": 0.5},
    "1 word": {"min_words": 1},
    "3 words": {"min_words": 3},
    "8 words": {"min_words": 8},
    "above 20%": {"taus": 0.2},
    "above 50%": {"taus": 0.5},
    "counted as words": {"vocalisations": ()},
    "dyads only": {"dyads_only": True},
}
FIGURES = [
    "estimate",
    "ci_low",
    "ci_high",
    "p",
    "p_holm",
    "triggers",
    "masked_local_p",
    "analytic_estimate",
]
QUICK = Settings(max_n=1, taus=0)


@pytest.fixture(scope="module")
def corpus(written):
    """Shares of Spanish on both sides of every threshold, turns of many lengths, and one talk among three."""
    turns = simulate_turns(conversations=14, turns=60, base=-0.3, speaker_sd=0.2, conversation_sd=0.9, effect=0.8)
    turns.loc[:29:4, "speaker"] = "guest"
    rng = np.random.default_rng(0)

    def words(turn):
        spanish = turn.marked * rng.integers(1, 9)
        english = rng.integers(0, 3) if turn.marked else rng.integers(1, 9)
        return [("sí", "spa")] * spanish + [("yes", "eng")] * english + [("mm", "eng")] * rng.integers(2)

    return written(turns, words)


def same(rows, verdict):
    verdict = verdict[verdict.iloc[:, 0].isin(rows.iloc[:, 0])]
    np.testing.assert_allclose(rows[FIGURES].astype(float), verdict[FIGURES].astype(float), atol=1e-9)
    assert list(rows["finding"]) == list(verdict["finding"])


def test_each_row_is_what_a_study_with_that_setting_finds(corpus):
    study = run_study(corpus, QUICK)
    table = study.sensitivity
    assert list(table["setting"].unique()) == list(CHANGES)
    assert table["added"].any() and table["removed"].any()
    for setting, rows in table.groupby("setting"):
        other = run_study(corpus, replace(QUICK, **CHANGES[setting]))
        same(rows, other.verdict)
        assert ("overall" in set(rows["language"])) != setting.startswith("at most")
        for row in rows.itertuples():
            before, after = (set(one.marked_turns(row.language)["conversation"]) for one in (study, other))
            assert (row.added, row.removed) == (len(after - before), len(before - after))
            own, found = (one.verdict.set_index("language").loc[row.language] for one in (study, other))
            findings = {own["finding"], found["finding"]}
            assert row.changed == (len(findings) == 2 and bool(findings & set(EFFECTS)))
            assert not row.same_data or own["informative"] == found["informative"]


@pytest.mark.parametrize(
    ("confidence", "outcome"), [(0.6, "the finding changes to"), (0.95, "the conclusion is the same")]
)
def test_a_finding_that_rests_on_uncertain_lone_words(written, confidence, outcome):
    turns = simulate_turns(conversations=14, turns=60, effect=2)
    talk = written(turns, lambda turn: [("yes", "eng")] * 6 + [("sí", "spa") if turn.marked else ("so", "eng")])
    spanish = talk.tokens["language"] == "spa"
    unsure = spanish & (np.arange(len(spanish)) % 20 > 0)
    tokens = talk.tokens.assign(automatic=True, confidence=np.where(unsure, confidence, 1))
    settings = replace(QUICK, marked=["spa"])
    study = run_study(replace(talk, tokens=tokens), settings)
    rows = study.sensitivity[study.sensitivity["choice"] == "uncertain lone words"]
    if confidence < 0.9:
        tokens = tokens.assign(language=tokens["language"].mask(unsure), kind=tokens["kind"].mask(unsure, "ambiguous"))
    same(rows, run_study(replace(talk, tokens=tokens), settings).verdict)
    assert outcome in answer._without_uncertain_words(Report(study, None, False, {}))


def test_turns_after_a_removed_utterance_are_no_answers_under_any_setting(corpus):
    spoken = corpus.utterances
    replies = spoken.assign(reply_to=spoken.groupby("conversation")["utterance"].shift())
    kept = replies.sample(frac=0.8, random_state=0).sort_index().reset_index(drop=True)
    tokens = corpus.tokens[corpus.tokens["utterance"].isin(kept["utterance"])].reset_index(drop=True)
    gapped = replace(corpus, utterances=kept, tokens=tokens)
    study = run_study(gapped, replace(QUICK, marked="spa"))
    assert study.counts["gaps"] > 20
    table = study.sensitivity
    for setting in ("8 words", "counted as words", "dyads only"):
        other = run_study(gapped, replace(QUICK, marked="spa", **CHANGES[setting]))
        same(table[table["setting"] == setting], other.verdict)


def test_a_setting_that_changes_nothing_is_not_counted_as_support(written):
    """Every turn has five words of one language, so no length up to five, τ or vocalisation matters."""
    turns = simulate_turns(conversations=9, turns=100, base=-2, speaker_sd=0, conversation_sd=0, effect=1.5)
    corpus = written(turns, lambda turn: [("sí", "spa") if turn.marked else ("yes", "eng")] * 5)
    table = run_study(corpus, replace(QUICK, marked="spa")).sensitivity.query("language == 'spa'")
    table = table.reset_index(drop=True)
    assert list(table.loc[~table["same_data"], "setting"]) == ["8 words"]
    assert robustness(table) == (
        "No other setting shows how firm this is. "
        "Of the 11 tried, 10 compared the same turns and 1 left too little to test."
    )
    table.loc[1:2, "same_data"] = False
    assert robustness(table).startswith("The finding is the same under the 2 other settings that changed the data.")
    table.loc[3, "changed"] = True  # As when another language enters the correction.
    assert "changes under 1 of the 3 other settings" in robustness(table)
    assert f"the finding is “{table.loc[3, 'finding']}”." in robustness(table)


@pytest.mark.parametrize(
    ("own", "setting", "other"),
    [
        ({"dyads_only": True}, "any size", {}),
        ({"dyads_only": True}, "counted as words", {"dyads_only": True, "vocalisations": ()}),
        (
            {"vocalisations": ("yes",), "marked": ("spa",)},
            "default list",
            {"vocalisations": VOCALISATIONS, "marked": ("spa",)},
        ),
        ({"threshold": 0.3}, "at most 40%", {}),
        ({"words": ("sí",)}, "dyads only", {"words": ("sí",), "dyads_only": True}),
        ({"words": ("sí",), "dyads_only": True}, "any size", {"words": ("sí",)}),
    ],
)
def test_other_starting_points(corpus, own, setting, other):
    table = run_study(corpus, replace(QUICK, **own)).sensitivity
    rows, verdict = table[table["setting"] == setting], run_study(corpus, replace(QUICK, **other)).verdict
    # Other vocalisations change the turns' lengths, and so whether `main` is a subject.
    same(rows[rows.iloc[:, 0].isin(verdict.iloc[:, 0])], verdict)


def test_with_a_sample_of_the_words_only_vocalisations_and_loans_cannot_be_varied(corpus):
    whole = run_study(corpus, QUICK).sensitivity
    counts = Study(CorpusSummary.of(corpus, QUICK, share=0.5), QUICK).sensitivity
    lost = counts["choice"].isin(["vocalisations", "loans"])
    same(counts[~lost], whole[whole["choice"] != "vocalisations"])
    assert counts.loc[lost, "reason"].str.contains("too large").all()
    assert counts.loc[lost, "estimate"].isna().all() and not counts.loc[lost, "changed"].any()


def test_a_language_that_is_marked_nowhere_has_a_reason(awkward):
    rows = awkward.sensitivity.query("language == 'eng'")
    assert rows["estimate"].isna().all() and rows["reason"].notna().all()


def test_on_miami_the_vocalisations_move_one_english_conversation(miami):
    table = run_study(miami, QUICK).sensitivity.set_index(["setting", "language"])
    own, other = table.loc["as analysed", "eng"], table.loc["counted as words", "eng"]
    assert (other["added"], other["removed"]) == (0, 1)
    assert own["estimate"] - other["estimate"] > 0.03
    assert (table.query("language == 'spa'")["p_holm"] < 0.05).all()


def test_a_corpus_of_triads_has_no_dyads_left(corpus):
    voices = corpus.utterances.groupby("conversation")["speaker"].nunique()
    table = run_study(corpus.select(voices.index[voices > 2]), QUICK).sensitivity
    assert set(table.loc[table["setting"] == "dyads only", "reason"]) == {"no conversation is left to analyse"}
