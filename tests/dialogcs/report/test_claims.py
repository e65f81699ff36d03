"""The page claims no more than the study found, and draws no more than the data support."""

import re

import pandas as pd
import pytest

from corpora_adapters.files.fetching import CORPORA
from dialogcs.mixing.switches import count_kinds
from dialogcs.report import write_report
from dialogcs.report.methods import methods, references
from dialogcs.report.plots.network import network_edges
from dialogcs.report.plots.speakers import forest_rows
from dialogcs.report.sections.latency import duration
from dialogcs.simulate import simulate_transcripts, simulate_turns
from dialogcs.study import Settings, run_study


@pytest.mark.parametrize(
    ("finding", "lasts", "said"),
    [
        ("accommodation", 1, "The pull shows in the responder's next turn, and is not shown to last longer."),
        ("accommodation", 0, "These data cannot tell how long the pull lasts."),
        ("association", 1, ""),
        ("repetition", 1, ""),
    ],
)
def test_a_duration_is_told_only_of_a_pull_that_the_verdict_finds(finding, lasts, said):
    lasting = pd.DataFrame([{"lasts": lasts, "lasts_with_drift": lasts, "tested": 3, "half_life": None}])
    assert duration(pd.Series({"finding": finding}), lasting) == said


def test_files_and_a_refused_formula_are_owned_up_to(tmp_path, parsed):
    turns = simulate_turns(conversations=4, turns=80, base=-1.5, effect=1.5)
    (folder := tmp_path / "corpus").mkdir()
    for name, own in turns.groupby("conversation"):
        lines = ["@UTF8", "@Begin", "@Languages:\teng, spa", "@Participants:\tAAA Adult, BBB Adult"]
        for at, marked in enumerate(own["marked"]):
            lines.append(
                f"*{('AAA', 'BBB')[at % 2]}:\t{'[- spa] la vi por la calle' if marked else 'we saw it out there'} ."
            )
        (folder / f"{name}.cha").write_text("\n".join([*lines, "@End", ""]))
    (folder / "copy.cha").write_bytes((folder / "c1.cha").read_bytes())
    (folder / "broken.cha").write_bytes(b"@UTF8\n@Begin\n\x00\x00\n")
    people = [(file, "AAA", "north", "n") for file in turns["conversation"].unique()]
    people += [(file, "BBB", "south", "s") for file, *_ in people]
    pd.DataFrame(people, columns=["file", "speaker", "town", "school"]).to_csv(tmp_path / "people.csv", index=False)
    settings = Settings(marked=("spa", "eng"), taus=0, max_n=1, formula="responder_town + responder_school")
    study = run_study(folder, settings, speakers=tmp_path / "people.csv", skip_bad_files=True)

    text = parsed(write_report(study, tmp_path / "out")).text
    left_out = text.partition(". What was left out")[2].partition("What the reader")[0]
    assert "1 file: broken.cha" in left_out and "1 file: copy.cha" in left_out
    assert "could not be fitted" in text and "the effect of responder_school (s)" in text and "[T." not in text
    paragraph = methods(study)
    for part in ("left out 1 file", "speech in 1 file", "Spanish in 3 conversations", "English in no conversation"):
        assert part in paragraph
    assert "covariates" not in paragraph and "Bullock" not in {work.split(",")[0] for work in references(paragraph)}


def test_the_methods_name_what_was_done():
    corpus = simulate_transcripts(conversations=9, turns=80, base=-1.5)
    paragraph = methods(run_study(corpus, Settings(marked="spa", taus=0, max_n=1, formula="responder_age")))
    for part in ("and further covariates", "matrix language", "every possible way for up to 14"):
        assert part in paragraph


def test_too_few_data_get_no_further_claims(written, tmp_path, parsed):
    turns = simulate_turns(conversations=3, turns=12)
    corpus = written(turns, lambda turn: [("yes", "eng")] * 5 + [("sí", "spa")] * (turn.Index in (4, 18)))
    study = run_study(corpus, Settings(marked="spa", max_n=2))
    page = parsed(write_report(study, tmp_path))
    assert study.verdict["finding"][0] == "too few data"
    sections = {value for name, value in page.attributes if name == "id"}
    assert "answer" in sections and not sections & {"rivals", "accommodation", "latency", "speakers", "choices"}
    assert "Too few data to draw" not in page.text


