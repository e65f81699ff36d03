import errno
import hashlib
import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from corpora_adapters import load_corpus, read
from dialogcs import Accommodation, MarkedCode, Runner, run_study
from dialogcs.saving import files
from dialogcs.simulate import simulate_transcripts
from experiments.corpora import write_chat

VERDICT = ("--tables-only", "--only", "verdict")
SPEAKERS = ("--tables-only", "--only", "speakers")


@pytest.fixture(scope="module")
def talks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("talks")
    write_chat(simulate_transcripts(conversations=9, turns=80, base=-1, speaker_sd=0.2, effect=1.5), folder)
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}


def chat(folder, *tiers, name="talk.cha"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text("\n".join(["@Begin", "@Languages:\teng, spa", *tiers, "@End"]))
    return folder


def test_the_command_gives_the_pipelines_figures(cli, talks, tmp_path):
    run = cli("analyze", talks, "--out", tmp_path, "--tables-only")
    assert run.code == 0
    assert "Spanish: answers tend to match" in run.out
    assert "marked in no conversation" in " ".join(run.out.split())
    table = pd.read_csv(tmp_path / "accommodation.csv").query("language == 'spa' and tau == 0.2 and measure == 'acm'")
    expected = Accommodation().summarize(MarkedCode("spa", 0.2).transform(load_corpus(talks)))
    for name in ("estimate", "ci_low", "p"):
        assert table[name].tolist() == pytest.approx(expected[name].tolist())
    record = json.loads((tmp_path / "run.json").read_text())
    assert record["inputs"][0]["sha256"] == hashlib.sha256((talks / "c1.cha").read_bytes()).hexdigest()
    assert (record["seed"], record["settings"]["threshold"], record["versions"]["pandas"]) == (0, 0.4, pd.__version__)
    assert not (tmp_path / "report.html").exists()


def test_the_demo_says_that_it_is_simulated(cli, tmp_path):
    run = cli("demo", "--out", tmp_path)
    assert "SIMULATED" in run.out
    assert "answers tend to match the turn before them" in run.out
    assert "simulated" in (tmp_path / "report.html").read_text(encoding="utf-8").lower()
    assert "explore.html" in run.out and (tmp_path / "explore.html").exists()
    index = pd.read_excel(tmp_path / "tables.xlsx").set_index("file")
    assert set(index.index) == {path.name for path in tmp_path.iterdir() if path.suffix in (".csv", ".parquet")}
    assert index.loc["survival.csv", "note"].startswith("No sheet")


def test_order_of_files_parts_and_jobs_change_no_table(cli, talks, tmp_path):
    cli("analyze", talks, "--out", tmp_path / "one", "--tables-only")
    backwards = sorted(talks.iterdir(), reverse=True)
    cli("analyze", *backwards, "--out", tmp_path / "two", "--tables-only", "--jobs", 2, "--part-size", 0.02)
    one, two = contents(tmp_path / "one"), contents(tmp_path / "two")
    assert one.keys() == two.keys()
    assert [name for name in one if one[name] != two[name]] == []


def test_a_dask_cluster_gives_the_same_figures_when_a_worker_dies(talks, monkeypatch):
    distributed = pytest.importorskip("distributed")
    serial = run_study(talks)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as cluster:
        killed = threading.Event()

        def kill_midway(items, description, total):
            for done, item in enumerate(items):
                if description == "Reading" and done == 1:
                    cluster.workers[0].process.process.kill()
                    killed.set()
                yield item

        spread = run_study(talks, runner=Runner(scheduler=cluster.scheduler_address, part_size=0, progress=kill_midway))
        accommodation = spread.accommodation
    assert killed.is_set()
    pd.testing.assert_frame_equal(accommodation, serial.accommodation)
    monkeypatch.setattr("dialogcs.workers.CONNECTION_SECONDS", 0.1)
    with pytest.warns(UserWarning, match="made on this machine"):
        pd.testing.assert_frame_equal(spread.tables["mixing_speakers"], serial.tables["mixing_speakers"])


def test_other_features(cli, talks, tmp_path):
    (tmp_path / "words.txt").write_text("ella\r\nÉl\r\n", encoding="utf-8")
    triggers, others = [], []
    for flag in (
        ["--words", "ella,él"],
        ["--words", tmp_path / "words.txt"],
        ["--pattern", r"\b(ella|él)\b"],
        ["--column", "mixed"],
    ):
        assert cli("analyze", talks, "--out", tmp_path / "out", *VERDICT, *flag).code == 0
        triggers.append(pd.read_csv(tmp_path / "out" / "verdict.csv")["triggers"].item())
        others += json.loads((tmp_path / "out" / "run.json").read_text())["other_inputs"]
    assert [one["sha256"] for one in others] == [hashlib.sha256((tmp_path / "words.txt").read_bytes()).hexdigest()]
    assert 0 < triggers[0] == triggers[1] == triggers[2] != triggers[3]


def test_a_rerun_leaves_no_stale_table_and_spares_the_users_files(cli, talks, tmp_path):
    for path in talks.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / "mine.odt").write_text("my paper")
    assert cli("analyze", tmp_path, "--out", tmp_path, *SPEAKERS).code == 0
    assert (tmp_path / "network_spa.graphml").exists()
    (tmp_path / ".dialogcs-unfinished-killed").mkdir()
    assert cli("analyze", tmp_path, "--out", tmp_path, *SPEAKERS, "--words", "she").code == 0
    assert not (tmp_path / "network_spa.graphml").exists()
    assert not list(tmp_path.glob(".dialogcs-unfinished-*"))
    assert (tmp_path / "mine.odt").read_text() == "my paper"
    assert len(json.loads((tmp_path / "run.json").read_text())["inputs"]) == 9


