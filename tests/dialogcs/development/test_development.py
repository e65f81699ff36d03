from math import comb

import numpy as np
import pandas as pd
import pytest

from corpora_adapters import read
from dialogcs import Development, Settings, measure_development, run_study
from dialogcs.development.trends import find_dominance, find_trends

HEAD = """@UTF8
@Begin
@Languages:\tspa, eng
@Participants:\tCHI Mia Target_Child, MOT Mother, BRO Brother
@ID:\tspa, eng|x|CHI|2;06.00||||Target_Child|||
@ID:\tspa, eng|x|MOT|||||Mother|||
@ID:\tspa, eng|x|BRO|||||Brother|||
"""


def spanish_of_the_child(tmp_path, *lines):
    (tmp_path / "one.cha").write_text(HEAD + "".join(f"*{line} .\n" for line in lines) + "@End\n", "utf-8")
    return measure_development(read(tmp_path / "one.cha")).summary.query("age == 2.5 and language == 'spa'").iloc[0]


def test_mlu_and_input_by_hand(tmp_path):
    said = ["el [/] el perro", "allí", "big@s perro", "xxx agua"]
    row = spanish_of_the_child(
        tmp_path, *(f"CHI:\t{one}" for one in said), "MOT:\tun perro big@s", "BRO:\t[- eng] a dog"
    )
    assert row[["utterances", "mlu", "upper_bound", "mixed_share"]].tolist() == [2, 1.5, 2, 0.25]
    assert row[["share", "input_share", "input_mixed_share"]].tolist() == pytest.approx([6 / 7, 2 / 3, 1])
    assert np.isnan(row["diversity"])


def test_diversity_is_the_hypergeometric_mean(tmp_path):
    times = {"el": 30, "perro": 20, "gato": 9, "sol": 1}
    row = spanish_of_the_child(
        tmp_path, *(f"CHI:\t{word}" for word, n in times.items() for _ in range(n)), "MOT:\thi@s"
    )
    assert row["diversity"] == pytest.approx(sum(1 - comb(60 - n, 42) / comb(60, 42) for n in times.values()) / 42)


def recordings(slopes, language="eng", ages=(0, 0.25, 0.5, 0.75, 1)):
    """Children who start later have longer utterances, and each has their own slope."""
    rows = [
        {
            "person": f"p{n}",
            "speaker": f"p{n}:{age}",
            "conversation": f"{n}:{age}",
            "years": n + age,
            "mlu": 3 * n + slope * age,
        }
        for n, slope in enumerate(slopes)
        for age in ages
    ]
    unknown = dict.fromkeys(["share", "diversity", "mixed_share", "input_share", "input_mixed_share"], np.nan)
    return pd.DataFrame(rows).assign(language=language, tracked=True, utterances=50, **unknown)


def test_change_is_the_mean_of_the_childrens_own_slopes():
    slopes = [0.5, -0.4, 0.1, 0.3, -0.2]
    row = find_trends(recordings(slopes)).set_index("outcome").loc["mlu"]
    jackknife_margin = 2.776445 * np.std(slopes, ddof=1) / np.sqrt(4)
    assert row[["estimate", "ci_high", "df"]].tolist() == pytest.approx([0.06, 0.06 + jackknife_margin, 4])


def test_one_childs_recordings_are_tested_in_five_stretches():
    table = recordings([1], ages=np.linspace(0, 1, 40))
    row = find_trends(table.assign(mlu=table["mlu"] + np.sin(9 * table["years"]) / 9)).set_index("outcome").loc["mlu"]
    assert (row["clusters"], row["df"] < 4, row["p"] < 0.05) == ("stretches of time", True, True)


def test_dominance_at_the_same_ages_is_not_that_of_a_later_start():
    row = find_dominance(pd.concat([recordings([2], "eng", (0.5, 1, 1.5)), recordings([2], "yue")])).iloc[0]
    assert row[["differential", "at_same_ages"]].tolist() == pytest.approx([1, 0])


def test_it_appears_for_people_over_time_or_on_request(scratch):
    mia = read("examples/mia.csv")
    expected = measure_development(mia).summary
    assert set(expected.query("tracked")["person"]) == {"Mia"}
    pd.testing.assert_frame_equal(run_study(mia).tables["development"], expected)
    pd.testing.assert_frame_equal(Development().summarize(mia.to_corpus()), expected)
    assert "development" not in run_study("examples/kitchen.csv").tables
    assert "development" in run_study("examples/kitchen.csv", Settings(only="development")).tables


def test_dates_stand_in_for_ages_unless_day_and_month_are_ambiguous(scratch):
    mia = read(pd.read_csv("examples/mia.csv").drop(columns="age"))
    years = measure_development(mia).summary.query("tracked and language == 'spa'")["years"]
    assert years.tolist() == pytest.approx([0, 0.5, 1, 1.5, 2], abs=0.01)
    mia.utterances["start"] = np.nan
    mia.conversations["date"] = ["10-JAN-2020", "2020-07-10", "13/01/2021", "07/10/2021", None]
    dates = measure_development(mia).summary.query("tracked and language == 'spa'")["date"]
    assert dates.fillna("").tolist() == ["2020-01-10", "2020-07-10", "2021-01-13", "", ""]


@pytest.mark.parametrize(
    ("file", "language", "expected"), [("TimEng/te951019", "eng", [168, 2.52]), ("TimCan/tc950713", "yue", [183, 3.02])]
)
def test_timmy_has_the_mlu_of_a_separate_implementation(data, file, language, expected):
    rows = measure_development(read(data / "children" / f"{file}.cha")).summary
    row = rows[(rows["role"] == "Target_Child") & (rows["language"] == language)].iloc[0]
    assert row[["utterances", "mlu"]].tolist() == pytest.approx(expected, abs=0.005)


def test_a_shared_recording_counts_once_and_what_is_not_tested_is_said(scratch):
    table = recordings([0.5, -0.4, 0.1])
    assert find_trends(table.assign(conversation=list("abcde") * 3))["recordings"].max() == 5
    found = measure_development(read("examples/mia.csv"))
    assert "The data allow no test of English MLU, " in found.reading
    assert "5 recordings with this figure" in found.tests.query("outcome == 'mlu'")["reason"].iloc[0]


@pytest.mark.parametrize(
    ("young", "adult", "responder"),
    [("pupil", "teacher", None), ("apprentice", "master", "role=apprentice"), ("child 1", "child's mother", None)],
)
def test_peers_are_no_input(young, adult, responder):
    rows = [("Ana", young, "sí", "spa"), ("Ben", young, "no no", "eng eng"), ("Cy", adult, "sí yes", "spa eng")]
    table = pd.DataFrame(rows, columns=["speaker", "role", "text", "tags"])
    found = measure_development(read(table), responder=responder).summary.query("language == 'spa'")
    assert found.set_index("speaker").loc[["Ana", "Ben"], "input_share"].tolist() == [0.5, 0.5]
