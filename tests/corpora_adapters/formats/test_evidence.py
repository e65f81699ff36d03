"""Invented files that are easily misread, each with a second input of its kind."""

import re
import unicodedata

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from corpora_adapters import InputError, read
from corpora_adapters.interface import write_chat

OTHERS = "Ben: muy bien gracias | Ana: vamos al cine | Ben: vale"
CASES = {
    "hidden.docx": f"Ana: hola | {OTHERS}",
    "ruby.docx": f"Ana: 今 日 は 会 議 meeting です | {OTHERS}",
    "tracked-mark.docx": f"Ana: tengo un meeting hoy | {OTHERS}",
    "table-span.docx": "Ana: hola qué tal | Ben: fine thanks and you | Ana: muy bien gracias",
    "angle-noise.csv": "A: 我 们 明 天 去 吃 饭 | B: 好 啊 几 点 | A: 七 点 可 以 吗 | B: 可 以 see you",
    "precode-marks.csv": "A: no/spa I/eng do/eng not/eng want/eng it/eng | B: come/spa pan/spa | A: come/eng here/eng "
    "| B: ya/spa voy/spa wait/eng",
    "subdivision.eaf": "Ana: I want leche/spa",
    "trigraphs.TextGrid": "Ana: mañana qué tal | Ben: see you there | Ana: vale vamos ya | Ben: okay then bye",
    "named-lang.TextGrid": "Ana: mañana qué tal | Lang: see you there | Ana: vale vamos ya | Lang: okay then bye",
    "gat-turkish.txt": "A: ben de geliyorum kırmızı | B: yapıyorum benim | A: tamam ja",
    "lang.trs": "Ana: tengo un meeting/eng hoy y a/eng lot/eng of/eng work/eng vale | Ben: es el weekend/eng sí claro "
    "| Ana: c' est l after/eng party/eng",
    "teams-old.vtt": "Ana Ruiz: hola a todos | Ben Lee: hello there",
    "slash-tags.txt": "unknown: ami/ben kal/ben office/eng jabo/ben | unknown: tumi/ben ki/ben free/eng acho/ben | "
    "unknown: see/eng you/eng tomorrow/eng bondhu/ben",
    "rada-names.txt": "ГОЛОВУЮЧИЙ: Шановні колеги починаємо засідання | "
    "ПЕТРЕНКО І.І.: Уважаемые коллеги прошу поддержать наше предложение | ГОЛОВУЮЧИЙ: Дякую хто ще бажає виступити | "
    "КОВАЛЕНКО О.П.: Я підтримую цю пропозицію",
    "noscribe-overlap.vtt": "S00: Ayer fuimos al mercado con mi tía | S01: Oh that sounds really nice | "
    "S00: Y compramos mucha fruta | S01: Good for you | S00: para la fiesta | S01: Did you find any mangoes there",
}
TALK = "Ana: hola\nBen: hi there\nAna: ven ya\nBen: no\n"


@pytest.mark.parametrize("name", CASES)
def test_who_says_what(case, heard, name):
    assert heard(read(case(name))) == CASES[name]


@pytest.mark.parametrize("name", ["NB", "Ort", "Nota", "Eng", "Date"])
def test_a_label_that_recurs_is_a_speaker(case, reading, name):
    found = reading("t.txt", case("initials-nb.txt").read_text(encoding="utf-8").replace("NB:", f"{name}:"))
    assert found.utterances["speaker"].value_counts().to_dict() == {"Ana": 45, name: 45}
    assert len(reading("t.txt", f"Ana: hi\n{name}: hola\nAna: go\n{name}: ya\n").utterances) == 4


def test_eng_under_one_speaker_s_lines_is_asked_about(reading):
    text = "Ana: mañana tengo un examen\nEng: tomorrow I have an exam\nAna: qué pena me da\nEng: what a pity that is\n"
    with pytest.raises(InputError, match=r"line 2: Eng may be a speaker.*`unnamed_lines="):
        reading("t.txt", text)
    assert [len(reading("t.txt", text, unnamed_lines=role).utterances) for role in ("speech", "translation")] == [4, 2]


