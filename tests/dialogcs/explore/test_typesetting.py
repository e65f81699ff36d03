"""Examples, as LibreOffice and LaTeX set them."""

import shutil
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pypdfium2
import pytest

from corpora_adapters import read
from dialogcs.explore import write_examples

# Wide and narrow letters, and glosses in capitals, which are far wider than their words.
GLOSSED = {
    "mwm": "PRON.3SM",
    "o": "be.3S.NONPAST.NEG",
    "illi": "MOMMY.WOW",
    "hamwmwmw": "if",
    "yn": "PRT.PAST",
    "ddeudodd": "say.3S.PAST",
    "ŵy": "get.NONFIN",
    "Nadolig": "COMMON.MODE",
}


def text_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return " ".join(page.get_textpage().get_text_bounded() for page in document)


def boxes_of(pdf, word):
    """The left and right edges and the foot of the line, wherever the first page has this word."""
    with pypdfium2.PdfDocument(pdf) as document:
        text, boxes = document[0].get_textpage(), []
        search = text.search(word, match_case=True, match_whole_word=True)
        while found := search.get_next():
            left, foot, _, _ = text.get_charbox(found[0], loose=True)
            boxes.append((left, text.get_charbox(sum(found) - 1, loose=True)[2], foot))
        return boxes, pypdfium2.raw.FPDFText_GetFontSize(text, 0)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_glosses_stand_under_their_words_in_word_at_12_points(tmp_path):
    speakers = ["Al", "Mrs Wilhelmina Wynn"]
    rows = {"speaker": speakers, "text": " ".join([*GLOSSED] * 2), "gloss": " ".join([*GLOSSED.values()] * 2)}
    talk = read(pd.DataFrame(rows))
    times = write_examples(talk, talk.utterances, tmp_path / "times.docx")
    with zipfile.ZipFile(times) as old, zipfile.ZipFile(tmp_path / "arial.docx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"Times New Roman", b"Arial"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "times.docx", "arial.docx"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    for pdf in (tmp_path / "times.pdf", tmp_path / "arial.pdf"):
        for word, gloss in GLOSSED.items():
            (words, size), (glosses, _) = boxes_of(pdf, word), boxes_of(pdf, gloss)
            assert size == 12 and len(words) == len(glosses) == 4
            for above, below in zip(words, glosses, strict=True):
                assert abs(above[0] - below[0]) < 1 and 10 < above[2] - below[2] < 17, (pdf.name, word)
                assert max(above[1], below[1]) < 595 - 72


def compiled(tex, *needs, engine=None):
    """The text of the PDF, by default from the engine that the file's first line names."""
    engine = engine or tex.read_text("utf-8").splitlines()[0].removeprefix("% !TEX program = ")
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    for file in ("gb4e.sty", *needs):
        if subprocess.run(["kpsewhich", file], capture_output=True, check=False).returncode:
            pytest.skip(f"LaTeX has no {file}")
    command = [engine, "-halt-on-error", "-interaction=nonstopmode", tex.name]
    run = subprocess.run(command, cwd=tex.parent, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout[-800:]
    return text_of(tex.with_suffix(".pdf"))


def test_the_latex_compiles_with_every_letter(talk, tmp_path):
    (polish := tmp_path / "polish.csv").write_text("speaker,text,tags\nOla,idą na meeting,pol pol eng\n", "utf-8")
    letters = read([Path(__file__).with_name("vietnamese.csv"), polish], local_speakers=True)
    text = compiled(write_examples(letters, letters.utterances, tmp_path / "a.tex"), "luaotfload.sty")
    assert all(word in text for word in ("tôi đi", "nhớ", "şimdi ağır", "ŵy", "idą"))
    picks = ["shop:1..shop:7", talk.utterances["utterance"][8]]
    text = compiled(write_examples(talk, picks, tmp_path / "b.tex"), "luaotfload.sty")
    assert "go.1SG" in text and "(not aligned)" in text and r"\input{a}" in text


def test_other_scripts_get_a_font_that_has_them(tmp_path):
    talk = read(pd.DataFrame({"speaker": ["Оксана", "Rani"], "text": ["привіт my friend", "यार that is बहुत good"]}))
    needs = ("luaotfload.sty", "fontspec.sty", "FreeSerif.otf")
    assert "привіт" in compiled(write_examples(talk, talk.utterances, tmp_path / "a.tex"), *needs)
