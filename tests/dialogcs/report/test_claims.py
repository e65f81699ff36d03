"""The page claims no more than the study found, and draws no more than the data support."""

import re

import pandas as pd
import pytest

from corpora_adapters.files.fetching import CORPORA
from dialogcs.mixing.switches import count_kinds
from dialogcs.report import write_report
from dialogcs.report.plots.intervals import by_finding
from dialogcs.report.plots.network import network_edges
from dialogcs.report.sections.choices import fragility, robustness
from dialogcs.report.sections.methods import methods, references
from dialogcs.simulate import simulate_transcripts, simulate_turns
from dialogcs.study import Settings, run_study
from dialogcs.wording import points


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
    assert "“Accommodation”: answers follow" in text and "“Divergence”" not in text
    assert "turn by turn" in text


def test_the_methods_are_in_paragraphs_and_keep_each_analysis_together(compared):
    *_, further = paragraphs = methods(compared).split("\n\n")
    places = [further.index(part) for part in ("Kaplan", "Benjamini", "Mantel", "Gambäck", "Muysken", "Bullock")]
    assert len(paragraphs) == 4 and places == sorted(places)


def test_people_are_chosen_by_the_triggers_that_the_tables_show():
    rows = pd.DataFrame({"speaker": ["a", "b"], "triggers": [47, 20], "informative": [9, 15]})
    rows = rows.assign(prompter=rows["speaker"], responder="c", q=0.5, ci_low=0.0, estimate=0.1, shrunken=0.1)
    assert by_finding(rows)["speaker"].tolist() == ["b", "a"]
    assert network_edges(rows)["triggers"].tolist() == [15, 9]


def test_groups_have_a_sentence_their_sizes_and_a_method(compared, text):
    row = compared.tables["groups"].iloc[0]
    assert f"by sex is shown in how much speakers follow (ratio {row['ratio']:.2f}" in text
    assert f"{row['level']}{row['speakers']:.0f}{row['odds_ratio']:.2f}{row['reference']}" in text
    assert "Accommodation was compared by sex" in text and "Mantel, N." in text


@pytest.fixture
def changed(compared, tmp_path, parsed, monkeypatch):
    """Gives a copy of the study's tables to change, and a function that writes the page and gives its text."""
    tables = {name: table.copy() for name, table in compared.tables.items()}
    tables["sensitivity"] = compared.sensitivity.copy()
    monkeypatch.setattr(type(compared), "tables", tables)
    monkeypatch.setattr(type(compared), "sensitivity", tables["sensitivity"])
    return tables, lambda: parsed(write_report(compared, tmp_path)).text


def test_nothing_is_claimed_from_a_bare_p_and_no_rate_is_impossible(changed, tmp_path):
    """Every p is tiny, but every finding is only an association, and the expected rate is blank."""
    tables, write = changed
    for name in ("verdict", "speakers", "dyads", "latency_effects", "groups", "sensitivity"):
        tables[name]["finding"] = "association"
        tables[name][list(tables[name].filter(["q", "p_holm"]))] = 0.0001
    tables["usage"]["finding"], tables["usage"]["p_holm"] = "no evidence", 0.0001
    observed = f"{tables['verdict']['observed'][0]:.1%}"
    tables["verdict"]["expected"] = tables["accommodation"]["expected"] = float("nan")
    text = write()
    assert not re.search("Following is shown|come sooner|turn by turn\\.|By sex, speakers differ|“Accommodation”", text)
    assert "there is a link that a slow drift" in text and "By sex, no difference is shown" in text
    assert observed not in text
    assert not (tmp_path / "figures" / "answer.svg").exists()
    for figure in ("network_spa", "speakers_spa"):
        drawn = (tmp_path / "figures" / f"{figure}.svg").read_text("utf-8")
        assert ">association<" in drawn and ">accommodation<" not in drawn


def test_a_finding_that_most_settings_change_says_so_and_one_without_an_answer_comes_second(changed):
    tables, write = changed
    tables["sensitivity"].loc[1:, "changed"] = True
    tables["usage"].loc[tables["usage"]["outcome"] == "mixed_share", "finding"] = "differ"
    text = write()
    assert re.search(r"Spanish: [^.]* This finding changes under (\d+) of \1 other settings", text)
    asked, question = "By sex, speakers differ in their share of mixed utterances", "When one speaker uses Spanish"
    assert text.index(question) < text.index(asked) < text.index("A turn is all")
    tables["verdict"]["finding"] = "cannot tell"
    text = write()
    assert text.index(asked) < text.index(question)


@pytest.mark.parametrize(("changes", "warns"), [(1, False), (2, False), (3, True)])
def test_a_warning_needs_most_of_the_settings_that_change_the_data(changes, warns):
    rows = pd.DataFrame({"same_data": [True] * 4 + [False] * 4, "changed": [False] * (8 - changes) + [True] * changes})
    assert bool(fragility(rows.assign(finding="accommodation", estimate=0.1, ci_low=0.0))) == warns


