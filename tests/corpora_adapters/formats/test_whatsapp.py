import datetime
import zipfile

import pytest

from corpora_adapters import InputError, read

EVENING = datetime.datetime(2024, 3, 14, 21, 41, tzinfo=datetime.UTC).timestamp()


@pytest.fixture
def chat(tmp_path):
    def reading(text, **options):
        (tmp_path / "chat.txt").write_text(text, encoding="utf-8")
        return read(tmp_path / "chat.txt", **options)

    return reading


def said(transcripts):
    return transcripts.utterances[["speaker", "text"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "stamp",
    [
        "3/14/24, 9:41 PM - ",
        "3/14/24, 9:41\u202fPM - ",
        "14/03/2024, 21:41 - ",
        "14/3/24 9:41\xa0p.\xa0m. - ",
        "14/3/2024, 9:41 p.m. - ",
        "14.03.24, 21:41 - ",
        "14.03.24, 9:41 abends - ",
        "14.3.2024 klo 21.41 - ",
        "14-03-2024 21:41 - ",
        "14/03/2024 à 21:41 - ",
        "14/03/24 21.41 - ",
        "2024-03-14 21 h 41 - ",
        "2024/3/14 下午9:41 - ",
        "2024. 3. 14. 오후 9:41 - ",
        "14.03.2024 ÖS 9:41 - ",
        "\u200f١٤\u200f/٣\u200f/٢٠٢٤، ٩:٤١ م - ",
        "१४/३/२४, ९:४१ pm - ",
        "[14/03/2024, 21:41:00] ",
        "[3/14/24, 9:41:00\u202fPM] ",
        "[14/3/24, 9:41:00\u202fp.\xa0m.] ",
        "[14.03.24 21:41:00] ",
        "14/03/2024, 21:41:00: ",
        "[21:41, 14/03/2024] ",
    ],
)
def test_dates_and_clocks_of_many_locales(chat, stamp):
    found = chat(f"{stamp}Ana María: hola: ¿vienes?\n\nsecond line\r\n{stamp}+44 7700 900123: yes\n")
    assert said(found) == [["Ana María", "hola: ¿vienes?\n\nsecond line"], ["+44 7700 900123", "yes"]]
    assert found.utterances[["start", "line"]].to_numpy().tolist() == [[EVENING, 1], [EVENING, 4]]


def test_android_notices_are_dropped_and_captions_kept(chat):
    lines = [
        "Messages and calls are end-to-end encrypted. Tap to learn more.",
        'Ana changed the subject from "Trip" to "Trip: May"',
        'Ana a renommé "Voyage: mai"',
        "Ana: <Media omitted>",
        "Ana: <Multimedia omitido>",
        "Ana: This message was deleted",
        "Ana: Se eliminó este mensaje.",
        "Ana: Missed voice call",
        "Ana: location: https://maps.google.com/?q=1,2",
        "Ana: EVENT: Cena\nEvent Start time: 1710000000\nEvent Cancelled: false",
        "Ana: live location shared",
        "Ana: POLL:\nWhen?\nOPTION: now (1 vote)",
        "Ana: IMG-1.jpg (archivo adjunto)\nmira",
        "Ana: ",
        'Ben "Bo" Li: ok <This message was edited>',
        "Ana: <3 you (really)\n[21:40, 14/03/2024] Cy: pasted",
    ]
    found = chat("".join(f"14/03/2024, 21:41 - {line}\n" for line in lines))
    assert said(found) == [
        ["Ana", "mira"],
        ['Ben "Bo" Li', "ok"],
        ["Ana", "<3 you (really)\n[21:40, 14/03/2024] Cy: pasted"],
    ]
    assert found.notes.set_index("topic")["times"].to_dict() == {"system notice": 3, "media or notice": 12}


def test_iphone_notices_are_told_by_their_mark(chat):
    lines = [
        "Family: \u200eMae negeseuon wedi'u hamgryptio.",
        "Ana: \u200eimage omitted",
        "Ana: \u200e<attached: 01-PHOTO.jpg>",
        "Ana: plan.pdf • \u200e2 pages \u200edocument omitted",
        "Ana: mira \u200eimage omitted",
        "~\u202fBen: hi @\u2068Ana Ruiz\u2069 \u200e<This message was edited>",
    ]
    found = chat("".join(f"\u200e[14/03/2024, 21:41:00] {line}\r\n" for line in lines))
    assert said(found) == [["Ana", "mira"], ["Ben", "hi @Ana_Ruiz"]]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "marks",
            "Nuria: hola vienes | Nuria: te espero | Teo: vale see you | Nuria: bring the keys | Olga: yo también voy",
        ),
        ("attachments", "Ana: hola | Ben: mira this one | Ana: qué bonito"),
    ],
)
def test_invisible_marks_and_attachments(case, heard, name, expected):
    assert heard(read(case(f"whatsapp-{name}.txt"))) == expected


def test_a_silence_starts_a_conversation(chat):
    text = "1/2/24, 23:50 - A: a\n1/3/24, 00:10 - B: b\n1/3/24, 09:00 - A: c\n"
    assert list(chat(text).utterances["conversation"]) == ["chat:1", "chat:1", "chat:2"]
    assert "date order" in set(chat(text).notes["topic"])
    assert len(chat(text, gap_hours=0).conversations) == len(chat(text, gap_hours=9).conversations) == 1
    assert len(chat(text, date_order="dmy").conversations) == 3


def test_a_zip_is_read_without_its_attachments(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("_chat.txt", "[1/1/24, 10:00:00] A: \u200e<attached: 01-plan.pdf>\r\n[1/1/24, 10:00:05] B: ok")
        archive.writestr("01-plan.pdf", "%PDF")
    assert said(read(tmp_path / "export.zip")) == [["B", "ok"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A: hello", "no line starts with a date"),
        ("1/1/24, 10:00 - A: <Media omitted>", "only media and the app's own notices"),
        ("13/1/24, 10:00 - A: a\n13/2/24, 10:00 - A: a\n1/13/24, 10:00 - A: b", "line 3"),
    ],
)
def test_bad_exports_are_named(chat, text, message):
    with pytest.raises(InputError, match=message):
        chat(text, format="whatsapp")


@pytest.mark.parametrize(
    ("older", "kept"),
    [("10/03/24, 08:00 - Ana", False), ("14/03/24, 08:00 - Boss", False), ("14/03/24, 08:00 - Ana", True)],
)
def test_an_older_message_is_pasted_or_late_and_splits_nothing(chat, older, kept):
    found = chat(f"14/03/24, 21:41 - Ana: mira\n{older}: come\n14/03/24, 21:42 - Ben: ok\n14/03/24, 21:43 - Ana: ya\n")
    assert said(found) == [["Ana", "mira"], *[["Ana", "come"]] * kept, ["Ben", "ok"], ["Ana", "ya"]]
    assert len(found.conversations) == 1
    assert ("pasted message" in set(found.notes["topic"])) != kept


def test_a_notice_with_a_colon_and_an_italian_missed_call(chat):
    bodies = ["Nachrichten und Anrufe sind verschlüsselt. Mehr: Tippe", "Luca: Chiamata vocale persa", "Dr. Amy Li: ok"]
    assert said(chat("".join(f"14.03.24, 21:41 - {body}\n" for body in bodies))) == [["Dr. Amy Li", "ok"]]
