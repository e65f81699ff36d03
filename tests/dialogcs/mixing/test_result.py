import pandas as pd
import pytest

from dialogcs.mixing import Topic, measure_mixing
from dialogcs.mixing.tables import SCHEMAS, SITES
from dialogcs.simulate import simulate_transcripts


@pytest.fixture(scope="module")
def invented():
    return simulate_transcripts(conversations=4)


@pytest.mark.parametrize("by", ["utterance", "turn"])
def test_every_column_is_declared_and_only_the_long_tables_quote(invented, build, by):
    result = measure_mixing({"one": invented, "two": build("A: e & | B: s + | A: e e &")}, by)
    schemas = {schema.name: schema for schema in (*SCHEMAS, SITES)}
    for name, table in (result.tables() | result.quoted()).items():
        declared = {column: schemas[name].column(column) for column in table if column not in ("corpus", "age", "sex")}
        assert None not in declared.values(), (name, declared)
        assert name in result.quoted() or "speech" not in {column.holds for column in declared.values()}


def test_a_corpus_s_rows_do_not_depend_on_its_neighbours(invented, build):
    alone = measure_mixing({"one": invented}).tables()["mixing_speakers"]
    both = measure_mixing({"one": invented, "two": build("A: e s | B: s")}).tables()["mixing_speakers"]
    pd.testing.assert_frame_equal(both[both["corpus"] == "one"], alone, check_dtype=False)


def test_notes_have_a_topic_and_name_their_corpora(build):
    notes = measure_mixing({"a": build("e s"), "b": build("s e"), "c": build("e e")}).notes
    assert [(note.topic, note.text.split(":")[0]) for note in notes] == [
        (Topic.NO_POS, "a, b"),
        (Topic.NO_MIXED_SENTENCE, "c"),
    ]


def test_a_few_sentences_with_parts_of_speech_do_not_speak_for_a_corpus(build):
    notes = measure_mixing(build(" | ".join(["w/e/VERB w/s/NOUN", *["e s"] * 20]))).notes
    assert [note.topic for note in notes] == [Topic.NO_MODEL]
    assert "only 1 of 21" in notes[0].text


def test_the_result_reads_prints_and_plots(build, invented):
    result = measure_mixing(build("A: la/s house/e es/s s | B: e e | A: e e"))
    assert result.reading.startswith("Of 3 transcribed utterances, 33.3% are mixed. Of 2 switches, 50.0% are between")
    assert result.summary is result.tables()["mixing"]
    assert "33.3% are mixed" in repr(result)
    assert "<table" in result._repr_html_()
    both = measure_mixing({"one": invented, "two": build("e e")})
    assert "two: Of 1 transcribed utterance, 0.0% are mixed. Nobody switches." in both.reading
    assert both.plot().get_xlabel().startswith("M-index")
