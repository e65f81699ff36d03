import json

import pandas as pd
import pytest
from sklearn.base import clone

from dialogcs import Accommodation, MatrixLanguage, MixingMetrics, make_turns, measure_accommodation, mixing_metrics
from dialogcs.mixing import add_mixing, matrix_agreement, matrix_languages
from dialogcs.mixing.units import UNITS
from dialogcs.simulate import simulate_transcripts


@pytest.fixture(scope="module")
def transcripts():
    whole = simulate_transcripts(seed=1)
    return whole.select(whole.conversations["conversation"][:2])


@pytest.fixture(scope="module")
def corpus(transcripts):
    return MatrixLanguage().fit_transform(MixingMetrics().fit_transform(transcripts.to_corpus()))


@pytest.mark.parametrize("by", UNITS)
def test_summaries_are_the_function_s_tables(transcripts, corpus, by):
    found = clone(MixingMetrics(by, w_m=0.25)).summarize(corpus)
    pd.testing.assert_frame_equal(found, mixing_metrics(transcripts, by, w_m=0.25))


def test_every_object_gets_its_indices_as_plain_json(transcripts, corpus):
    for kind in ("utterance", "speaker", "conversation"):
        table = mixing_metrics(transcripts, kind)
        metas = [corpus.get_object(kind, name).meta.to_dict() for name in table[kind]]
        assert [meta["mixing"]["cmi"] for meta in metas] == table["cmi"].tolist()
        json.dumps(metas, allow_nan=False)
    assert corpus.meta["mixing"]["cc"] == mixing_metrics(transcripts)["cc"].item()


def test_matrix_language(transcripts, corpus):
    sentences = matrix_languages(transcripts)
    pd.testing.assert_frame_equal(clone(MatrixLanguage()).summarize(corpus), matrix_agreement(sentences))
    written = [corpus.get_utterance(name).meta["matrix_language"] for name in sentences["utterance"]]
    assert [meta["by_verbs"] for meta in written] == sentences["by_verbs"].tolist()
    assert corpus.meta["matrix_language"]["agreement"] == pytest.approx(sentences["agree"].mean())


def test_a_turn_s_mixing_is_a_feature_for_accommodation(transcripts, corpus):
    found = Accommodation(feature="mixing_turn_has_insertion").summarize(corpus)
    turns = add_mixing(make_turns(transcripts), transcripts).drop(columns="eligible")
    expected = measure_accommodation(turns, "has_insertion").summary
    assert found["estimate"].tolist() == pytest.approx(expected.loc[expected["measure"] == "acm", "estimate"])


def test_unselected_utterances_get_none(transcripts):
    first = transcripts.conversations["conversation"][0]
    corpus = transcripts.to_corpus()
    MixingMetrics().transform(corpus, selector=lambda utterance: utterance.conversation_id == first)
    assert all((u.meta["mixing"] is None) == (u.conversation_id != first) for u in corpus.iter_utterances())
    assert corpus.meta["mixing"]["cc"] == mixing_metrics(transcripts.select([first]))["cc"].item()
