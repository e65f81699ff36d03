"""What a file's own content settles, what is asked about, and flags that would change nothing. All is invented."""

import json
import random
import tracemalloc
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_adapters import InputError, read
from corpora_adapters.formats.native import write_parquet
from dialogcs import measure_mixing

CASES = Path(__file__).parent / "misread"
WORDS = ["casa", "perro", "mesa", "luna", "calle", "libro", "house", "dog", "table", "moon", "street", "book"]


def talk(rows, seed=0, speakers=("Ana", "Ben")):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(WORDS, k=6)) for _ in range(rows)]
    return pd.DataFrame({"speaker": [speakers[row % 2] for row in range(rows)], "text": texts})


def interviews(name, count=6, rows=10):
    labels = ("Interviewer", "Participant")
    return pd.concat([talk(rows, seed, labels).assign(**{name: f"x{seed}"}) for seed in range(count)])


def sizes(found):
    return len(found.conversations), len(found.speakers), len(found.utterances)


def test_twenty_interviews_are_twenty_conversations():
    assert sizes(read(CASES / "participant-id.csv")) == (20, 40, 1200)


@pytest.mark.parametrize("name", ["child", "case", "lesson", "Interview No.", "Versuchsperson", "受访者"])
def test_the_name_of_the_column_does_not_matter(name):
    table = interviews(name).assign(condition=["a"] * 30 + ["b"] * 30, topic=(["food"] * 5 + ["work"] * 5) * 6)
    assert sizes(read(table)) == (6, 12, 60)
    assert sizes(read(table, columns={"conversation": ""})) == (1, 2, 60)


def test_a_participant_beside_a_role_is_not_the_speaker():
    assert sizes(read(interviews("participant").rename(columns={"speaker": "role"}))) == (6, 12, 60)
    monologues = interviews("participant").drop(columns="speaker").assign(subject=["food", "work"] * 30)
    assert sizes(read(monologues)) == (1, 6, 60)


def test_each_child_has_a_first_session():
    assert len(read(interviews("child").assign(session=([1] * 5 + [2] * 5) * 6)).conversations) == 12


def test_merged_cells_hold_ids_but_remarks_are_asked_about():
    table = interviews("child")
    table["child"] = table["child"].mask(table["child"].duplicated())
    assert len(read(table).conversations) == 6
    with pytest.raises(InputError, match="'remark' is filled in only here and there"):
        read(talk(20).assign(remark=["loud", *[None] * 9, "door slams", *[None] * 9]))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (interviews("child", 12, rows=2), "each 'child' is one exchange"),
        (pd.concat([interviews("child"), talk(4, 9).assign(child="x0")]), "rows of different 'child' are mixed"),
        (interviews("child").rename_axis("turn").sort_index().reset_index(), "rows of different 'child' are mixed"),
    ],
)
def test_what_the_rows_do_not_settle_is_asked(table, cause):
    with pytest.raises(InputError, match=f'{cause}.*"conversation": "child"'):
        read(table)
    assert len(read(table, columns={"conversation": "child"}).conversations) == table["child"].nunique()


def test_numbers_are_not_taken_for_the_words(tmp_path):
    (tmp_path / "t.tsv").write_text("word\tshape\tlang\n1\tmy\ten\n2\tcasa\tes\n3\tes\tes\n4\tbig\ten\n")
    for path in (CASES / "numbered-tokens.csv", tmp_path / "t.tsv"):
        with pytest.raises(InputError, match="nearly all numbers"):
            read(path)


def test_annotations_are_no_utterances(tmp_path):
    said = read(CASES / "nested-annotations.json").utterances
    assert (len(said), said["start"].isna().all()) == (3, True)
    spans = [{"text": "flight", "label": "eng", "start": 3}, {"text": "hoy", "label": "spa", "start": 10}]
    (tmp_path / "t.jsonl").write_text(json.dumps({"text": "mi flight hoy sale tarde", "spans": spans}))
    assert read(tmp_path / "t.jsonl").utterances["text"].tolist() == ["mi flight hoy sale tarde"]
    parts = [{"speaker": "Ana", "text": "hola"}, {"speaker": "Ben", "text": "hello"}]
    (tmp_path / "t.jsonl").write_text(json.dumps({"text": "hola hello", "parts": parts}))
    assert read(tmp_path / "t.jsonl").utterances["text"].tolist() == ["hola", "hello"]


