"""Codes as columns, two coders' agreement, and the links to recordings."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from corpora_adapters import read
from dialogcs import measure_accommodation
from dialogcs.errors import DialogcsWarning, InputError
from dialogcs.explore import coder_agreement, with_codes
from dialogcs.explore.agreement import kappa_with_interval
from dialogcs.explore.recordings import recording_links
from dialogcs.simulate import simulate_turns


@pytest.fixture
def file(tmp_path):
    def write(text, name="codes.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text.replace("|", "\n") + "\n", encoding)
        return tmp_path / name

    return write


def test_words_of_one_utterance_may_have_different_codes(talk, file):
    codes = file("utterance,position,Kind,flag|shop:1,2,loan,no|shop:1,4,Place name,yes|shop:5,5,LOAN,no")
    coded = with_codes(talk, codes).utterances.iloc[[0, 1, 4]]
    assert coded["kind"].tolist() == ["Place name + loan", None, "loan"]
    assert coded["kind_place_name"].tolist() == coded["flag"].tolist() == [True, None, False]
    assert "kind" not in talk.utterances


def test_a_code_replaces_the_files_own_label_only_where_it_is_given(file):
    talk = read(pd.DataFrame({"speaker": list("ABA"), "text": "hola", "topic": ["work", "food", "kin"]}))
    codes = file("Utterance;Topic|conversation:2;música", encoding="utf-16")
    assert with_codes(talk, codes).utterances["topic"].tolist() == ["work", "música", "kin"]


def test_unmatched_codes_are_named_and_left_out(talk, file):
    codes = file("utterance,text,kind|shop:7,Bueno pues nos vemos luego,a|shop:1,other words,a|gone:1,,b")
    with pytest.warns(DialogcsWarning, match=r"2 rows of .* \(line 3 and 4\)"):
        assert with_codes(talk, codes).utterances["kind"].dropna().index.tolist() == [6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("utterance,note|shop:1,hm", "one filled column for each category"),
        ("utterance,kind|shop:1,a|,b", "line 3: this row has no 'utterance'"),
        ("utterance,kind|shop:1,a|shop:1,b", "line 3: an earlier row codes the same item"),
        ("utterance,kind,version|shop:1,a,2", "a later dialogcs"),
        ("utterance,Role|shop:1,a", "cannot be called 'role'"),
        ("utterance,kind|gone:1,a", "none of these codes fits"),
    ],
)
def test_bad_codes_are_explained(talk, file, text, message):
    with pytest.raises(InputError, match=message):
        with_codes(talk, file(text))


def test_agreement_by_hand(cli, file, tmp_path):
    # They agree on 7 of 10, and would on 0.6 × 0.5 + 0.4 × 0.5 by chance: (0.7 − 0.5) / (1 − 0.5).
    first, second = (
        file("|".join(["utterance,kind", *(f"u{at},{code}" for at, code in enumerate(codes))]), f"{codes}.csv")
        for codes in ("aaaaaabbbba", "AAAABBBBBA")
    )
    found = coder_agreement(first, second)
    assert found.summary.iloc[0, 1:5].tolist() == pytest.approx([10, 1, 0.7, 0.4])
    assert found.disagreements["utterance"].tolist() == ["u4", "u5", "u9"]
    run = cli("agreement", first, second)
    assert "Kappa is 0.40 (95% interval" in run.out and "u9" in run.out and "1 item" in run.out
    assert cli("agreement", first, second, "--out", tmp_path / "d.csv").code == 0
    assert len(pd.read_csv(tmp_path / "d.csv")) == 3
    assert cli("agreement", first, second, "--out", first).code == 2


def test_coders_must_have_coded_the_same_talk(file):
    first = file("utterance,text,kind|u1,hola,a", "first.csv")
    for other, message in (("u1,adiós,a", "quote u1 differently"), ("u2,hola,a", "no item that is coded")):
        with pytest.raises(InputError, match=message):
            coder_agreement(first, file(f"utterance,text,kind|{other}"))
    assert "Kappa needs two codes" in coder_agreement(first, first).reading


def test_the_interval_is_the_usual_one_in_large_samples_and_no_point_in_small():
    counts = np.array([[300, 40, 10], [25, 200, 30], [5, 20, 120]])
    usual = cohens_kappa(counts)
    assert kappa_with_interval(counts) == pytest.approx((usual.kappa, usual.kappa_low, usual.kappa_upp), abs=0.005)
    kappa, low, high = kappa_with_interval(np.diag([10, 10]))
    assert kappa == high == 1 and 0.6 < low < 0.8


@pytest.mark.parametrize("shares", [[[0.45, 0.05], [0.05, 0.45]], [[0.85, 0.03], [0.02, 0.1]]])
def test_the_interval_covers_the_truth_with_thirty_items(shares):
    truth, random = cohens_kappa(np.array(shares)).kappa, np.random.default_rng(1)
    intervals = [kappa_with_interval(counts.reshape(2, 2)) for counts in random.multinomial(30, np.ravel(shares), 300)]
    assert np.mean([low <= truth <= high for _, low, high in intervals]) > 0.9


def test_recordings_are_found_by_link_name_or_folder(tmp_path):
    for name in ("talk/a.mp4", "talk/a.wav", "talk/media/tape.1.mp3", "sound/c d.wav", "far/deep/D.ogg", "talk/e.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    media = [None, "tape.1, audio, unlinked", "../sound/c d.wav", r"C:\Users\x\d.wav", "e", "https://example.org/f.wav"]
    names = list("abcdef")
    table = pd.DataFrame({"conversation": names, "source": [f"{tmp_path}/talk/{n}.x" for n in names], "media": media})
    assert recording_links(table, tmp_path / "results", tmp_path / "far") == {
        "a": "../talk/a.wav",
        "b": "../talk/media/tape.1.mp3",
        "c": "../sound/c%20d.wav",
        "d": "../far/deep/D.ogg",
    }


def test_elan_keeps_its_link_and_where_its_time_begins(cli, files, tmp_path):
    assert cli("convert", files / "shop.cha", "--to", "elan", "--out", tmp_path / "talk").code == 0
    eaf = next((tmp_path / "talk").glob("*.eaf"))
    links = (
        '<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/film.mp4" MIME_TYPE="video/mp4"/><MEDIA_DESCRIPTOR TIME_ORIGIN="1500" '
        'MEDIA_URL="file:///C:/a%20b.wav" RELATIVE_MEDIA_URL="../a%20b.wav" MIME_TYPE="audio/x-wav"/></HEADER>'
    )
    eaf.write_text(eaf.read_text("utf-8").replace("</HEADER>", links), "utf-8")
    (tmp_path / "a b.wav").touch()
    assert recording_links(read(eaf).conversations, tmp_path) == {"shop": "a%20b.wav#t=1.5"}


def test_a_study_in_parts_takes_the_codes_and_reports_the_rest(cli, tmp_path, file):
    turns = simulate_turns(conversations=9, turns=60, effect=2)
    turns["utterance"] = turns["conversation"] + ":" + (turns.groupby("conversation").cumcount() + 1).astype(str)
    (tmp_path / "talk").mkdir()
    for name, own in turns.groupby("conversation"):
        own[["speaker"]].assign(text=[f"{name} line {at}" for at in own.index]).to_csv(tmp_path / f"talk/{name}.csv")
    rows = turns["utterance"] + "," + turns["marked"].map({True: "joke", False: "plain"})
    codes = file("|".join(["utterance,act", *rows, "gone:1,joke"]))
    (tmp_path / "talk" / "c1.wav").touch()
    options = ["--codes", codes, "--column", "act_joke", "--only", "accommodation", "--out", tmp_path / "out"]
    run = cli("analyze", *(tmp_path / "talk").glob("*.csv"), *options, "--part-size", "0.004", "--keep-copies")
    assert run.code == 0 and "1 row of" in run.err and "(line 542)" in run.err
    expected = measure_accommodation(turns).summary.query("baseline == 'matched' and n == 1")["triggers"].item()
    assert pd.read_csv(tmp_path / "out" / "verdict.csv")["triggers"].item() == expected
    assert '"c1":"../talk/c1.wav"' in (tmp_path / "out" / "explore.html").read_text("utf-8")


def test_of_recordings_with_one_name_only_the_right_childs_is_linked(tmp_path):
    for child in ("Ana", "Ben"):
        (tmp_path / child).mkdir()
        (tmp_path / child / "020301.mp3").touch()
    table = pd.DataFrame({"conversation": ["b", "c"], "source": ["talk/Ben/020301.cha", "talk/Cy/020301.cha"]})
    assert recording_links(table, tmp_path, tmp_path) == {"b": "Ben/020301.mp3"}
