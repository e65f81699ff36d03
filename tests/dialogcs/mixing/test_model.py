import numpy as np
import pandas as pd
import pytest

from dialogcs import AnalysisError
from dialogcs.mixing import fit_agreement


def sentences(seed, size=3000, conversations=30, intercept=1.0, i_effect=0.0, spread=0.0):
    rng = np.random.default_rng(seed)
    m, i, b = rng.random((3, size))
    conversation = np.arange(size) * conversations // size
    logit = intercept - 3 * m + i_effect * i + 2 * b + rng.normal(0, spread, conversations)[conversation]
    agree = rng.random(size) < 1 / (1 + np.exp(-logit))
    columns = {"conversation": conversation, "m_index": m, "i_index": i, "burstiness": b, "agree": agree}
    return pd.DataFrame(columns)


def test_known_effects_and_the_interaction_are_recovered():
    model = fit_agreement({"one": sentences(1), "two": sentences(2, intercept=0, i_effect=2, conversations=1)})
    truth = {"m_index": -3, "i_index": 0, "burstiness": 2, "corpus[two]": -1, "corpus[two]:i_index": 2}
    for term, effect in truth.items():
        row = model.effects.loc[term]
        assert abs(row["coefficient"] - effect) < 3 * row["se"]
        assert row["odds_ratio"] == pytest.approx(np.exp(row["coefficient"]))
        assert (row["p"] < 0.05) == (not row["ci_low"] < 1 < row["ci_high"])
    assert (model.sentences, model.clusters, model.reference) == (6000, 50, "one")


def test_it_is_the_formula_s_model_and_f1_is_scikit_learn_s():
    from sklearn.metrics import f1_score
    from statsmodels.formula.api import logit

    tables = {"a": sentences(3, 400), "b": sentences(4, 400)}
    data = pd.concat(tables, names=["corpus"]).reset_index().astype({"agree": int})
    peer = logit("agree ~ m_index + i_index + burstiness + corpus + corpus:i_index", data).fit(disp=False)
    model = fit_agreement(tables)
    assert sorted(model.effects["coefficient"]) == pytest.approx(sorted(peer.params))
    assert model.scores.loc["in sample", "f1"] == pytest.approx(f1_score(data["agree"], peer.predict() > 0.5))
    assert model.scores.loc["always agree", "accuracy"] == data["agree"].mean()


def test_cross_validation_does_not_flatter_noise():
    gaps = []
    for seed in range(8):
        noise = sentences(seed, 60).assign(agree=np.random.default_rng(seed).permutation(60) < 30)
        accuracy = fit_agreement(noise).scores["accuracy"]
        gaps.append(accuracy["in sample"] - accuracy["cross-validated"])
    assert np.mean(gaps) > 0.05


def test_errors_are_those_of_leaving_out_each_conversation():
    table = sentences(5, conversations=12, spread=1.5)
    model = fit_agreement(table)
    assert model.effects.loc["intercept", "se"] > 2 * model.fit.bse[0]
    without = [fit_agreement(table[table["conversation"] != one], folds=2).fit.params[0] for one in range(12)]
    assert model.effects.loc["intercept", "se"] == pytest.approx(np.sqrt(12 * np.var(without)), rel=0.05)


def test_what_cannot_be_fitted_says_why(build):
    with pytest.raises(AnalysisError, match="parts of speech"):
        fit_agreement(build("e s"))
    with pytest.raises(AnalysisError, match="in small the three methods agree in"):
        fit_agreement({"large": sentences(0), "small": sentences(1, 12)})
    table = sentences(0, 200)
    for hopeless in (table.assign(agree=table["m_index"] < 0.5), table.assign(i_index=0.5)):
        with pytest.raises(AnalysisError, match="no finite fit"):
            fit_agreement(hopeless)


def test_no_result_is_surer_than_the_ordinary_one():
    # Ten near copies of one conversation: leaving any out changes little, so the jackknife alone would be too sure.
    one = sentences(0, 60)
    model = fit_agreement(pd.concat([one.drop(copy).assign(conversation=copy) for copy in range(10)]))
    assert (model.effects["se"] < model.fit.bse).all()
    np.testing.assert_allclose(np.log(model.effects[["ci_low", "ci_high"]]), model.fit.conf_int(), rtol=1e-5)