def test_what_was_left_out_adds_up_and_roles_are_told_apart(written, tmp_path, parsed):
    """By hand: one conversation is a monologue, one is all English, and the third has eight turns."""
    spoken = [("alone", "a", "EEEEE"), ("english", "b", "EEEEE"), ("english", "c", "EEEEE")]
    third = ["SEEEE", "SEEEE", "EEEEE", "SEEEE", "E", "EEEEE", "SSEEE", "S"]
    spoken += [("mixed", "de"[at % 2], words) for at, words in enumerate(third)]
    words = {"E": ("yes", "eng"), "S": ("sí", "spa")}
    turns = pd.DataFrame(spoken, columns=["conversation", "speaker", "words"])
    corpus = written(turns, lambda turn: [words[letter] for letter in turn.words])
    corpus.speakers["role"] = ["bot" if name == "d" else "human" for name in corpus.speakers["speaker"]]
    path = write_report(run_study(corpus, Settings(marked="spa", only="mixing")), tmp_path)
    steps = path.read_text("utf-8").partition("From the corpus to the test")[2].partition("</table>")[0]
    rows = [re.findall(r'class="n">(.*?)</td', row) for row in steps.split("<tr>")[2:]]
    assert [" ".join(row) for row in rows] == [
        "3 – – –",
        "2 1 10 –",
        "1 1 8 2",
        "1 0 6 2",
        "1 0 4 2",
        "– – 2 2",
        "0 1 0 2",
    ]
    text = parsed(path).text
    assert "36.4% are mixed. By role, that is 28.6% for human and 50.0% for bot." in text
    told = text.partition("A text to adapt")[2].partition("All the terms")[0]
    assert "Gambäck" in told and not re.search("Cox|Fricke|Duran|Benjamini|E-value|logistic|n = 1 to", told)


def test_the_methods_tell_of_controls_strata_bursts_and_people():
    corpus = simulate_transcripts(conversations=10, turns=60, base=-1, effect=1.5)
    utterances, speakers = corpus.utterances, corpus.speakers
    utterances["topic"] = utterances.index // 40 % 2
    utterances["start"] = utterances["end"] = utterances.index + utterances.index // 50 * 5000.0
    speakers["person"] = speakers["speaker"].mask(speakers.index == 2, speakers["speaker"][0])
    settings = Settings(marked="spa", taus=0, within="topic", compare="sex", control="age", only="usage")
    paragraph = methods(run_study(corpus, settings))
    for part in ("the answer’s topic", "into bursts", "2 speakers of different files to be 1 person", "age held fixed"):
        assert part in paragraph
    assert "logistic model" in paragraph and any("E-value. Annals" in work for work in references(paragraph))


def test_a_comparison_opens_the_page_whichever_analysis_makes_it(tmp_path, parsed):
    """Everyone speaks Spanish to the grandmother and English to the teacher."""
    corpus = simulate_transcripts(conversations=10, turns=30)
    addressee = pd.Series(["grandmother", "teacher"]).repeat(3).tolist() * len(corpus.utterances)
    corpus.utterances["addressee"] = addressee[: len(corpus.utterances)]
    to = corpus.tokens["utterance"].map(corpus.utterances.set_index("utterance")["addressee"])
    spoken = to.map({"grandmother": "spa", "teacher": "eng"})
    corpus.tokens["language"] = spoken.where(corpus.tokens["kind"] == "word", corpus.tokens["language"])
    study = run_study(corpus, Settings(marked="spa", compare=("addressee", "sex"), only="choice"))
    first_screen = parsed(write_report(study, tmp_path)).text.partition("A turn is all")[0]
    assert "Speakers change their use of the languages with addressee" in first_screen
    assert "Answers in the prompt’s language, by sex" in first_screen and "By sex, speakers differ" not in first_screen


def test_a_published_corpus_is_cited_as_its_makers_ask(study, monkeypatch):
    monkeypatch.setattr(study, "inputs", [{"sha256": next(iter(CORPORA["siarad"].checksums().values()))}])
    assert "Bangor Siarad" in (paragraph := methods(study))
    assert any("Building bilingual corpora" in work for work in references(paragraph))


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_linked_speaker_is_looked_up_with_their_persons_finding(anonymous, tmp_path):
    corpus = simulate_transcripts(conversations=10, turns=160, base=-1, effect=1.5)
    speakers = corpus.speakers
    speakers["person"] = speakers["speaker"].mask(speakers.index.isin([0, 2]), "Zoe")
    study = run_study(corpus, Settings(marked="spa", taus=0, max_n=1, only=("speakers", "choice")))
    own = study.tables["speakers"].query("language == 'spa' and speaker == 'Zoe' and baseline == 'matched'").iloc[0]
    page = write_report(study, tmp_path, anonymous=anonymous).read_text("utf-8")
    rows = page.partition(". The speakers")[2].partition("</table>")[0].split("<tr>")[2:]
    assert all(own["finding"] in rows[at] and points(own["estimate"]) in rows[at] for at in (0, 2))
    assert ("Zoe" in page) != anonymous


def test_speakers_who_were_not_analysed_are_not_said_to_have_too_few_turns(tmp_path, parsed):
    study = run_study(simulate_transcripts(conversations=10, turns=160, base=-1, effect=1.5), Settings(taus=0, max_n=1))
    assert study.verdict.set_index("language").loc["main", "finding"] != "too few data"
    assert "main" not in set(study.tables["speakers"]["language"])
    text = parsed(write_report(study, tmp_path)).text
    assert "No single speaker" not in text and "corrected together with the overall one" in text


def test_a_setting_that_leaves_too_few_data_does_not_change_a_conclusion():
    rows = pd.DataFrame({"finding": ["accommodation"] * 2 + ["too few data"] * 2, "changed": [False] * 2 + [True] * 2})
    rows = rows.assign(same_data=False, estimate=0.1, ci_low=0.0)
    assert not fragility(rows)
    assert robustness(rows) == (
        "The finding is the same under the 1 other setting that changed the data. "
        "Of the 3 tried, 2 left too little to test."
    )


def test_the_methods_of_main_language_name_no_setting_that_it_ignores():
    corpus = simulate_transcripts(conversations=10, turns=60, base=-1, effect=1.5)
    paragraph = methods(run_study(corpus, Settings(marked="main", only="accommodation")))
    assert "the test at n = 1, at the 5% level" in paragraph and "any length counted as full" in paragraph