def test_the_headings_of_an_interview(case):
    found = read(case("headings.txt"))
    assert (found.speakers["name"].tolist(), len(found.utterances)) == (["Ana", "Ben"], 90)
    assert found.notes[["topic", "times", "words"]].to_numpy().tolist() == [["not speech", 7, 17]]


@pytest.mark.parametrize(
    "head",
    [
        "Yaş: 34\nCinsiyet: erkek\n\n",
        "Записав: Іван Петренко\nВік: 40\nСтать: чоловік\n",
        "Ana: Ana Ruiz\nBen: Ben Soto\n\n",
        "Aufgenommen von: Carla\nGeschlecht: weiblich\n\n",
        "Ana: Ana Ruiz\nOedran: 34\nSylwadau: the tape is rather noisy\n\n",
        "Teitl: sgwrs yn y gegin\nPwnc: beth sydd i swper heno\n\n",
    ],
)
def test_headings_in_any_language(reading, heard, head):
    assert heard(reading("t.txt", head + TALK)) == "Ana: hola | Ben: hi there | Ana: ven ya | Ben: no"


@pytest.mark.parametrize(
    "first", ["Mom: dinner is ready\n", "Mom: dinner is ready!\n\n", "Age: 34\n\nMom: come\n", "MOM: hi\n\n"]
)
def test_someone_who_speaks_only_at_the_start_is_kept(reading, first):
    assert reading("t.txt", first + TALK).speakers["name"].str.title().tolist() == ["Mom", "Ana", "Ben"]


def test_a_block_of_headings_above_spaced_turns(reading):
    found = reading("t.txt", "Title: talk in the kitchen\nTopic: what we eat\n\n" + TALK.replace("\n", "\n\n"))
    assert found.speakers["name"].tolist() == ["Ana", "Ben"]


def test_a_heading_that_comes_again_is_still_no_speaker(reading):
    found = reading("t.txt", f"Tarih: 3 Mayıs\n{TALK * 5}Tarih: 4 Mayıs\n{TALK * 5}Nota: se corta\nOrt: ja\n")
    assert found.utterances["speaker"].value_counts().to_dict() == {"Ana": 20, "Ben": 20, "Ort": 1}
    assert found.notes.set_index("topic")["line"].to_dict() == {"not speech": 1, "doubtful speaker": 44}


def test_a_dash_in_a_caption_starts_an_utterance(reading, heard):
    found = reading("t.srt", "1\n00:00:01,000 --> 00:00:03,000\n- Vienes hoy\n- I cannot\ncome\n")
    assert heard(found) == "unknown: Vienes hoy | unknown: I cannot come"


@pytest.mark.parametrize(
    ("name", "options"),
    [("coded-tiers.cha", {"unmarked": "eng"}), ("flex.eaf", {"pause": 2}), ("flex.eaf", {"language_tiers": "lnag"})],
)
def test_an_option_that_does_not_act_is_refused(case, name, options):
    with pytest.raises(InputError, match=f"`{next(iter(options))}=`"):
        read(case(name), **options)


def test_a_mark_that_is_nowhere_is_noted(reading):
    assert reading("t.txt", TALK, marks={"*...*": "eng"}).notes["topic"].tolist() == ["unused mark"]


def test_second_lines_in_another_language_are_never_dropped_unasked(case, reading):
    with pytest.raises(InputError, match=r"line 2: .*`unnamed_lines="):
        read(case("second-lines.txt"))
    assert len(read(case("second-lines.txt"), unnamed_lines="speech").tokens) == 51
    assert len(read(case("autonum-switch.docx")).tokens) == 44
    pairs = [
        ("ich habe keine Zeit", "we can talk later"),
        ("das ist schade", "see you then"),
        ("bis bald", "take care"),
    ]
    with pytest.raises(InputError, match="`unnamed_lines="):
        reading("t.txt", "".join(f"{'AB'[at % 2]}: {one}\n   {other}\n" for at, (one, other) in enumerate(pairs)))
    numbered = "".join(f"{at} {'AB'[at % 2]}: {one}\n   {other}\n" for at, (one, other) in enumerate(pairs))
    assert reading("t.txt", numbered).utterances["translation"].tolist() == [other for _, other in pairs]


