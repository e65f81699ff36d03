from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from corpora_adapters import read
from dialogcs import AnalysisError, DialogcsWarning, Priming, fit_priming
from dialogcs.priming import model
from dialogcs.reasons import Reason
from dialogcs.simulate import simulate_transcripts


@pytest.fixture(scope="module")
def planted():
    return simulate_transcripts("sticky", conversations=12, turns=200, effect=1.2)


def chats(conversations, turns, seed=0, follow=0.0, echo=0.0, frame=0.0):
    """Alternating utterances of six words. A mixed one has two of the other language, from a small stock."""
    rng, rows = np.random.default_rng(seed), []
    for conversation in range(conversations):
        rates, last = rng.uniform(0.15, 0.45, 2), None
        for turn in range(turns):
            words, tags = [f"s{n}" for n in rng.integers(4000, size=6)], ["spa"] * 6
            mixed = rng.random() < rates[turn % 2] + (follow if last else 0)
            if mixed:
                inner = last[1] if last and rng.random() < frame else rng.choice(["eng", "spa"], p=[0.7, 0.3])
                words[2:4] = [f"e{n}" for n in rng.integers(70, size=2)]
                tags = [inner if at in (2, 3) else {"eng": "spa", "spa": "eng"}[inner] for at in range(6)]
                if last and rng.random() < echo:
                    words[0] = last[0]
            last = (words[5], inner) if mixed else None
            rows.append((f"c{conversation}", f"p{conversation}-{turn % 2}", " ".join(words), " ".join(tags)))
    return read(pd.DataFrame(rows, columns=["conversation", "speaker", "text", "tags"]))


def test_the_odds_ratios_are_those_of_a_plain_logistic_regression(planted):
    import statsmodels.formula.api as smf

    found = fit_priming(planted, "partner_prime + partner_decay")
    rows = found.table.query("analysed == 1 and new_turn == 1")  # In this world no other utterance is mixed.
    terms = "partner_prime + partner_decay + log_words + C(speaker)"
    plain = smf.logit(f"mixed ~ {terms}", rows.assign(log_words=np.log(rows["words"]))).fit(disp=0)
    assert found.effects["odds_ratio"].tolist() == pytest.approx(np.exp(plain.params[found.effects.index]), rel=0.05)


def test_planted_primes_are_found(planted):
    effects = fit_priming(planted).effects
    assert (effects.loc[["own_prime", "partner_prime"], "ci_low"] > 1).all()
    assert effects.loc["own_decay", "ci_high"] < 1


def test_a_planted_word_and_frame_are_found_and_chance_is_not():
    names = ["word_boost", "partner_matrix_prime"]
    assert (fit_priming(chats(12, 200, echo=0.5, frame=0.7)).effects.loc[names, "ci_low"] > 1).all()
    without = chats(12, 200, follow=0.2)
    assert (fit_priming(without).effects.loc[names, "p"] > 0.05).all()
    with pytest.warns(DialogcsWarning, match="word_boost allows for that"):
        assert fit_priming(without, "shared_words").effects.loc["shared_words", "p"] < 0.05


def test_short_conversations_show_no_avoidance_of_own_primes(monkeypatch):
    scenes, names = chats(500, 16), ["own_prime", "own_matrix_prime"]
    assert fit_priming(scenes).effects.loc[names, "odds_ratio"].between(0.75, 1.33).all()
    monkeypatch.setattr(model, "with_shortfall", lambda data, event, seat: data)
    assert (fit_priming(scenes).effects.loc[names, "ci_high"] < 0.75).all()


def test_the_shortfall_allows_for_utterances_that_are_never_mixed():
    effects = fit_priming(simulate_transcripts("greeting-scenes", conversations=2000)).effects
    assert effects.loc["own_decay", "odds_ratio"] == pytest.approx(1, abs=0.1)


def test_a_term_that_cannot_be_estimated_has_a_reason_and_the_rest_stay(planted):
    transcripts = replace(planted, utterances=planted.utterances.assign(one=1, same="x"))
    formula = "partner_prime + one + same + age + has_insertion + I(2 * partner_prime)"
    effects = fit_priming(transcripts, formula).effects
    assert effects["reason"].dropna().to_dict() == {
        "one": Reason.CONSTANT_TERM,
        "same": Reason.CONSTANT_TERM,
        "age": Reason.STEADY_TERM,
        "has_insertion": Reason.SEPARATION,
        "I(2 * partner_prime)": Reason.REDUNDANT,
    }
    assert effects[["odds_ratio", "p"]].dropna(how="all").index.tolist() == ["partner_prime"]


def test_too_few_mixed_utterances_give_no_number():
    effects = fit_priming(chats(1, 12)).effects
    assert effects["odds_ratio"].isna().all()
    assert set(effects["reason"]) == {Reason.FEW_OUTCOMES.format(least=10)}


def test_a_formula_as_lme4_users_write_it(planted):
    found = fit_priming(planted, "has_insertion ~ . + partner_prime:Sex + (1 | speaker)")
    assert found.effects.index[[0, -1]].tolist() == ["own_prime", "partner_prime:Sex[T.male]"]
    assert set(found.effects["outcome"]) == {"has_insertion"}
    assert found.table["own_prime"].sum() < fit_priming(planted, "own_prime").table["own_prime"].sum()


def test_an_attribute_of_two_speakers_is_not_tested():
    dyad = chats(1, 600, follow=0.3)
    dyad.speakers["sex"] = ["female", "male"]
    effects = fit_priming(dyad, "partner_prime + partner_prime:sex").effects
    assert effects["p"].isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("own_prim", "Did you mean 'own_prime'"),
        ("words ~ own_prime", "left side"),
        ("own_prime + (own_prime | speaker)", "no other random effect"),
        ("", "no terms"),
        ("own_prime +* 2", "cannot be read"),
    ],
)
def test_a_faulty_formula_is_refused(formula, message):
    with pytest.raises(AnalysisError, match=message):
        fit_priming(chats(1, 12), formula)


def test_a_direction_chooses_the_utterances(planted):
    table = fit_priming(planted, "partner_prime", responder="sex=female", prompter="sex=male").table
    sex, analysed = planted.speakers.set_index("speaker")["sex"], table["analysed"] == 1
    assert analysed.any()
    assert analysed.equals(table["speaker"].map(sex).eq("female") & table["partner"].map(sex).eq("male"))


def test_the_transformer_gives_the_same_figures():
    transcripts = chats(8, 60, follow=0.3)
    expected, corpus = fit_priming(transcripts), Priming().transform(transcripts.to_corpus())
    assert corpus.meta["priming"][1]["odds_ratio"] == pytest.approx(expected.effects["odds_ratio"].iloc[1])
    written = [utterance.meta["priming"]["partner_prime"] for utterance in corpus.iter_utterances()]
    assert written == expected.table["partner_prime"].tolist()


def test_miami(miami):
    effects = fit_priming(miami).effects
    assert effects.loc[["own_prime", "partner_prime", "word_boost"], "odds_ratio"].between(1.5, 2.6).all()
