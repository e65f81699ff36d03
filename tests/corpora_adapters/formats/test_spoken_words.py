"""Words that a transcript's signs could change, hide or give to another speaker."""

import pytest


@pytest.mark.parametrize(
    ("language", "written", "spoken"),
    [
        ("English", "Baby/s cry/ed go/3s run/ing make/ing box/s", "Babies cried goes running making boxes"),
        ("English", "hop/ing hope/ing hat/s play/ed see/ing be/ing", "hopping hoping hats played seeing being"),
        ("English", "lie/ing use/ing like/ed big/er open/ed begin/ing", "lying using liked bigger opened beginning"),
        ("English", "go/ed mak/ing babie/s baby/s/z it/'s flor/s[CS]", "goed making babies baby's it's flores/spa"),
        ("Spanish", "rana/s pan/s luz/s rey/s puppy/s[CS]", "ranas panes luces reyes puppies/eng"),
    ],
)
def test_salts_roots_and_endings_are_spelt_as_words(reading, heard, language, written, spoken):
    found = reading("t.slt", f"$ Child\n+ Language: {language}\n+ Bilingual: SE\nC {written}.\n")
    assert heard(found).replace(f"/{language[:3].lower()}", "") == f"Child: {spoken}"


@pytest.mark.parametrize(
    ("line", "spoken"),
    [
        ("hola… Ben: bien y tú. Ana: working", "hola | Ben: bien y tú | Ana: working"),
        ("hola\ny qué tal? Ben: bien", "hola y qué tal | Ben: bien"),
        ("le dije a Ben: ven. Mira: es fácil", "le dije a Ben ven Mira es fácil"),
        ('dice "Ya. Ben: ven" [ruido. Ben: tose]', "dice Ya Ben ven"),
        ("caro :( pero bueno :) vamos (se va)", "caro pero bueno vamos"),
        ("caro :-( pero bueno :-) dijo:(se va)", "caro pero bueno dijo"),
    ],
)
def test_a_name_within_a_line_starts_an_utterance_and_a_face_no_remark(reading, heard, line, spoken):
    found = reading("t.txt", f"Ana: {line}\nBen: ya vamos\nAna: sí\nBen: vale\n")
    assert heard(found) == f"Ana: {spoken} | Ben: ya vamos | Ana: sí | Ben: vale"