def word_file(path, body):
    document = docx.Document()
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = re.sub(r"<(/?)(?=\w)", r"<\1w:", body).replace(" val=", " w:val=")
    document.element.body[:0] = list(parse_xml(f"<w:body {space}>{body}</w:body>"))
    document.save(path)
    return path


def run(text, *properties):
    return f'<r><rPr>{"".join(f"<{one}/>" for one in properties)}</rPr><t xml:space="preserve">{text}</t></r>'


def test_a_document_is_read_as_word_shows_it(case, tmp_path, heard):
    assert heard(read(case("ics.docx"), marks={"italics": "ara"})).startswith("Ana: I said يعني/ara and bueno/ara |")
    ruby = f"<r><ruby><rt>{run('hàn')}</rt><rubyBase>{run('汉')}</rubyBase></ruby></r>"
    first = run("Ana: ok ") + run("two words", "vanish") + run("हाँ", "cs", "bCs") + run(" so ", "bCs") + ruby
    second = f"<p><pPr><rPr><del/></rPr></pPr>{run('Ben: week')}<del><r><delText>gone</delText></r></del></p>"
    found = read(word_file(tmp_path / "t.docx", f"<p>{first}</p>{second}<p>{run('end')}</p>"), marks={"bold": "hin"})
    assert heard(found) == "Ana: ok हाँ/hin so 汉 | Ben: weekend"
    assert found.notes[["topic", "words"]].to_numpy().tolist() == [["hidden text", 4]]


def test_footnotes_comments_and_headers_are_counted(tmp_path, heard):
    document = docx.Document()
    document.add_comment(document.add_paragraph("Ana: hola").runs, "check this")
    document.sections[0].header.paragraphs[0].text = "Interview"
    body = f"<footnotes><footnote><p>{run('a Cu')}{run('ban greeting')}</p></footnote></footnotes>"
    body = re.sub(r"<(/?)(?=\w)", r"<\1w:", body).replace(">", f" {nsdecls('w')}>", 1)
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, body.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "t.docx")
    found = read(tmp_path / "t.docx")
    assert (heard(found), found.notes[["topic", "words"]].to_numpy().tolist()) == ("Ana: hola", [["footnote", 6]])


def test_merged_cells_lose_nobody(tmp_path, heard):
    def row(*cells):
        return "<tr>" + "".join(f"<tc><tcPr>{about}</tcPr><p>{run(text)}</p></tc>" for text, about in cells) + "</tr>"

    rows = [
        row(("Speaker", ""), ("Text", ""), ("Notes", "")),
        row(("Part one", '<gridSpan val="3"/>')),
        row(("Ana", '<vMerge val="restart"/>'), ("hola", ""), ("", "")),
        row(("", "<vMerge/>"), ("ven ya", ""), ("", "")),
        row(("Ben", ""), ("fine", "")),
    ]
    found = read(word_file(tmp_path / "t.docx", f"<tbl>{''.join(rows)}</tbl>"))
    assert heard(found) == "Ana: hola | Ana: ven ya | Ben: fine"


def test_precodes_need_evidence_or_the_user_s_word(reading, heard):
    rows = "speaker,text\nA,[Q] ari [Sp] sí [laughs] claro\nB,ya [Q] mana\n"
    assert heard(reading("t.csv", rows)) == "A: ari sí claro | B: ya mana"
    assert heard(reading("t.csv", rows, tags={"Q": "que"})) == "A: ari/que sí/spa claro/spa | B: ya mana/que"
    found = reading("t.txt", "A: [- deu] ich weiß nicht [TR] ama ben de\nB: xxx\n")
    assert heard(found) == "A: ich/deu weiß/deu nicht/deu ama/tur ben/tur de/tur | B: "