def test_a_users_file_with_a_results_name_is_not_replaced(cli, talks, tmp_path):
    (tmp_path / "speakers.csv").write_text("mine")
    assert "did not write" in cli("analyze", talks, "--out", tmp_path, *SPEAKERS).err
    assert contents(tmp_path) == {"speakers.csv": b"mine"}


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_run_leaves_earlier_results_whole(cli, talks, tmp_path, monkeypatch, fault):
    cli("analyze", talks, "--out", tmp_path, *SPEAKERS)
    before = contents(tmp_path)

    def fail(*_):
        raise fault

    monkeypatch.setattr(files, "write_graphml", fail)
    assert cli("analyze", talks, "--out", tmp_path, *SPEAKERS, "--min-words", 6).code != 0
    assert contents(tmp_path) == before
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_a_bad_file_stops_the_run_or_is_listed(cli, talks, tmp_path):
    bad = chat(tmp_path / "bad", "*A hello")
    run = cli("analyze", talks, bad, "--out", tmp_path / "out", *VERDICT)
    assert (run.code, (tmp_path / "out").exists()) == (2, False)
    assert "talk.cha, line 3" in run.err
    run = cli("analyze", talks, bad, "--out", tmp_path / "out", *VERDICT, "--skip-bad-files", "--part-size", 0)
    assert "skipped file" in run.out
    assert json.loads((tmp_path / "out" / "run.json").read_text())["skipped"][0]["line"] == 3


def test_quoted_text_stays_text(cli, tmp_path):
    tiers = [f"*{'AB'[at % 2]}:\t+< one two three four {'cinco@s' if at % 3 else 'five'} ." for at in range(30)]
    cli("analyze", chat(tmp_path / "in", *tiers), "--out", tmp_path / "out", "--tables-only", "--extras")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "out" / "tables.xlsx")["episodes"] for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("+<")} == {"s"}


@pytest.mark.parametrize(
    ("tiers", "flags", "message"),
    [
        (["*A:\thello@s:eng .", "*B:\thi ."], [], "monolingual"),
        (["*A:\thello hola@s ."], [], "only one speaker"),
        (["*A:\thello .", "*B:\thola@s ."], ["--marked", "q9"], "unknown language 'q9'"),
        (["*A:\thello .", "*B:\thola@s ."], ["--marked", "fra"], "no words in French"),
        (["*A:\thello .", "*B:\thola@s ."], ["--tau", "a"], "--tau takes shares"),
        (["*A:\thello .", "*B:\thola@s ."], ["--threshold", "40"], "at most 1"),
        (["*A:\thello .", "*B:\thola@s ."], ["--pattern", "("], "not a regular expression"),
        (["*A:\thello .", "*B:\thola@s ."], ["--column", "laughs"], "no column 'laughs'"),
    ],
)
def test_messages_name_the_cause(cli, tmp_path, tiers, flags, message):
    run = cli("analyze", chat(tmp_path / "in", *tiers), "--out", tmp_path / "out", "--tables-only", *flags)
    assert run.code == 2
    assert message in run.err


