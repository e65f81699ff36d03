"""The page claims no more than the study found, and draws no more than the data support."""

import pandas as pd
import pytest

from dialogcs.report import write_report
from dialogcs.report.methods import methods, references
from dialogcs.report.sections.answer import _duration
from dialogcs.simulate import simulate_transcripts, simulate_turns
from dialogcs.study import Settings, run_study


@pytest.mark.parametrize(
    ("finding", "local_p", "lasts", "said"),
    [
        ("accommodation", 0.01, 1, "The pull shows in the responder's next turn, and is not established beyond it."),
        ("accommodation", 0.01, 0, "These data cannot tell how long the pull lasts."),
        ("accommodation", 0.2, 1, ""),
        ("no evidence", 0.01, 1, ""),
    ],
)
def test_a_duration_is_told_only_of_a_pull_that_the_verdict_finds(finding, local_p, lasts, said):
    verdict = pd.Series({"finding": finding, "local_p": local_p, "local_estimate": 0.1})
    lasting = pd.DataFrame([{"lasts": lasts, "lasts_with_drift": lasts, "tested": 3, "half_life": None}])
    assert _duration(verdict, lasting) == said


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
    left_out = text.partition("What was left out")[2].partition("What the reader")[0]
    assert "1 file: broken.cha" in left_out and "1 file: copy.cha" in left_out
    assert "could not be fitted" in text and "the effect of responder_school (s)" in text and "[T." not in text
    paragraph = methods(study)
    for part in ("left out 1 file", "1 duplicate file", "We studied Spanish in the", "No conversation had English"):
        assert part in paragraph
    assert "covariates" not in paragraph and "Bullock" not in {work.split(",")[0] for work in references(paragraph)}


def test_the_methods_name_what_was_done():
    corpus = simulate_transcripts(conversations=9, turns=80, base=-1.5)
    paragraph = methods(run_study(corpus, Settings(marked="spa", taus=0, max_n=1, formula="responder_age")))
    for part in ("and further covariates", "matrix language", "every possible way for up to 14 conversations"):
        assert part in paragraph


def test_what_cannot_be_drawn_is_left_out_and_said(written, tmp_path, parsed):
    """A few Spanish words that nobody answers, and a conversation with none."""
    turns = simulate_turns(conversations=3, turns=12)
    corpus = written(turns, lambda turn: [("yes", "eng")] * 5 + [("sí", "spa")] * (turn.Index in (4, 18)))
    text = parsed(write_report(run_study(corpus, Settings(marked="spa", max_n=2)), tmp_path)).text
    drawn = {path.stem for path in (tmp_path / "figures").iterdir()}
    assert not drawn & {"accommodation_spa_matched", "accommodation_spa_local", "network_spa", "conversation_03"}
    assert "Too few data to draw" not in text and "too few to draw each speaker’s interval" in text
    assert "Nothing is drawn for 1 conversation with no word of Spanish." in text