def test_the_language_of_unmarked_words_reaches_files_of_tagged_words(case, reading, heard):
    found = read(case("only-switches-marked.conllu"), unmarked="spa")
    assert found.tokens["language"].value_counts().to_dict() == {"spa": 14, "eng": 2}
    rows = "speaker,word,language\nAna,un,\nAna,deal,eng\nAna,.,\n"
    assert heard(reading("t.csv", rows, unmarked="spa")) == "Ana: un/spa deal/eng"


def test_chat_s_coded_tiers(case):
    assert read(case("coded-tiers.cha")).utterances[["add", "cod", "spa", "postcode"]].to_numpy().tolist() == [
        ["FAT", "$GAP", None, "sem"],
        ["CHI", None, "$EXPRESSED_GUESS", None],
        ["CHI", None, None, None],
    ]


def test_highlighted_words_are_counted_once(case, reading, heard):
    found = read(case("wx-highlight.srt"))
    assert (len(found.utterances), len(found.tokens), found.notes["words"].sum()) == (4, 22, 200)
    assert found.utterances["end"].iloc[-1] == 11.44
    texts = ["<u>ja</u> gut so", "ja <u>gut</u> so", "ja gut <u>so</u>", "<u>tamam</u>"]
    cues = "".join(f"\n00:0{at}.000 --> 00:0{at + 1}.000\n{text}\n" for at, text in enumerate(texts))
    assert heard(reading("t.vtt", f"WEBVTT\n{cues}")) == "unknown: ja gut so | unknown: tamam"


def test_teams_unpadded_fractions_are_milliseconds(case, reading):
    assert read(case("teams-old.vtt")).utterances["end"].tolist() == [2.05, 5.78]
    found = reading("t.txt", "1:2:3.4 --> 1:12:13.14\n<v Li, Ben>ok</v>\n")
    assert found.utterances[["speaker", "start", "end"]].to_numpy().tolist() == [["Li, Ben", 3723.004, 4333.014]]


def test_noscribe_s_overlaps_go_to_their_speakers(case, reading, heard):
    found = read(case("noscribe-overlap.txt"))
    assert found.utterances["speaker"].tolist() == ["S00", "S01"] * 4
    assert found.utterances["text"][4:7].tolist() == [
        *("Sí, pero estaban muy caros", "They always are.", "así que no compré ninguno.")
    ]
    assert found.utterances["start"].dropna().tolist() == [2, 9, 12, 18]
    found = reading("t.txt", "Ana: mira http://a.org //Ben: [00:00:04] oh//\n\nBen: so (..) yes //Ana: sí // go\n")
    assert heard(found) == "Ana: mira | Ben: oh | Ben: so yes | Ana: sí | Ben: go"
    assert found.utterances["start"][1] == 4


def test_salt(case, reading, heard):
    found = read(case("salt.slt"))
    assert found.utterances["speaker"].tolist() == ["salt:E", "salt:C"] * 3
    assert found.tokens.query("language == 'eng'")["text"].tolist() == ["park", "dogs"]
    assert " ".join(found.tokens["text"][9:]) == "hermano Y qué viste Vi dos dogs muy grandes Qué bonito Sí"
    assert found.speakers.loc[1, ["name", "age", "sex"]].tolist() == ["Child", 6.08, "female"]
    found = reading(
        "t.txt",
        "$ Child, Parent\n+ Language: English\n+ Bilingual: SE\n= at home\nC (The b* the) boy/z rana[EW][CS] jump/3s\n"
        "  XX *to <there> {points} [EU].\n: :03\nP He :02 go/*3s>\n",
    )
    assert heard(found).replace("/eng", "") == "Child: The the boy's rana/spa jumps there | Parent: He go"
    assert found.tokens["retraced"].tolist() == [True, True, *[False] * 6]
    assert found.tokens["after"].dropna().tolist() == ["repair", "repair", "unclear", "pause"]
    assert found.utterances["postcode"][0] == "EW EU"
    with pytest.raises(InputError, match="line 2: a SALT line"):
        reading("t.slt", "$ Child\nM hola\n")
    with pytest.raises(InputError, match=r"language of \[CS\]"):
        reading("t.slt", "$ Child\nC un dog[CS].\n")
    assert heard(reading("t.slt", "$ Child\nC un dog[CS].\n", tags={"CS": "eng"})) == "Child: un dog/eng"