def test_an_untagged_corpus_is_told_the_way_on(cli, tmp_path):
    (tmp_path / "talk.csv").write_text("speaker,text\nAna,hello there\nBen,hola\n")
    assert "--languages" in cli("analyze", tmp_path / "talk.csv", "--out", tmp_path / "out").err


def test_inspect(cli, tmp_path):
    folder = chat(tmp_path, "*A:\tone two three dos@s x@s:q9 .", "*B:\tfour .", "*C:\twww .")
    run = cli("inspect", chat(folder, "*A:\talone .", name="solo.cha"))
    for told in (
        "talk:A",
        "0.200",
        "'q9'",
        "only one speaker",
        "withheld speaker",
        "Would be analysed: main, overall, spa, eng",
    ):
        assert told in run.out


def test_help_imports_no_heavy_library():
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules))\n"
    code += "from dialogcs.cli import main; main(['--help'])"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "dialogcs.cli.analyze" in loaded
    assert not loaded & {"numpy", "pandas", "scipy", "convokit", "matplotlib", "pyarrow", "wordfreq"}


def test_subfolders_are_compared_as_corpora(cli, talks, tmp_path):
    for at, path in enumerate(sorted(talks.iterdir())):
        (tmp_path / "in" / "ab"[at % 2]).mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / "ab"[at % 2] / path.name).write_bytes(path.read_bytes())
    run = cli("analyze", tmp_path / "in", "--out", tmp_path / "out", "--tables-only", "--compare", "corpus")
    assert "groups.csv" in run.out
    assert pd.read_csv(tmp_path / "out" / "groups.csv")[["level", "reference"]].to_numpy().tolist()[0] == ["b", "a"]


def test_power_replaces_no_file(cli, tmp_path):
    (tmp_path / "t.csv").write_text("mine")
    assert cli("power", "--out", tmp_path / "t.csv").code == 2
    assert (tmp_path / "t.csv").read_text() == "mine"


def test_a_result_that_is_read_again_is_not_replaced(cli, talks, tmp_path):
    cli("analyze", talks, "--out", tmp_path, "--tables-only")
    before = contents(tmp_path)
    run = cli("analyze", talks, "--out", tmp_path, "--tables-only", "--words", tmp_path / "words.csv")
    assert (run.code, contents(tmp_path)) == (2, before) and "one of the inputs" in run.err


def test_help_leads_with_an_example_and_the_first_options(cli):
    short, long = cli("analyze", "--help").out, cli("analyze", "--help-all").out
    assert short.index("dialogcs analyze transcripts/") < short.index("--out DIR") < short.index("--censor-at-trigger")
    assert len(short.splitlines()) < 60 and "Censor latency" not in short and "Censor latency" in long
    assert "<bool>" not in long + cli("--help").out + cli("lid", "train", "--help").out


def test_the_output_has_the_rivals_and_the_verdicts_own_figures(cli, talks, tmp_path):
    said = " ".join(cli("analyze", talks, "--out", tmp_path, *VERDICT).out.split())
    overall, rivals = pd.read_csv(tmp_path / "verdict.csv").iloc[0], pd.read_csv(tmp_path / "rivals.csv")
    assert overall["language"] == "overall" and said.index("Overall:") < said.index("Spanish:")
    assert f"Overall {overall['finding']} {100 * overall['estimate']:+.1f} " in said
    assert f"{100 * overall['estimate']:.1f} points" in said and f"{overall['informative']} turns" in said
    assert len(rivals) == 8 and all(f"{row.rival} {row.status} {row.words}" in said for row in rivals.itertuples())


def test_responders_are_chosen_by_a_list_of_values(cli, talks, tmp_path):
    chosen = sorted(read(talks).speakers["speaker"])[:2]
    assert cli("analyze", talks, "--out", tmp_path, *SPEAKERS, "--responder", ",".join(chosen)).code == 0
    assert set(pd.read_csv(tmp_path / "speakers.csv")["speaker"]) == set(chosen)
    assert "nobody's speaker is 'Zoe'" in cli("analyze", talks, "--out", tmp_path, "--prompter", "Zoe").err


def test_the_tutorial_quotes_what_the_command_prints(cli, tmp_path):
    docs = Path(__file__).parents[3] / "docs"
    run = cli("analyze", docs / "examples" / "turns.csv", "--languages", "spa,eng", "--out", tmp_path, "--tables-only")
    page = (docs / "first-study.md").read_text(encoding="utf-8")
    assert page.partition("on each row:\n\n```text\n")[2].partition("```")[0] in run.out
    paragraph = " ".join(line for line in page.splitlines() if line.startswith(">"))
    assert all(figure in run.out for figure in re.findall(r"\d+(?:\.\d+)?", paragraph))


