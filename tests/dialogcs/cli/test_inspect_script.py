import pytest


@pytest.fixture
def chai(pytestconfig):
    return pytestconfig.rootpath / "docs" / "examples" / "chai-script.txt"


def test_lines_are_shown_with_their_roles(cli, chai):
    shown = [" ".join(line.split()) for line in cli("inspect", chai, "--lines").out.splitlines()]
    assert "5 cue ASHA" in shown
    assert "11 dialogue the bench) Ek cutting dena. => Ek cutting dena." in shown


def test_near_spellings_are_proposed(cli, chai):
    lines = cli("inspect", chai).out.splitlines()
    assert any("RAJVEER" in line and "RAJVIR" in line for line in lines)


def test_lines_are_for_screenplays_only(cli, tmp_path):
    (tmp_path / "talk.csv").write_text("speaker,text\nA,hola\nB,hi\n")
    run = cli("inspect", tmp_path / "talk.csv", "--lines")
    assert run.code and "for screenplays" in run.err
