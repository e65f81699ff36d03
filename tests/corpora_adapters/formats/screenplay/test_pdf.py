import pytest

from corpora_adapters import InputError

PICTURE = b"q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"
SCENE = """INT. STALL - DAY

Asha pours the tea while Ravi waits on the bench.

                    ASHA
          Yeh lo, ekdum garam-
          garam chai.

                    RAVI
          Thank  you,  bahut
          achhi hai."""
SPEECHES = ["ASHA: Yeh lo, ekdum garam-garam chai.", "RAVI: Thank you, bahut achhi hai."]


@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 1 -1 0 800 0", "0 -1 1 0 0 800", "-1 0 0 -1 800 800"])
def test_pages_may_be_turned(said, pdf, matrix):
    assert said(pdf([SCENE], matrix=matrix), ".pdf") == SPEECHES


def test_a_watermark_is_left_out_and_noted(script, pdf):
    mark = b"BT /R 12 Tf 0.7 0.7 -0.7 0.7 330 700 Tm (PRIVATE COPY) Tj ET"
    film = script(pdf([(SCENE, mark)]), ".pdf")
    assert not film.utterances.text.str.contains("PRIVATE").any()
    assert film.notes.topic.tolist() == ["slanted text", "action"]


def test_running_heads_go_and_a_speech_crosses_the_page(said, pdf):
    ends = ["", "aaj.", "sach mein.", "yaar."]
    pages = [
        f"          Blue draft {n}\n\n          {end}\n\n{SCENE[:-1]}\n\n          FOR DUBBING"
        for n, end in enumerate(ends)
    ]
    carried = [f"{SPEECHES[1][:-1]} {end}".strip() for end in [*ends[1:], ""]]
    assert said(pdf(pages), ".pdf") == [speech for last in carried for speech in (SPEECHES[0], last)]


def test_a_cue_at_the_top_of_every_page_is_no_running_head(said, pdf):
    page = SCENE[SCENE.index("                    ASHA") :]
    assert said(pdf([SCENE, *[page] * 5]), ".pdf") == SPEECHES * 6


def test_a_title_page_holds_no_speech(said, pdf):
    title = "\n\n\n                    ASHA\n          a film in two cups\n\n          Written by Nobody"
    assert said(pdf([title, SCENE]), ".pdf") == SPEECHES


def test_a_scan_is_refused_by_name(script, pdf):
    with pytest.raises(InputError, match=r"film\.pdf: .*scanned"):
        script(pdf([PICTURE, (PICTURE, "Scanned with an app")]), ".pdf")


def test_a_scanned_page_among_others_is_noted(script, pdf):
    assert script(pdf([SCENE, PICTURE, SCENE]), ".pdf").notes.topic.tolist() == [
        "scanned page",
        "action",
        "title or page furniture",
    ]


def test_an_encrypted_file_is_refused_by_name(script, pdf):
    key = "<" + "ab" * 32 + ">"
    lock = f"/ID [{key} {key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >>"
    with pytest.raises(InputError, match=r"film\.pdf: .*encrypted"):
        script(pdf([SCENE], trailer=lock), ".pdf")


@pytest.mark.parametrize("data", [b"", b"not a PDF", b"%PDF-1.4\n1 0 obj"])
def test_a_damaged_file_is_refused(script, data):
    with pytest.raises(InputError, match="damaged"):
        script(data, ".pdf")


def test_struck_out_words_go_and_underlined_words_stay(said, pdf):
    lines = b"172.8 702.8 21.6 0.6 re f 144 686 80 0.6 re f"
    assert said(pdf([(SCENE, lines)]), ".pdf") == ["ASHA: Yeh ekdum garam-garam chai.", SPEECHES[1]]
