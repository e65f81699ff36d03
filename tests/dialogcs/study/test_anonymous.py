import json
import re
import zipfile

import pandas as pd
import pytest

from dialogcs.saving import save_study
from dialogcs.simulate import simulate_transcripts, simulate_turns
from dialogcs.study import Settings, run_study
from dialogcs.study.anonymous import Anonymiser

# Everything private holds this, and nothing else does.
SECRET = "qzx"


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """CHAT files and a speaker table, with the secret in every name, path, word and attribute."""
    folder = tmp_path_factory.mktemp("qzx_folder")
    turns = simulate_turns(conversations=7, turns=70, base=-1.5, effect=2)
    people = []
    for number, (name, own) in enumerate(turns.groupby("conversation")):
        codes = dict(zip(own["speaker"].unique(), ("QZXA", "QZXB"), strict=True))
        lines = ["@UTF8", "@Begin", "@Languages:\teng, spa", "@Participants:\tQZXA Anqzx Adult, QZXB Boqzx Adult"]
        lines += ["@Situation:\tat qzx's house", "*QZXC:\twww .", "*QZXA:\tqzxword@s:qzxtag ."]
        for turn in own.itertuples():
            lines.append(f"*{codes[turn.speaker]}:\twe saw qzxword there today {'qzxpalabra@s:spa ' * turn.marked}.")
        (folder / f"qzx_{name}.cha").write_text("\n".join([*lines, "@End", ""]))
        town = "Qzx o'Lone" if number == 6 else ["Qzxville", "North Qzx"][number % 2]
        people += [
            (f"qzx_{name}", code, town, "female", 30 + number, "qzx likes [this]", 987654321) for code in codes.values()
        ]
    (folder / "qzx_broken.cha").write_bytes(b"@UTF8\n@Begin\nqzx \x00\x00\n*QZXA no colon\n")
    table = tmp_path_factory.mktemp("people") / "qzx_people.csv"
    pd.DataFrame(people, columns=["file", "speaker", "town", "sex", "age", "note", "phone"]).to_csv(table, index=False)
    settings = Settings(marked="spa", taus=0, max_n=1, compare=("town", "note", "age"), formula="responder_town")
    study = run_study(folder, settings, speakers=table, skip_bad_files=True)
    study.corpus.transcripts.conversations["topic"] = "what qzx did"
    return study, {"read": {"speakers": table, "tiers": ["QZXA"], "encoding": "utf-8"}, "tagging": {"names": table}}


@pytest.fixture(scope="module")
def folders(private, tmp_path_factory):
    study, record = private
    named, anonymous = tmp_path_factory.mktemp("named"), tmp_path_factory.mktemp("anonymous")
    save_study(study, named, report=False, workbook=False, record=record)
    save_study(study, anonymous, anonymous=True, record=record)
    return named, anonymous


def content(path):
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return b"".join(map(book.read, book.namelist())).decode().lower()
    return path.read_text(encoding="utf-8").lower()


def test_no_output_holds_anything_private(folders):
    named, anonymous = folders
    assert all(SECRET in content(named / name) for name in ("speakers.csv", "groups.csv", "notes.csv", "run.json"))
    assert not (anonymous / "explore.html").exists()
    files = [path for path in anonymous.rglob("*") if path.is_file()]
    assert {".html", ".svg", ".csv", ".xlsx", ".graphml", ".json"} <= {path.suffix for path in files}
    for path in files:
        assert SECRET not in path.name + content(path), path.name
        assert "987654321" not in content(path), path.name


def test_the_numbers_stay_the_same(folders):
    named, anonymous = folders
    assert not (anonymous / "lone_words.csv").exists()  # It quotes.
    for path in set(named.glob("*.csv")) - {named / "lone_words.csv"}:
        before, after = pd.read_csv(path), pd.read_csv(anonymous / path.name)
        numbers = before.select_dtypes(["number", "bool"]).dropna(axis=1, how="all").filter(regex="^(?!.*phone)")
        pd.testing.assert_frame_equal(after[list(numbers)], numbers, obj=path.name)
    before, after = (json.loads((folder / "run.json").read_text()) for folder in folders)
    assert all(before[key] == after[key] for key in ("counts", "reading", "settings", "versions"))
    assert after["read"]["encoding"] == "utf-8"


