import numpy as np
import pandas as pd
import pytest
from scipy import stats

from corpora_adapters import read
from dialogcs import AnalysisError, Usage, compare_usage
from dialogcs.reasons import Reason
from dialogcs.usage import groups


def corpus(*people):
    """Each person is a conversation, a name, a share of English, and a dictionary of attributes."""
    rows = []
    for conversation, speaker, share, attributes in people:
        english = round(20 * share)
        for language, count in (("eng", english), ("spa", 20 - english)):
            text = {"text": " ".join(["x"] * count), "tags": " ".join([language] * count)}
            rows += [{"conversation": conversation, "speaker": speaker, **text, **attributes}] if count else []
    return read(pd.DataFrame(rows))


def experiment(shares, bots=None, bot_name=None):
    """A chat with a bot for each of a condition's shares."""
    people = []
    for condition, values in shares.items():
        for number, share in enumerate(values):
            chat = f"{condition}{number}"
            bot = (bots or {}).get(condition, 0.5)
            people.append((chat, bot_name or f"bot-{chat}", bot, {"role": "bot", "condition": condition}))
            people.append((chat, f"person-{chat}", share, {"role": "human", "condition": condition}))
    return corpus(*people)


def english(table):
    return table[table["outcome"] == "share_eng"]


LOW, HIGH = [0.1, 0.2, 0.3, 0.15, 0.25, 0.4], [0.5, 0.6, 0.9, 0.45, 0.7, 0.75]


def test_two_conditions_by_hand():
    found = compare_usage(experiment({"a": HIGH, "control": LOW}), "condition", responder="role=human").groups
    row = english(found).iloc[0]
    assert row[["level", "reference", "speakers", "clusters"]].tolist() == ["a", "control", 6, "circles"]
    assert row[["mean", "reference_mean", "estimate"]].tolist() == pytest.approx([0.65, 0.7 / 3, 0.65 - 0.7 / 3])
    error = np.sqrt((np.var(HIGH, ddof=1) + np.var(LOW, ddof=1)) / 5)  # The jackknife's, for two means of six.
    assert row["ci_high"] - row["estimate"] == pytest.approx(error * stats.t.ppf(0.975, 10))
    # The two shares are one test, and nothing else varies.
    assert found["p_holm"].dropna().tolist() == pytest.approx([row["p"]] * 2)


def test_the_reference_can_be_named():
    row = english(compare_usage(experiment({"a": HIGH, "b": LOW}), "condition=B", responder="role=human").groups)
    assert row[["attribute", "level", "reference"]].to_numpy().tolist() == [["condition", "a", "b"]]


def test_partners_are_not_counted_as_independent():
    pairs = [(f"{c}{at}", share, c) for c, shares in (("a", HIGH), ("b", LOW)) for at, share in enumerate(shares)]
    twice = corpus(*((chat, f"{chat}-{side}", share, {"condition": c}) for chat, share, c in pairs for side in "xy"))
    once = compare_usage(experiment({"a": HIGH, "b": LOW}), "condition", responder="role=human")
    assert english(compare_usage(twice, "condition").groups)["p"].item() == pytest.approx(
        english(once.groups)["p"].item()
    )


def test_a_number_has_a_slope_and_a_correlation():
    ages, shares = [20, 25, 31, 38, 44, 52, 60, 71], [0.8, 0.6, 0.7, 0.5, 0.55, 0.3, 0.35, 0.1]
    people = [
        (f"c{at}", f"p{at}", share, {"age": age}) for at, (age, share) in enumerate(zip(ages, shares, strict=True))
    ]
    row, line = english(compare_usage(corpus(*people), "age").groups).iloc[0], stats.linregress(ages, shares)
    assert row[["estimate", "r"]].tolist() == pytest.approx([line.slope, line.rvalue])


def test_the_test_of_all_levels_is_welchs():
    from statsmodels.stats.oneway import anova_oneway

    samples = [np.array(LOW), np.array(HIGH), np.array(LOW[:4]) * 2]
    moments = np.array([(one.mean(), one.var(ddof=1) / len(one), len(one) - 1) for one in samples])
    assert groups._welch(*moments.T) == pytest.approx(anova_oneway(samples).pvalue)


def test_levels_can_differ_though_none_differs_from_the_reference():
    shares = {"control": [0.1, 0.9, 0.3, 0.7, 0.5, 0.4], "high": HIGH * 2, "low": LOW * 2}
    rows = english(compare_usage(experiment(shares), "condition", responder="role=human").groups)
    assert rows["p"].min() > 0.05 > 100 * rows["p_any"].max()


