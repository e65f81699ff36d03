import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from dialogcs import AnalysisError
from dialogcs.accommodation.words import sentences
from dialogcs.advice import as_flags
from dialogcs.report import write_report
from dialogcs.report.sections import conversations
from dialogcs.report.sections.methods import methods, references, tags_in_words
from dialogcs.simulate import simulate_transcripts
from dialogcs.study import Settings, run_study

QUICK = Settings(max_n=2, taus=0, marked="spa")


def assert_tidy(page):
    assert not re.findall(r"\b(?:nan|None(?! is )|inf|NA)\b|\.\. | \.(?!\w)", page.text)


def test_markup_stays_text_and_no_speech_is_quoted(awkward_report, parsed):
    page = parsed(awkward_report)
    assert not page.tags & {"img", "iframe", "object"} and awkward_report.read_text("utf-8").count("<script") == 1
    for text in ("<script>alert(1)</script>", "</h4><img src=x>", "{{ 7 * 7 }}", "$\\frac{a$ & $b^$"):
        assert text in page.text
    assert "привіт" not in page.text
    assert_tidy(page)


def test_the_page_has_the_studys_readings_and_rivals(awkward, awkward_report, parsed):
    text = parsed(awkward_report).text
    said = [sentence for _, row in awkward.verdict.iterrows() for sentence in sentences(row)[1:]]
    assert len(said) > 5 and all(as_flags(sentence) in text for sentence in said)
    assert len(awkward.rivals) and all(words in text for words in awkward.rivals["words"])


def test_every_figure_is_a_file_and_nothing_is_loaded(awkward_report, parsed):
    page, files = parsed(awkward_report), list((awkward_report.parent / "figures").iterdir())
    named = {value for name, value in page.attributes if name == "data-name" and not value.startswith("table")}
    assert named == {path.stem for path in files}
    assert all(ElementTree.parse(path).getroot().tag.endswith("svg") for path in files)
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    links = {value for name, value in page.attributes if name in ("href", "xlink:href", "src")}
    assert links <= {"data:,", *(f"#{id}" for id in ids)}
    assert any(value.startswith("default-src 'none'") for name, value in page.attributes if name == "content")


def test_the_same_study_gives_the_same_bytes(awkward, awkward_report, tmp_path):
    write_report(awkward, tmp_path)
    for path in awkward_report.parent.rglob("*.*"):
        assert path.read_bytes() == (tmp_path / path.relative_to(awkward_report.parent)).read_bytes()


@pytest.mark.parametrize(
    ("world", "settings", "said"),
    [
        ({"turns": 3, "base": 0, "seed": 1}, QUICK, "Spanish: the data are too few to tell"),
        ({}, replace(QUICK, min_words=99), "there is nothing to test (no prompt has the feature)"),
        ({}, Settings(pattern="a. (b): c"), "The feature (a. (b): c): there is nothing to test"),
        ({"turns": 200, "effect": 2}, Settings(words=("ella", "él", "la", "esa"), max_n=1), "any of these words"),
    ],
)
def test_thin_data_and_other_features(world, settings, said, tmp_path, parsed):
    study = run_study(simulate_transcripts(**{"conversations": 1, "turns": 40} | world), settings)
    page = parsed(write_report(study, tmp_path))
    assert said in page.text
    assert_tidy(page)


def test_a_corpus_of_many_conversations_shows_a_stated_selection(tmp_path, parsed, monkeypatch):
    monkeypatch.setattr(conversations, "ROWS", 2)
    study = run_study(simulate_transcripts("short-scenes", conversations=60), QUICK)
    page = parsed(write_report(study, tmp_path))
    assert "The 2 of 60 with the most" in page.text
    marked = study.marked_turns("spa").groupby("conversation", observed=True)["marked"].sum()
    shown = re.findall(r"\n(c\d\d)\d", page.text)
    assert sorted(marked[shown]) == sorted(marked)[-2:]


def test_an_unknown_format_of_figures_is_refused_before_anything_is_written(study, tmp_path):
    with pytest.raises(AnalysisError, match="svg or pdf"):
        write_report(study, tmp_path, figures="png")
    assert not list(tmp_path.iterdir())


def test_the_methods_give_the_settings_and_cite_only_what_was_used(study):
    settings = Settings(marked="spa", threshold=0.35, min_words=3, taus=(0.1, 0.6), max_n=3, dyads_only=True, seed=7)
    other = run_study(
        simulate_transcripts(conversations=2, turns=60), replace(settings, vocalisations=("er", "em@spa"))
    )
    paragraph = methods(other)
    for part in (
        "at most 35%",
        "at least 3 words",
        "τ = 0.1 or 0.6",
        "n = 1 to 3",
        "exactly two",
        "seed 7",
        "(er, Spanish em)",
        "circularly",
    ):
        assert part in paragraph
    assert "circles of speakers" in methods(study) and "in 10 conversations (1,600 turns by 20 speakers)" in methods(
        study
    )
    cited = {work.split(",")[0] for work in references(paragraph)}
    assert {"Bawa", "Cox", "Gambäck"} <= cited and "Holm" not in cited


def test_the_source_of_the_tags_is_told():
    transcripts = simulate_transcripts(conversations=1, turns=40)
    assert "transcriber" in tags_in_words(run_study(transcripts, QUICK))
    assert "simulated" in tags_in_words(run_study(transcripts, QUICK), {"simulated": True})
    transcripts.tokens["automatic"] = True
    told = tags_in_words(run_study(transcripts, QUICK), {"tagging": {"languages": "spa,eng"}})
    assert "hidden Markov model" in told and "Speer" in references(told)[0]
    study = run_study(transcripts, QUICK)
    assert "Unilex" in tags_in_words(study, {"tagging": {"languages": "cym,eng"}}) and "Unilex" not in told
    told = tags_in_words(study, {"tagging": {"languages": "cym,eng", "word_list": ["cym=words.csv"]}})
    assert "own word lists" in told and "Speer" in told and "Unilex" not in told
    transcripts.tokens["automatic"] = transcripts.tokens.index < len(transcripts.tokens) // 4
    assert re.search(r"2[45]\.\d% were given automatically", tags_in_words(run_study(transcripts, QUICK)))


def test_a_correction_is_not_credited_to_the_transcriber():
    transcripts = simulate_transcripts(conversations=1, turns=600)
    transcripts.tokens["automatic"] = transcripts.tokens.index > 0
    told = tags_in_words(run_study(transcripts, QUICK), {"tagging": {"overrides": "corrections.csv"}})
    assert "nearly all were given automatically; the rest were the analyst's corrections" in told


def test_tables_need_no_matplotlib():
    code = "import sys, dialogcs.study.anonymous, dialogcs.study.sensitivity; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