def test_a_far_cell_is_refused_in_little_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["speaker", "text"])
        sheet.write("XFD400", "x")
    tracemalloc.start()
    for path, cell in ((CASES / "far-cell.xlsx", "AT and row 1,048,576"), (tmp_path / "t.xlsx", "XFD and row 400")):
        with pytest.raises(InputError, match=f"reaches to column {cell}"):
            read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_a_far_cell_in_an_ods_file_is_refused(tmp_path):
    gap = '<table:table-row table:number-rows-repeated="900000"/><table:table-cell table:number-columns-repeated="45"/>'
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("content.xml", f'<table:table a="b">{gap}<table:table-cell office:value-type="string"/>')
    with pytest.raises(InputError, match="a cell stands far from the table"):
        read(tmp_path / "t.ods")


@pytest.mark.parametrize(("name", "once", "words"), [("renamed-copy.csv", 360, 2520), ("pasted-twice.txt", 90, 792)])
def test_a_copy_in_the_same_file_counts_once(name, once, words):
    found = read(CASES / name)
    assert (len(found.utterances), found.notes["words"].sum()) == (once, words)
    assert len(read(CASES / name, keep_copies=True).utterances) == 2 * once


@settings(max_examples=10)
@given(st.permutations([0, 0, 0, 1, 2, 2]), st.integers(1, 3))
def test_each_conversation_is_read_once_however_it_is_repeated(seeds, times):
    parts = [pd.concat([talk(10, seed)] * times).assign(conversation=f"c{at}") for at, seed in enumerate(seeds)]
    found = read(pd.concat(parts))
    assert found.utterances["text"].tolist() == [text for seed in dict.fromkeys(seeds) for text in talk(10, seed).text]
    assert found.notes["words"].sum() + len(found.tokens) == 6 * 10 * times * 6


def test_copies_that_differ_are_asked_about():
    one = talk(30).assign(conversation="a", tags="spa " * 6)
    with pytest.raises(InputError, match="line 31: 'b' is nearly the same as 'a'"):
        read(pd.concat([one, one.assign(conversation="b").replace(one["text"][9], "uno dos tres one two three")]))
    with pytest.raises(InputError, match="line 31: this repeats line 1, with other language tags"):
        read(pd.concat([one, one.assign(conversation="b", tags="eng " * 6)]))


def test_a_stretch_pasted_into_a_transcript_is_asked_about(tmp_path):
    lines = [f"{speaker}: {text}\n" for speaker, text in talk(60).to_numpy()]
    (tmp_path / "t.txt").write_text("".join(lines[:50] + lines[20:]))
    with pytest.raises(InputError, match="line 51: from here, rows repeat those from line 21"):
        read(tmp_path / "t.txt")


def test_scripts_and_shared_prompts_are_no_copies():
    script, rng = talk(20), random.Random(1)
    answered = [
        script.assign(
            conversation=at, text=[rng.choice(["sí", "no"]) if row % 2 else text for row, text in script.text.items()]
        )
        for at in range(40)
    ]
    assert len(read(pd.concat(answered)).conversations) == 40
    for endings in (["sí", "yes"], ["sí", "sí", "sí", "yes"]):
        models = [script.assign(conversation=at).replace(script["text"][19], last) for at, last in enumerate(endings)]
        assert len(read(pd.concat(models)).conversations) == len(endings)


def test_real_scripts_and_prompts_are_all_read(data):
    assert len(read(data / "experiment").conversations) == 587
    assert "copy left out" not in set(read(data / "chat-models" / "switching.jsonl").notes["topic"])


def test_two_codes_for_one_language_are_asked_about(tmp_path):
    for code in ("yue", "zho"):
        (tmp_path / f"{code}.cha").write_text(f"@Begin\n@Languages:\t{code}, eng\n*A:\t{code} ok@s .\n@End\n")
    with pytest.raises(InputError, match=r'zho\.cha: .* one language, give `tags={"zho": "yue"}`'):
        read(tmp_path)
    assert set(read(tmp_path, tags={"zho": "yue"}).tokens["language"].dropna()) == {"yue", "eng"}
    both = read(tmp_path, tags={"zho": "zho"})
    write_parquet(both, tmp_path / "both.parquet")
    assert set(read(tmp_path / "both.parquet").tokens["language"].dropna()) == {"yue", "zho", "eng"}
    with pytest.raises(InputError, match=r"tagged nor .* and others nob"):
        read(pd.DataFrame({"word": ["hei", "ja"], "tag": ["no", "nb"]}))