def test_the_smaller_of_the_two_tests_of_all_levels_is_doubled(monkeypatch):
    chats = experiment({"control": LOW, "high": HIGH, "middle": [0.3, 0.4, 0.5, 0.35, 0.45, 0.6]})
    monkeypatch.setattr(groups, "_welch", lambda *moments: 1e-6)
    assert english(compare_usage(chats, "condition", responder="role=human").groups)["p_any"].tolist() == [2e-6] * 2
    monkeypatch.setattr(groups, "_welch", lambda *moments: 1.0)
    rows = english(compare_usage(chats, "condition", responder="role=human").groups)
    assert rows["p_any"].tolist() == pytest.approx([2 * 2 * rows["p"].min()] * 2)


def test_each_p_is_two_sided():
    row = english(compare_usage(experiment({"a": HIGH, "b": LOW}), "condition=b", responder="role=human").groups)
    error = np.sqrt((np.var(HIGH, ddof=1) + np.var(LOW, ddof=1)) / 5)
    assert row["p"].item() == pytest.approx(2 * stats.t.sf(row["estimate"].item() / error, 10))


@pytest.mark.parametrize("by", [(), "condition"])
def test_the_result_reads_prints_and_plots(by):
    found = compare_usage(experiment({"a": HIGH, "b": LOW}, {"a": 1, "b": 0}), by, responder="role=human")
    assert found.summary is (found.groups if by else found.proximity)
    assert ("Speakers differ by condition" in found.reading) == bool(by)
    assert "share_eng" in str(found) and "<table" in found._repr_html_()
    assert found.plot().get_xlabel().startswith("Points")


def test_one_bot_in_every_chat_does_not_make_one_circle_of_the_test():
    found = compare_usage(experiment({"a": HIGH, "b": LOW}, bot_name="bot"), "condition", responder="role=human")
    assert english(found.groups)["p"].item() < 0.01


@pytest.mark.parametrize(
    ("shares", "reason"),
    [
        ({f"c{number}-": [0.5] for number in range(21)}, Reason.MANY_LEVELS.format(most=20)),
        ({"a": HIGH}, Reason.SAME_ATTRIBUTE),
        ({"a": HIGH, "b": LOW[:2]}, Reason.SMALL_SIDE.format(least=3)),
        ({"a": [1] * 4, "b": [0] * 4}, Reason.SAME_WITHIN_LEVELS),
    ],
)
def test_what_cannot_be_tested_has_a_reason(shares, reason):
    row = english(compare_usage(experiment(shares), "condition", responder="role=human").groups).iloc[0]
    assert row["reason"] == reason
    assert row[["ci_low", "ci_high", "p"]].isna().all()


def test_an_unknown_attribute_is_refused():
    with pytest.raises(AnalysisError, match="Did you mean 'condition'"):
        compare_usage(experiment({"a": HIGH}), "condtion")


@pytest.mark.parametrize("bot_name", [None, "bot"])
def test_a_partner_who_never_varies_is_near_across_conditions_only(bot_name):
    chats = experiment({"eng": HIGH * 2, "spa": LOW * 2}, {"eng": 1, "spa": 0}, bot_name)
    rows = english(compare_usage(chats, "condition", responder="role=human").proximity).set_index("within")
    assert rows.loc["all", "partners"] == pytest.approx((0.35 + 0.7 / 3) / 2)
    assert rows.loc["all", "ci_low"] > 0
    assert rows.loc["condition", "reason"] == Reason.STEADY_SIDE


def test_partners_who_only_share_a_condition_are_no_nearer_within_it():
    rng = np.random.default_rng(0)
    levels = {"a": 0.25, "b": 0.75}
    people = [
        (f"{name}{at}", f"{name}{at}{side}", rng.uniform(-0.25, 0.25) + level, {"condition": name})
        for name, level in levels.items()
        for at in range(15)
        for side in "xy"
    ]
    rows = english(compare_usage(corpus(*people), "condition").proximity).set_index("within")
    assert (rows["p"] < 0.05).to_dict() == {"all": True, "condition": False}


def test_the_transformer_gives_the_same_figures():
    chats = experiment({"a": HIGH, "b": LOW})
    written = Usage("condition", responder="role=human").transform(chats.to_corpus()).meta["usage"]
    assert written["groups"][0]["p"] == compare_usage(chats, "condition", responder="role=human").groups["p"][0]


def test_mixing_in_siarad_falls_with_age_and_does_not_differ_by_sex(data):
    found = compare_usage(read(data / "bangor" / "siarad"), ["age", "sex"]).groups
    age, sex = found[found["outcome"] == "mixed_share"].itertuples()
    assert age.r == pytest.approx(-0.55, abs=0.05)
    assert age.p_holm < 0.001 and sex.p > 0.2
