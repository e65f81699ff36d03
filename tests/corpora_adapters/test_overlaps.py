"""Copies of a conversation count once, and its parts in several tables are one."""

import random
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_adapters import InputError, read
from corpora_adapters.exporting import flat_table
from corpora_adapters.files.writing import write_table, write_workbook
from corpora_adapters.formats import native
from corpora_adapters.reading import plan, read_options
from dialogcs.parts import Runner

EXAMPLE = pd.read_csv(Path(__file__).parents[2] / "docs" / "examples" / "turns.csv")
TURNS = EXAMPLE[EXAMPLE["conversation"].isin(["invented1", "invented2", "invented3"])]
FORMS = {
    "csv": lambda table, path: write_table(table, path.with_suffix(".csv")),
    "xlsx": lambda table, path: write_table(table, path.with_suffix(".xlsx")),
    "json": lambda table, path: table.to_json(path.with_suffix(".json"), orient="records"),
    "flat": lambda table, path: write_table(flat_table(read(table)), path.with_suffix(".tsv")),
    "parquet": lambda table, path: native.write_parquet(read(table), path.with_suffix(".parquet")),
}


def talk(found):
    return sorted(own[["speaker", "text"]].to_numpy().tolist() for _, own in found.utterances.groupby("conversation"))


def in_parts(folder, **options):
    """What is read when each file is a part of its own."""
    worked = Runner(part_size=1e-9).run(plan(folder, None, read_options(**options)), talk)
    return sorted(conversation for part in worked.results for conversation in part)


def save(folder, **tables):
    for name, table in tables.items():
        write_table(table, folder / f"{name}.csv")
    return folder


@settings(max_examples=8)
@given(
    st.lists(st.tuples(st.sampled_from(sorted(FORMS)), st.sets(st.integers(1, 3), min_size=1)), min_size=1, max_size=3)
)
def test_conversations_count_once_however_they_are_copied(tmp_path_factory, copies):
    folder = save(tmp_path_factory.mktemp("copies"), turns=TURNS)
    for number, (form, chosen) in enumerate(copies):
        FORMS[form](TURNS[TURNS["conversation"].str[-1].astype(int).isin(chosen)], folder / f"copy{number}")
    found = read(folder)
    assert talk(found) == in_parts(folder) == talk(read(TURNS))
    assert "copy left out" in set(found.notes["topic"])


def test_the_file_that_is_used_is_named_and_read_as_if_alone(tmp_path):
    FORMS["xlsx"](TURNS, save(tmp_path, turns=TURNS) / "turns")
    found = read(tmp_path)
    assert found.utterances.equals(read(tmp_path / "turns.csv").utterances)
    assert found.notes["source"].item().endswith("turns.xlsx")
    assert "turns.csv" in found.notes["message"].item()
    assert len(read(tmp_path, keep_copies=True).conversations) == 6


def test_another_edition_and_an_excerpt_are_copies(tmp_path):
    edition = TURNS.assign(text=TURNS["text"].str.upper() + " .", speaker="x" + TURNS["speaker"])
    edition.loc[edition.index[::30], "text"] += " pues"
    assert len(read(save(tmp_path, a=TURNS, b=edition, c=TURNS[10:60])).utterances) == len(TURNS)


def test_files_that_share_a_long_stretch_are_asked_about(tmp_path):
    chat = EXAMPLE.drop(columns="conversation")
    with pytest.raises(InputError, match=r"words are also in .* would count twice"):
        read(save(tmp_path, spring=chat[:200], summer=chat[100:300]))


def test_corrected_tags_are_preferred_and_rival_ones_are_refused(tmp_path):
    words = read(TURNS).tokens[["conversation", "utterance", "text"]].rename(columns={"text": "word"})
    words = words.assign(speaker="Ana", language="eng", guess="eng", automatic=True)
    corrected = words.assign(language=["spa"] + ["eng"] * (len(words) - 1))
    assert read(save(tmp_path, a=TURNS, b=words, c=corrected)).tokens["language"][0] == "spa"
    edited = TURNS.replace("he always forgets another key", "he always forgets another llave")
    assert "llave" in set(read(save(tmp_path / "later", a=edited, b=words)).tokens["text"])
    with pytest.raises(InputError, match="with other language tags"):
        read(save(tmp_path / "rivals", b=words, c=corrected.drop(columns="guess")))


@pytest.mark.parametrize("sentences", [2, 20])
def test_conversations_made_of_the_same_few_sentences_are_no_copies(tmp_path, sentences):
    rng = random.Random(sentences)
    for number in range(20):
        texts = rng.choices(TURNS["text"][:sentences].tolist(), k=rng.choice([20, 100, 500]))
        save(tmp_path, **{f"t{number}": pd.DataFrame({"speaker": "Ana", "text": texts})})
    assert len(read(tmp_path).conversations) == 20


def test_a_short_file_is_a_copy_if_it_was_copied_or_converted(tmp_path):
    short = TURNS[:3]
    FORMS["xlsx"](short, save(tmp_path, a=short, b=short, other=short.assign(speaker="Nuria")) / "c")
    assert read(tmp_path).conversations["conversation"].tolist() == ["a/invented1", "other/invented1"]