FILES = {
    "t.cha": "@Begin\n@Languages:\teng, spa\n*A:\thello hola@s .\n@End\n",
    "t.txt": "Ana: hola amigo\nBen: hello there\nAna: ya\nBen: ok\n",
    "t.csv": "speaker,text\nAna,hola\nBen,hello\n",
    "chat.txt": "14/03/2024, 21:41 - Ana: hola\n14/03/2024, 21:42 - Ben: hello\n",
}


@pytest.mark.parametrize(
    ("option", "value", "takers"),
    [
        ("gap_hours", 6, "chat.txt"),
        ("date_order", "dmy", "chat.txt"),
        ("tags", {"spa": "cat"}, "t.cha"),
        ("rows", {"speaker": "Ana"}, "t.csv"),
        ("columns", {"text": "text"}, "t.csv"),
        ("local_speakers", False, "t.csv"),
        ("unnamed_lines", "speech", "t.txt"),
        ("marks", {"*...*": "eng"}, "t.txt t.csv chat.txt"),
        ("unmarked", "spa", "t.txt t.csv chat.txt"),
        ("sheet", "one", ""),
        ("tiers", ["tx"], ""),
        ("pause", 1, ""),
        ("tag_field", "lid", ""),
        ("local_conversations", False, ""),
    ],
)
def test_an_option_acts_or_is_refused(tmp_path, option, value, takers):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
        if name in takers.split():
            assert len(read(tmp_path / name, **{option: value}).utterances)
        else:
            with pytest.raises(InputError, match=f"`{option}=` would change nothing"):
                read(tmp_path / name, **{option: value})
    if takers:  # One file that takes it is enough.
        assert len(read(tmp_path, **{option: value}).conversations) == 4


def test_a_refused_flag_writes_nothing(tmp_path, cli):
    write_parquet(read(talk(4)), tmp_path / "t.parquet")
    run = cli("convert", tmp_path / "t.parquet", "--unmarked", "spa", "--to", "parquet", "--out", tmp_path / "out")
    assert (run.code, list(tmp_path.glob("out/*"))) == (2, [])
    assert "--unmarked would change nothing" in run.err
    with pytest.raises(InputError, match="`encoding=` would change nothing"):
        read(talk(4), encoding="cp1252")


def test_an_option_may_be_for_one_of_several_corpora(tmp_path):
    for name in ("t.cha", "t.csv"):
        (tmp_path / name).write_text(FILES[name])
    corpora = {name: tmp_path / name for name in ("t.cha", "t.csv")}
    assert len(measure_mixing(corpora, unmarked="spa", rows={"speaker": "Ana"}).summary) == 2
    with pytest.raises(InputError, match="`sheet=` would change nothing"):
        measure_mixing(corpora, unmarked="spa", sheet="one")


def test_silences_part_a_table_only_if_asked():
    table = talk(4).assign(time=["2024-03-01 10:00", "2024-03-01 10:01", "2024-03-02 10:00", "2024-03-02 10:01"])
    assert len(read(table).conversations) == 1
    said = read(table, gap_hours=12).utterances
    assert said["conversation"].tolist() == ["conversation:1"] * 2 + ["conversation:2"] * 2
    assert said["reply_to"].isna().tolist() == [True, False, True, False]


def test_a_row_for_each_of_three_coders_is_asked_about():
    with pytest.raises(InputError, match="line 2: from here, rows repeat those from line 1"):
        read(pd.concat([talk(20).assign(coder=coder) for coder in "xyz"]).sort_index(kind="stable"))


def test_two_exports_of_a_chat_share_its_short_conversations_too(tmp_path):
    days = [
        "".join(f"{day}/01/2024, 10:00 - {who}: {text}\n" for who, text in talk(3 + day % 2 * 5, day).to_numpy())
        for day in range(1, 29)
    ]
    (tmp_path / "early.txt").write_text("".join(days[:17]))
    (tmp_path / "late.txt").write_text("".join(days[10:]))
    assert len(read(tmp_path).conversations) == 28