@pytest.mark.parametrize("line", ["Ana: yo\\es and/or\\en", "Ana: yo_ES and/or_EN", "Ana: yo/es/PRON and/or/CCONJ/en"])
def test_words_with_their_tags(reading, heard, line):
    assert heard(reading("t.txt", f"{line}\n\n{line.replace('Ana', 'Ben')}\n")) == (
        "Ana: yo/spa and/or/eng | Ben: yo/spa and/or/eng"
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The PRESIDING OFFICER. ", "Mr. LEE of New York. "),
        ("El señor PRESIDENTE: ", "La señora RUIZ SOTO (Ministra de Hacienda): "),
        ("ГОЛОВУЮЧА. ", "ЛІ А.Б.\n"),
        ("ГОЛОВУЮЧИЙ. ", "El señor MUÑOZ: "),
    ],
)
def test_a_parliament_s_record(reading, first, second):
    text = f"SESSION TWO.\n10:05:32\n{first}Order, please.\n{second}Gracias. (Applause)\nOK. Ya está.\n"
    found = reading("t.txt", unicodedata.normalize("NFD", text))
    assert found.speakers["name"].tolist() == [re.sub(r" \(.*|[.:] $|\n", "", name) for name in (first, second)]
    assert " ".join(found.tokens.query("kind != 'other'")["text"]) == "Order please Gracias OK Ya está"


def test_chat_is_written_without_digits_in_words_or_speakers_who_overlap_themselves(case, reading, tmp_path):
    second = reading("more.csv", "speaker,text,start,end\nAna,un R2D2,1,9\nAna,ya,1,2\nBen,2nd,3,4\n")
    for transcripts in read(case("digits.txt")), read(case("overlap.csv")), second:
        (out := tmp_path / transcripts.conversations["conversation"][0]).mkdir()
        write_chat(transcripts, out)
        assert not re.search(r"^\*.*\d", re.sub(r"\[.*?\]|\x15.*", "", next(out.iterdir()).read_text("utf-8")), re.M)
        assert read(out).tokens["text"].tolist() == transcripts.tokens.query("kind != 'other'")["text"].tolist()
    assert read(tmp_path / "overlap").utterances["end"].tolist() == [3, 3, 6, 8]
    assert read(tmp_path / "more").utterances["end"].fillna(0).tolist() == [0, 2, 4]


def test_no_file_is_given_a_name_that_windows_keeps(case, reading, tmp_path):
    (out := tmp_path / "out").mkdir()
    write_chat(read(case("reserved.csv")), out)
    write_chat(reading("t.csv", "conversation,speaker,text\nCOM1.b,A,a\ncontact,A,b\n"), out)
    assert sorted(path.name for path in out.iterdir()) == ["COM1_.b.cha", "aux_.cha", "con_.cha", "contact.cha"]


@pytest.mark.parametrize("name", ["salt.slt", "rada-names.txt", "noscribe-overlap.txt", "slash-tags.txt"])
def test_spaces_that_do_not_break_are_spaces(case, reading, heard, name):
    text = case(name).read_text(encoding="utf-8")
    assert heard(reading(name, text.replace(" ", "\xa0"))) == heard(read(case(name)))