def test_a_short_exchange_may_be_said_twice(tmp_path):
    greeting = pd.DataFrame(
        {"conversation": "door", "speaker": ["Eva", "Teo"], "text": ["hola qué tal", "fine thanks"]}
    )
    first, second = (
        pd.concat([greeting.assign(conversation=f"door{n}"), part]) for n, part in enumerate([TURNS[:90], TURNS[-90:]])
    )
    assert len(read(save(tmp_path, a=first, b=second)).conversations) == 4


@settings(max_examples=8)
@given(st.sets(st.integers(1, len(TURNS) - 1), min_size=1, max_size=3), st.booleans())
def test_a_table_cut_anywhere_gives_the_same_conversations(tmp_path_factory, cuts, numbered):
    table = TURNS.assign(turn=TURNS.groupby("conversation").cumcount()) if numbered else TURNS
    edges = [0, *sorted(cuts), len(table)]
    folder = save(tmp_path_factory.mktemp("cut"), **{f"t{start}": table[start:end] for start, end in pairwise(edges)})
    assert talk(read(folder)) == in_parts(folder) == talk(read(TURNS))


def test_parts_are_put_in_the_order_of_their_numbers(tmp_path):
    table = TURNS.assign(turn=range(len(TURNS)))
    found = read(save(tmp_path, even=table[1::2], odd=table[::2]))
    assert talk(found) == talk(read(TURNS))
    assert found.utterances["reply_to"].isna().sum() == 3
    assert len(read(tmp_path, local_conversations=True).conversations) == 6


def test_a_and_b_stay_two_people_across_a_cut(tmp_path):
    table = TURNS.assign(speaker=["A", "B"] * (len(TURNS) // 2), conversation=TURNS["conversation"].str[-1])
    found = read(save(tmp_path, a=table[:130], b=table[130:]))
    assert (len(found.conversations), len(found.speakers)) == (3, 6)


@pytest.mark.parametrize(
    ("monday", "tuesday"),
    [
        ({}, {}),
        ({"turn": [1, 2, 1, 2]}, {"turn": [1, 2, 1, 2]}),
        ({"start": [0, 2, 60, 62]}, {"start": [9000, 9002, 9060, 9062]}),
        ({"conversation": "dinner"}, {"conversation": "dinner", "speaker": ["Eva", "Teo"] * 2}),
    ],
)
def test_tables_that_each_number_their_conversations_share_none(tmp_path, monday, tuesday):
    table = pd.DataFrame({"conversation": [1, 1, 2, 2], "speaker": ["Ana", "Ben"] * 2, "text": "hola"})
    save(tmp_path, monday=table.assign(**monday), tuesday=table.assign(**tuesday))
    apart = 2 * table.assign(**monday)["conversation"].nunique()
    assert len(read(tmp_path).conversations) == apart
    assert len(read(tmp_path, local_conversations=False).conversations) == apart / 2


def test_convert_writes_a_copied_conversation_once(tmp_path, cli):
    save(tmp_path / "in", a=TURNS, b=TURNS[:90])
    assert cli("convert", tmp_path / "in", "--to", "parquet", "--out", tmp_path / "out").code == 0
    assert talk(read(tmp_path / "out")) == talk(read(TURNS))


def test_miami_with_its_other_editions_is_read_once(data, miami):
    found = read([data / "bangor" / "miami", data / "bangor" / "miami-tsv"])
    assert found.tokens.equals(miami.tokens)
    with pytest.raises(InputError, match=r"zeledon6.* with other language tags"):
        read([data / "bangor" / name / "zeledon6.cha" for name in ("miami", "miami-glossed")])


def test_copies_within_one_file(tmp_path):
    assert talk(read(pd.concat([TURNS, TURNS]))) == talk(read(TURNS))
    one = TURNS[:90].drop(columns="conversation")
    write_workbook({"talk": one, "talk (2)": one}, tmp_path / "t.xlsx")
    assert len(read(tmp_path / "t.xlsx").utterances) == 90


def test_rows_on_both_sides_of_a_cut_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"b\.csv, line 2: 5 rows from here also end .*a\.csv"):
        read(save(tmp_path, a=TURNS[:130], b=TURNS[125:]))


@pytest.mark.parametrize("copy", [TURNS.sort_values("speaker", kind="stable"), TURNS[TURNS["speaker"] == "Ana"]])
def test_a_sorted_or_filtered_copy_is_refused(tmp_path, copy):
    with pytest.raises(InputError, match=r"b\.csv: its utterances are also in .*a\.csv"):
        read(save(tmp_path, a=TURNS, b=copy))
    assert len(read(tmp_path, keep_copies=True).utterances) == len(TURNS) + len(copy)


def test_a_stretch_of_doubled_rows_is_refused():
    pasted = pd.concat([TURNS[:50], TURNS[30:]])
    with pytest.raises(InputError, match="line 51: from here, rows repeat those from line 31"):
        read(pasted)
    with pytest.raises(InputError, match="line 2: from here, rows repeat those from line 1"):
        read(TURNS.loc[TURNS.index.repeat(2)])
    assert len(read(pasted.assign(start=range(290))).utterances) == 290  # Said again, later.
    assert len(read(pd.concat([TURNS.loc[TURNS.index[:20].repeat(2)], TURNS[20:]])).utterances) == 290  # Sent twice.


def test_parts_whose_names_sort_the_wrong_way_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"start\.csv: it ends with the conversation 'invented2'"):
        read(save(tmp_path, start=TURNS[:130], end=TURNS[130:]))
