import pytest

from corpora_adapters import InputError

FOUNTAIN = """Title: Chai
Author:
    NOBODY
    at all

# Act one
= They meet.

INT. STALL - DAY #1#

!STEAM
rises.

ASHA (V.O.)
(softly)
*Itni* **subah**? [[too early?
ask]]
Kya f**k hai, 2 \\* 2?

/* RAVI
Cut this.

*/
@McRavi
~Chanda hai _tu_
\x20\x20
Bas.

ASHA ^
Chup.

CUT TO:

.THE ROAD

> THE END <

RAVI
Chalo.
"""
SPEECHES = ["ASHA: Itni subah? Kya f**k hai, 2 * 2?", "MCRAVI: Chanda hai tu Bas.", "ASHA: Chup.", "RAVI: Chalo."]


def paragraph(kind, *runs):
    return f'<Paragraph Type="{kind}">{"".join(f"<Text>{run}</Text>" for run in runs)}</Paragraph>\n'


FDX = (
    "<FinalDraft><Content>\n"
    + paragraph("Scene Heading", "INT. STALL - DAY")
    + paragraph("Character", "Asha (V.O.)")
    + paragraph("Parenthetical", "softly")
    + paragraph("Dialogue", "It", "ni subah?\nKya f**k hai, 2 * 2?")
    + "<Paragraph><DualDialogue>"
    + paragraph("Character", "McRavi")
    + paragraph("Lyrics", "Chanda hai tu")
    + paragraph("Dialogue", "Bas.")
    + paragraph("Character", "ASHA")
    + paragraph("Dialogue", "Chup.")
    + "</DualDialogue></Paragraph>"
    + paragraph("Scene Heading", "THE ROAD")
    + paragraph("Character", "RAVI")
    + f'<Paragraph Type="Dialogue"><ScriptNote>{paragraph("Dialogue", "a note")}</ScriptNote>'
    + '<Text Style="Strikeout">Ruko. </Text><Text>Chalo.</Text></Paragraph>'
    + f"</Content><TitlePage><Content>{paragraph('Dialogue', 'Chai')}</Content></TitlePage></FinalDraft>"
)


@pytest.mark.parametrize(("text", "suffix"), [(FOUNTAIN, ".fountain"), (FOUNTAIN, ".txt"), (FDX, ".fdx")])
def test_markup_is_not_speech(said, script, text, suffix):
    assert said(text, suffix) == SPEECHES
    utterances = script(text, suffix).utterances
    assert utterances.dual.tolist() == [False, True, True, False]
    assert utterances.conversation.tolist() == ["film:1"] * 3 + ["film:2"]
    assert (utterances.extension[0], utterances.directions[0]) == ("V.O.", "softly")


def test_other_xml_is_refused(script):
    with pytest.raises(InputError, match="not a Final Draft script"):
        script("<html/>", ".fdx")
