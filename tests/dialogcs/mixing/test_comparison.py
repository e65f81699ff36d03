import numpy as np
import pandas as pd
import pytest

from dialogcs import AnalysisError, mixing_metrics
from dialogcs.mixing import measure_mixing, published_levels
from dialogcs.stats.ratios import ratio_intervals


def levels(corpora, **options):
    return measure_mixing(corpora, **options).summary


def test_every_published_row_follows_the_table_s_form_of_cc():
    table = published_levels()
    np.testing.assert_allclose(table["cc"], table["c_avg"] + 5 / 6 * 100 * table["mixed_share"], atol=0.02)
    np.testing.assert_allclose(table["mixed_share"], table["mixed_utterances"] / table["utterances"], atol=1e-4)


@pytest.mark.parametrize(("conversations", "least"), [(3, 0.88), (20, 0.92)])
def test_intervals_cover_a_known_rate(conversations, least):
    rng = np.random.default_rng(0)
    utterances = rng.integers(50, 400, (conversations, 3000))
    mixed = rng.binomial(utterances, rng.beta(2, 18, utterances.shape))
    low, high = ratio_intervals(mixed.astype(float), utterances.astype(float), 400, rng)
    assert least < np.mean((low < 0.1) & (high > 0.1)) < 0.99


def test_many_conversations_give_the_usual_interval():
    rng = np.random.default_rng(0)
    mixed = (rng.random((20_000, 1)) < 0.3).astype(float)
    low, high = ratio_intervals(mixed, np.ones_like(mixed), 1000, rng)
    assert (high - low).item() == pytest.approx(2 * 1.96 * np.sqrt(0.21 / 20_000), rel=0.1)


def test_rows_are_the_corpora_s_indices_with_seeded_intervals(build):
    corpora = {
        "talk": build(*(" | ".join(["e s"] * n + ["e e"] * 9) for n in range(1, 9))),
        "book": build(" | ".join(["e s", "e"] * 60 + ["s"] * 100)),
        "note": build("e s | e"),
    }
    table = levels(corpora)
    pd.testing.assert_frame_equal(table, levels(corpora))
    assert table["cc"].tolist() == [mixing_metrics(corpus)["cc"].item() for corpus in corpora.values()]
    assert table["intervals"].tolist() == [
        "over 8 conversations",
        "over 20 blocks of its one conversation",
        "none: only one short conversation",
    ]
    assert ((table["cc_low"] < table["cc"]) & (table["cc"] < table["cc_high"])).tolist() == [True, True, False]
    assert levels(corpora, resamples=0)["cc_low"].isna().all()


def test_conversations_that_do_not_differ_give_no_interval(build):
    table = levels({"plain": build("e e", "e", "s s")})
    assert table["cc"].item() == 0
    assert table[["cc_low", "cc_high"]].isna().all(axis=None)


def test_an_untagged_corpus_is_named(build):
    with pytest.raises(AnalysisError, match="raw: no word has a language tag"):
        levels({"tagged": build("e s"), "raw": build("? ?")})


def test_no_interval_is_narrower_than_student_s_and_skew_widens_it():
    from scipy.stats import sem, t

    def margin_over_student(values):
        rows = values[:, None]
        high = ratio_intervals(rows, np.ones_like(rows), 200, np.random.default_rng(0))[1].item()
        return (high - values.mean()) / (t.ppf(0.975, len(values) - 1) * sem(values))

    rng = np.random.default_rng(0)
    assert min(margin_over_student(rng.random(30)) for _ in range(20)) == pytest.approx(1)
    assert margin_over_student(2.0 ** np.arange(12)) > 1.5
