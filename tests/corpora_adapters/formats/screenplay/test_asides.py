import pytest

from corpora_adapters import InputError


def scene(*speeches):
    cues = [f"{' ' * 20}{('ASHA', 'RAVI')[at % 2]}\n{speech}" for at, speech in enumerate(speeches)]
    filler = [f"{' ' * 20}{name}\n{' ' * 10}Haan, bilkul theek hai, chalo chalein." for name in ("ASHA", "RAVI") * 2]
    return "\n\n".join(["INT. STALL - DAY", "Asha pours the tea while Ravi waits.", *cues, *filler])


def set_in(text):
    return "\n".join(" " * 10 + line if line else "" for line in text.split("\n"))


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ("Darr kya hai[looking at the toy in\nhis hand] tum chalo", "Darr kya hai tum chalo"),
        ("(softly) Suno (he turns (slowly)) na.", "Suno na."),
        ("Suno {beat} na.", "Suno na."),
        ("Thoda nimbu... (squeezing\ngesture", "Thoda nimbu..."),
        ("     (still\n     smiling\nAa jao.", "Aa jao."),
        ("smiling) Aa jao.", "Aa jao."),
        ("Main baat karti hoon]", "Main baat karti hoon"),
        ("Suno.\nRavi looks away from\nher.", "Suno."),
        ("Bulao.\nRavi Seth is asked to and\ntakes the stand.", "Bulao."),
        ("Suno.\nRavi is so cute.", "Suno. Ravi is so cute."),
        ("Suno.\nBeat.\nPhir bolo.", "Suno. Phir bolo."),
        ("Suno.\nI really mean it.", "Suno. I really mean it."),
        ("What do you think of him?\nHe looks fine.", "What do you think of him? He looks fine."),
    ],
)
def test_only_spoken_words_are_kept(said, typed, spoken):
    assert said(scene(set_in(typed)))[0] == f"ASHA: {spoken}"


def test_a_bracketed_translation_at_the_margin_does_not_end_the_speech(said):
    typed = set_in("Basa basa.") + "\n(Sit down, sit\ndown.)\n" + set_in("Chai lo.")
    assert said(scene(typed))[0] == "ASHA: Basa basa. Chai lo."


def test_english_in_italics_under_hindi_is_a_translation(script, pdf):
    translated = set_in("Tum kahan ja rahe ho?") + "\n*         Where are you going?"
    sung = set_in("Ek gaana suno.") + "\n*         Chanda hai tu, suraj hai tu"
    film = script(pdf([scene(translated, sung)]), ".pdf", unnamed_lines="translation")
    assert film.utterances.text[:2].tolist() == ["Tum kahan ja rahe ho?", "Ek gaana suno. Chanda hai tu, suraj hai tu"]
    assert film.notes.topic.tolist() == ["translation", "action"]


@pytest.mark.parametrize(("gap", "times"), [("\n\n", 1), ("\n    ", 1), ("\n", 4)])
def test_english_under_hindi_is_never_dropped_unasked(said, gap, times):
    text = scene(*[set_in(f"Tum kahan ja rahe ho?{gap}Where are you going now?")] * times)
    with pytest.raises(InputError, match=r"line \d: 'Where are you going now\?' may translate.*`unnamed_lines="):
        said(text)
    assert said(text, unnamed_lines="speech")[0].endswith("ho? Where are you going now?")
    assert said(text, unnamed_lines="translation")[0].endswith("ho?")


def test_one_plain_english_line_under_hindi_is_a_switch(said):
    assert said(scene(set_in("Tum kahan ja rahe ho?\nWhere are you going?")))[0].endswith("going?")


def test_action_between_two_characters_is_left_out_under_a_full_line(said):
    speech = "Aapko kuch information thi kya sir?"
    assert said(scene(set_in(f"{speech}\nRavi sharply looks at Asha.")))[0] == f"ASHA: {speech}"


def test_a_voice_with_no_name_is_called_so(said):
    voices = [f"{' ' * 20}{cue}\n{set_in('Darwaza kholo.')}" for cue in ("(V.O.)", "V.O. (SONU)")]
    assert said("\n\n".join([scene(), *voices]))[-2:] == ["UNNAMED V.O.: Darwaza kholo.", "SONU: Darwaza kholo."]


def test_a_flush_script_keeps_a_single_cue_and_a_second_paragraph(said):
    parts = ["Scene 1 - Kitchen", "ASHA\nChai piyoge?", "RAVI\nNot now, thanks.", "Suno, I will pay later."]
    parts += ["He leaves the room.", "Maa\nDono chup raho.", "Kitchen\nShe pours the tea.", "ASHA\nAccha."]
    assert said("\n\n".join(parts))[1:] == [
        "RAVI: Not now, thanks. Suno, I will pay later.",
        "MAA: Dono chup raho.",
        "ASHA: Accha.",
    ]