def test_a_person_has_one_number_everywhere(private, folders, parsed):
    study, anonymous = private[0], folders[1]
    anonymiser = Anonymiser(study)
    people = set(pd.read_csv(anonymous / "speakers.csv")["speaker"])
    assert people == set(map(anonymiser.speaker, study.tables["speakers"]["speaker"])) and len(people) == 14
    assert set(anonymiser.graph(study.social("spa"))) == people
    page = parsed(anonymous / "report.html")
    shown, left_out = set(re.findall(r"Speaker \d\d", page.text)), pd.read_csv(anonymous / "excluded.csv")["speaker"]
    assert shown & people and shown <= people | set(left_out)
    assert "This page quotes no transcript" in page.text and "blockquote" not in page.tags
    assert pd.read_csv(anonymous / "groups.csv")["level"].str.startswith("Group ").any()


def test_groups_are_numbered_within_each_attribute():
    corpus = simulate_transcripts(conversations=2, turns=20)
    corpus.speakers["born"], corpus.speakers["home"] = ["Lima", "Quito"] * 2, ["Quito", "Cusco", "Lima", "Lima"]
    anonymiser = Anonymiser(run_study(corpus, Settings(marked="spa", compare=("born", "home"))))
    groups = {"attribute": ["born", "home", "age"], "level": ["Lima", "Lima", "per unit"]}
    shown = anonymiser.table("groups", pd.DataFrame(groups | {"reference": ["Quito", "Quito", "30"]}))
    assert shown[["level", "reference"]].to_numpy().tolist() == [
        ["Group 1", "Group 2"],
        ["Group 3", "Group 1"],
        ["per unit", "30"],
    ]
    term = "responder_born[T.Quito]:responder_home[T.Quito]"
    assert anonymiser.sentence(term) == "responder_born[T.Group 2]:responder_home[T.Group 1]"


def test_chains_keep_their_number_and_strangers_are_withheld(study):
    table = pd.DataFrame({"conversation": ["c02#3", "c02", "other#1", None], "remark": "private", "turns": 5})
    assert Anonymiser(study).table("conversations", table).to_dict("list") == {
        "conversation": ["Conversation 02#3", "Conversation 02", "(withheld)", None],
        "turns": [5] * 4,
    }


def test_numeric_codes_are_numbered_like_any_group(tmp_path):
    corpus = simulate_transcripts(conversations=10, turns=100, base=-1.5, effect=1)
    corpus.speakers["postcode"] = [33174, 33174, 90210, 90210] * 5
    corpus.conversations["ward"] = [70301.0, 70302.0] * 5
    settings = Settings(marked="spa", taus=0, max_n=1, compare=("postcode", "ward"), formula="C(responder_postcode)")
    save_study(run_study(corpus, settings), tmp_path, anonymous=True, report=False, workbook=False)
    for path in tmp_path.glob("[!.]*"):
        assert not re.search(r"(?<![\d.])(33174|90210|61692|7030\d)(?!\d)", content(path)), path.name
    assert "Group 2" in content(tmp_path / "latency_effects.csv").title()


@pytest.fixture
def experiment():
    corpus = simulate_transcripts(conversations=10, turns=60, base=-1, effect=1)
    corpus.conversations["condition"] = ["Qzx clinic", "Qzx home"] * 5
    corpus.speakers["arm"] = ["primed", "primed", "unprimed", "unprimed"] * 5
    return corpus


def anonymous_files(corpus, folder, **settings):
    study = run_study(corpus, Settings(marked="spa", taus=0, max_n=1, extra_models=False, **settings))
    save_study(study, folder, anonymous=True, report=False, workbook=False)
    return {path.name: content(path) for path in folder.glob("[!.]*")}


def test_a_level_that_a_setting_names_is_numbered_too(experiment, tmp_path):
    formula = "own_prime + C(condition, Treatment('Qzx home'))"
    files = anonymous_files(experiment, tmp_path, compare="condition=Qzx home", priming_formula=formula)
    assert not [name for name, text in files.items() if SECRET in text]
    assert json.loads(files["run.json"])["settings"]["compare"] == ["condition=group 2"]


def test_the_labels_of_a_harmless_attribute_stay(experiment, tmp_path):
    files = anonymous_files(experiment, tmp_path, compare=("condition", "arm=unprimed"), keep_labels="Arm")
    assert not [name for name, text in files.items() if SECRET in text]
    assert all("unprimed" in files[name] for name in ("groups.csv", "usage.csv", "mixing_speakers.csv", "run.json"))
    with pytest.raises(ValueError, match="no attribute"):
        run_study(experiment, Settings(keep_labels="amr"))