@pytest.fixture(scope="module")
def compared():
    corpus = simulate_transcripts(conversations=12, turns=160, base=-1.2, effect=1.5)
    return run_study(corpus, Settings(marked="spa", taus=0, max_n=1, compare="sex", extra_models=False))


@pytest.fixture(scope="module")
def text(compared, tmp_path_factory, parsed):
    return parsed(write_report(compared, tmp_path_factory.mktemp("compared"))).text


def test_the_kinds_of_switch_and_the_findings_are_told_in_words(compared, text):
    kinds = count_kinds(compared.tables["switch_types"])
    assert f"Of {kinds.sum():,} switches, {kinds['between sentences'] / kinds.sum():.1%} are between sentences" in text
    assert "“Accommodation”: it is taken up" in text and "“Divergence”" not in text
    assert "How long it lasts" in text and "turn by turn" in text


def test_the_methods_are_in_paragraphs_and_keep_each_analysis_together(compared):
    *_, further = paragraphs = methods(compared).split("\n\n")
    places = [further.index(part) for part in ("Kaplan", "Benjamini", "Mantel", "Gambäck", "Muysken", "Bullock")]
    assert len(paragraphs) == 4 and places == sorted(places)


def test_people_are_chosen_by_the_triggers_that_the_tables_show():
    rows = pd.DataFrame({"speaker": ["a", "b"], "triggers": [47, 20], "informative": [9, 15]})
    rows = rows.assign(prompter=rows["speaker"], responder="c", q=0.5, ci_low=0.0, estimate=0.1, shrunken=0.1)
    assert forest_rows(rows, 1)["speaker"].tolist() == ["b"]
    assert network_edges(rows)["triggers"].tolist() == [15, 9]


def test_groups_have_a_sentence_their_sizes_and_a_method(compared, text):
    row = compared.tables["groups"].iloc[0]
    assert f"by sex is shown in how much speakers follow (ratio {row['ratio']:.2f}" in text
    for group, size in ((row["level"], row["speakers"]), (row["reference"], row["reference_speakers"])):
        assert f"{group} ({size:.0f} speakers" in text
    assert "Accommodation was compared by sex" in text and "Mantel, N." in text


def test_text_figures_and_tables_name_the_same_people(compared, tmp_path, parsed, monkeypatch):
    """Only the least heard speaker follows, only the least heard pair diverges, and everyone is shrunk to one value.

    The finding is only an association, and no word is inserted twice.
    """
    tables = {name: table.copy() for name, table in compared.tables.items()}
    chosen = {}
    for name, estimate in (("speakers", 0.5), ("dyads", -0.5)):
        table = tables[name]
        at = (
            table.query("baseline == 'matched' and n == 1 and language == 'spa'")
            .dropna(subset="ci_low")["triggers"]
            .idxmin()
        )
        table["q"], table["shrunken"] = 0.5, 0.25
        table.loc[at, ["q", "estimate"]] = 0.01, estimate
        chosen[name] = table.loc[at]
    tables["verdict"]["finding"] = "association"
    monkeypatch.setattr(type(compared), "tables", tables)
    monkeypatch.setattr(type(compared), "quoted", {"lone_words": compared.quoted["lone_words"].assign(times=1)})
    text = parsed(write_report(compared, tmp_path)).text
    assert not re.search("How long it lasts|The pull of|The lone words", text)
    speaker, pair = chosen["speakers"]["speaker"], "{responder} after {prompter}".format(**chosen["dyads"])
    assert f"1 follows ({speaker}) and none diverges" in text and f"none follows and 1 diverges ({pair})" in text
    assert "is +25.0 for all" in text and "Shrunken" not in text
    assert "diverges" in (tmp_path / "figures" / "network_spa.svg").read_text("utf-8")
    names = "|".join(compared.turns["speaker"].unique())
    drawn = re.findall(rf">({names})<", (tmp_path / "figures" / "speakers_spa.svg").read_text("utf-8"))
    listed = re.findall(rf"<tr><td>({names})<", (tmp_path / "report.html").read_text("utf-8"))
    assert speaker in drawn and drawn == listed


def test_a_published_corpus_is_cited_as_its_makers_ask(study, monkeypatch):
    monkeypatch.setattr(study, "inputs", [{"sha256": next(iter(CORPORA["siarad"].checksums().values()))}])
    assert "Bangor Siarad" in (paragraph := methods(study))
    assert any("Building bilingual corpora" in work for work in references(paragraph))
