import json

import pandas as pd
import pytest
from sklearn.base import clone

from corpora_adapters import Transcripts
from dialogcs import AccommodationLatency, AnalysisError, MarkedCode, fit_latency, make_turns, marked_code
from dialogcs.simulate import simulate_transcripts


@pytest.fixture(scope="module")
def transcripts():
    return simulate_transcripts(conversations=10, turns=80, effect=1.5)


@pytest.fixture
def corpus(transcripts):
    return MarkedCode("spa").transform(transcripts.to_corpus())


def test_the_summary_is_the_table_functions(corpus, transcripts):
    formula = "share + responder_age + prompter_sex"
    expected = fit_latency(marked_code(make_turns(transcripts), "spa"), formula=formula, speakers=transcripts.speakers)
    pd.testing.assert_frame_equal(clone(AccommodationLatency(formula=formula)).summarize(corpus), expected.effects)


def test_it_writes_plain_values(corpus):
    transformer = AccommodationLatency()
    transformer.fit_transform(corpus)
    table = transformer.result(corpus).table
    row = table.query("trigger == 1").iloc[0]
    spell = corpus.get_utterance(row["utterance"]).meta["latency"]
    assert spell == row[["trigger", "duration", "event", "seconds"]].to_dict()
    assert sum(one.meta["latency"] is not None for one in corpus.iter_utterances()) == len(table)
    speaker = corpus.get_speaker(row["responder"]).meta["latency"]
    assert speaker["triggers"] == table.loc[table["responder"] == row["responder"], "trigger"].sum()
    conversation = corpus.get_utterance(row["utterance"]).get_conversation().meta["latency"]
    assert conversation["triggers"] == table.loc[table["thread"] == row["thread"], "trigger"].sum()
    assert corpus.meta["latency"][0]["term"] == "trigger"
    json.dumps([spell, speaker, conversation, corpus.meta["latency"]], allow_nan=False)


def test_a_selector_limits_the_analysis(corpus):
    summary = AccommodationLatency().summarize(corpus, selector=lambda one: one.conversation_id < "c04")
    assert summary.loc["trigger", "conversations"] == 3


def test_it_says_what_must_come_first(transcripts):
    with pytest.raises(AnalysisError, match="Run MarkedCode first"):
        AccommodationLatency().summarize(transcripts.to_corpus())


@pytest.mark.parametrize("feature", ["marked", ["she"]])
def test_a_column_of_the_utterances_is_a_covariate_as_in_the_function(feature):
    transcripts = simulate_transcripts(conversations=9, turns=80, base=-1, effect=1)
    transcripts.utterances["chars"] = transcripts.utterances["text"].str.len()

    def chosen(utterance):
        return not utterance.id.endswith("7")

    corpus = transcripts.to_corpus()
    turns = make_turns(corpus)
    if feature == "marked":
        MarkedCode("spa").transform(corpus, chosen)
        turns = marked_code(make_turns(Transcripts.from_corpus(corpus, selector=chosen)), "spa")
    formula = "chars + utterances"
    found = AccommodationLatency(feature, formula).summarize(corpus)
    assert found["hazard_ratio"].count() == 3
    pd.testing.assert_frame_equal(found, fit_latency(turns, feature, formula).effects)