def test_no_speaker_has_an_impossible_rate_or_interval(cli, tmp_path):
    example = Path(__file__).parents[3] / "docs" / "examples" / "turns.csv"
    assert cli("analyze", example, "--languages", "spa,eng", "--out", tmp_path, *SPEAKERS).code == 0
    speakers = pd.read_csv(tmp_path / "speakers.csv").query("baseline == 'matched'").dropna(subset="estimate")
    assert len(speakers) and speakers["expected"].dropna().between(-0.1, 1.1).all()
    assert not (speakers[["ci_low", "ci_high"]].abs() > 1).any(axis=None)


def test_it_says_what_goes_with_an_earlier_run(cli, talks, tmp_path):
    line = ("analyze", talks, "--out", tmp_path, *VERDICT, "--max-n", 1)
    assert "earlier run" not in cli(*line, "--extras").out
    assert "in place of an earlier run’s.\n  Removed with that run: tables.xlsx." in cli(*line).out


def test_a_word_list_gives_evidence_on_loans_and_is_recorded_without_its_path(cli, tmp_path):
    said = [("mae", "cym"), ("y", "cym"), ("laptop", "eng"), ("yn", "cym"), ("newydd", "cym")]
    rows = [f"{speaker},{word},{language}\n" for speaker in "ABAB" for word, language in said]
    rows += [f"A,{word},eng\n" for word in ("that", "is", "good")]
    (tmp_path / "talk.csv").write_text("speaker,word,language\n" + "".join(rows))
    words, out = tmp_path / "gwenllian.txt", tmp_path / "out"
    words.write_text("\n".join([*dict(said), *(a + b + "dd" for a in "bcdfglmnprst" for b in "aeiouwy")]))
    flags = ["analyze", tmp_path / "talk.csv", "--word-list", f"Welsh={words}", "--tables-only", "--out", out]
    assert cli(*flags).code == 0
    assert pd.read_csv(out / "lone_words.csv")[["word", "spread"]].to_numpy().tolist() == [["laptop", "widespread"]]
    assert cli(*flags, "--loans", "widespread", "--anonymous").code == 0
    assert pd.read_csv(out / "mixing.csv")["cmi"].item() == 0
    record = (out / "run.json").read_text()
    checksum = hashlib.sha256(words.read_bytes()).hexdigest()
    assert json.loads(record)["other_inputs"] == [
        {"path": "(withheld)", "given_as": "word_list cym", "sha256": checksum}
    ]
    assert "gwenllian" not in record


@pytest.mark.parametrize(
    ("wrong", "twin"),
    [
        (["--column", "speaker=Who"], "--columns, which"),
        (["--columns", "question"], "--column, which"),
        (["--marked", "italics=eng"], "--marks, which"),
        (["--marks", "spa"], "--marked, which"),
    ],
)
def test_a_flag_that_is_taken_for_its_twin_suggests_it(cli, talks, tmp_path, wrong, twin):
    run = cli("analyze", talks, "--out", tmp_path, *wrong)
    assert run.code == 2 and f"Did you mean {twin}" in run.err
    assert "Did you mean" not in cli("analyze", tmp_path / "absent", "--marked", "spa").err
    assert "Not to be confused" in cli("analyze", "--help").out


def test_explore_replaces_only_its_own_page(cli, talks, tmp_path):
    cli("analyze", talks, "--out", tmp_path, "--only", "verdict", "--no-extras")
    (tmp_path / "mine.html").write_text("mine")
    before = {name: (tmp_path / name).read_bytes() for name in ("report.html", "explore.html", "mine.html")}
    for name, content in before.items():
        assert cli("explore", talks, "--out", tmp_path / name).code == 2
        assert (tmp_path / name).read_bytes() == content
    assert [cli("explore", talks, "--out", tmp_path / "new.html").code for _ in range(2)] == [0, 0]


def test_a_word_that_the_tagger_finds_mixed_reaches_every_page(cli, tmp_path):
    (tmp_path / "talk.csv").write_text("speaker,text\nAna,yo quiero googlear y textear\nBen,I want to go there too\n")
    cli("analyze", tmp_path / "talk.csv", "--languages", "spa,eng", "--out", tmp_path / "out")
    assert "mixed" in set(pd.read_csv(tmp_path / "out" / "words.csv")["kind"])
    assert (tmp_path / "out" / "explore.html").exists()
