import pytest

from corpora_adapters import InputError, read

KINDS = {"top": "", "with": "Symbolic_Association", "parts": "Symbolic_Subdivision", "inside": "Included_In"}


def tier(name, *annotations, kind="top", parent=None, who=None):
    """An annotation is (id, value, start, end) or (id, value, parent's id)."""
    items = [
        f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="{id}" TIME_SLOT_REF1="t{at[0]}" TIME_SLOT_REF2="t{at[1]}">'
        f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION>"
        if len(at) == 2
        else f'<REF_ANNOTATION ANNOTATION_ID="{id}" ANNOTATION_REF="{at[0]}">'
        f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></REF_ANNOTATION>"
        for id, value, *at in annotations
    ]
    given = f' PARENT_REF="{parent}"' * bool(parent) + f' PARTICIPANT="{who}"' * bool(who)
    body = "".join(f"\n<ANNOTATION>{item}</ANNOTATION>" for item in items)
    return f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}"{given}>{body}</TIER>\n'


def document(*tiers):
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n * 1000}"/>' for n in range(10))
    kinds = "".join(f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{k}" CONSTRAINTS="{c}"/>' for k, c in KINDS.items())
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{''.join(tiers)}{kinds}</ANNOTATION_DOCUMENT>"


@pytest.fixture
def elan(tmp_path):
    def reading(*tiers, **options):
        (tmp_path / "t.eaf").write_text(document(*tiers), encoding="utf-8")
        return read(tmp_path / "t.eaf", **options)

    return reading


ANA = tier("Ana", ("a2", "el dog", 4, 6), ("a1", "hola amigo", 0, 2), ("a3", "", 8, 9))
BEN = tier("B", ("b1", "hi", 1, 3), who="Ben")
SAID = [["Ana", "hola amigo", 0, 2], ["Ben", "hi", 1, 3], ["Ana", "el dog", 4, 6]]


def said(transcripts):
    return transcripts.utterances[["speaker", "text", "start", "end"]].to_numpy().tolist()


def languages(transcripts):
    return transcripts.tokens["language"].fillna("-").str.cat(sep=" ")


@pytest.mark.parametrize(
    "other",
    [
        tier("Ana-en", ("x", "hello friend", "a1"), kind="with", parent="Ana"),
        tier("Translation", ("x", "hello friend", 0, 3)),
        tier("English", ("x", "hello friend", 0, 2), ("y", "the dog", 4, 6)),
        tier("B-eng", ("x", "hello", 1, 4), who="Ben"),
        tier("gloss@Ana", ("x", "hello friend", 0, 2)),
        tier("AnaGestures", ("x", "waves", 2, 3)),
    ],
)
def test_speech_is_in_time_order_and_other_tiers_are_noted(elan, other):
    found = elan(ANA, BEN, other)
    assert said(found) == SAID
    assert set(found.notes["topic"]) == {"other tiers", "empty annotation"}
    assert set(found.tokens["kind"]) == {"untagged"}


def test_initials_are_speakers_and_tiers_can_be_named(elan):
    tiers = ANA, tier("MB", ("b", "hi", 1, 3)), tier("notes", ("n", "loud", 7, 8))
    assert list(elan(*tiers).speakers["speaker"]) == ["Ana", "MB"]
    assert list(elan(*tiers, tiers=["NOT*"]).utterances["text"]) == ["loud"]
    with pytest.raises(InputError, match="Its tiers are Ana, MB, notes"):
        elan(*tiers, tiers="tx")


def test_text_under_a_tier_of_references(elan):
    found = elan(
        tier("ref@Ana", ("r", "story.001", 0, 2)),
        tier("ft@Ana", ("f", "hello friend", "r"), kind="with", parent="ref@Ana"),
        tier("tx@Ana", ("t", "hola amigo", "r"), kind="with", parent="ref@Ana"),
        tier("lang@Ana", ("l", "Spanish", "r"), kind="with", parent="ref@Ana"),
    )
    assert (said(found), languages(found)) == (SAID[:1], "spa spa")


WORDS = tier("w", ("w1", "hola amigo", "a1"), ("w2", "el", "a2"), ("w3", "dog", "a2"), kind="parts", parent="Ana")


@pytest.mark.parametrize(
    ("tiers", "expected"),
    [
        ([tier("Language", ("l", "es", "a1"), ("m", "mixed", "a2"), kind="with", parent="Ana")], "spa spa - - -"),
        ([tier("x", ("l", "spa", "a1"), ("m", "spa eng", "a2"), kind="with", parent="Ana")], "spa spa - spa eng"),
        ([tier("lid", ("l", "spa", "a2"), ("m", "eng", "a2"), kind="parts", parent="Ana")], "- - - spa eng"),
        (
            [tier("lid", ("l", "spa", 0, 1), ("m", "spa", 4, 5), ("n", "eng", 5, 6), kind="inside", parent="Ana")],
            "- - - - -",
        ),
        ([tier("lang", ("l", "spa", 0, 9), who="Ana")], "spa spa - spa spa"),
        (
            [WORDS, tier("lg", ("l", "es", "w1"), ("m", "es", "w2"), ("n", "en", "w3"), kind="with", parent="w")],
            "spa spa - spa eng",
        ),
    ],
)
def test_language_tiers(elan, tiers, expected):
    found = elan(ANA, BEN, *tiers)
    assert (said(found), languages(found)) == (SAID, expected)


@pytest.mark.parametrize(
    ("name", "expected", "topic"),
    [
        ("partial-language", "Ana: I really want some leche | Ben: of course", "unplaced tag"),
        ("partial-words", "Ana: I really want some leche/spa | Ben: of course", None),
        ("flex", "Ana: quiero milk", "joined annotations"),
        ("lang-ref", "Ana: hola/spa amigo/spa | Ben: buenos/spa días/spa | Ana: see/eng you/eng", None),
        ("shared-participant", "Child: quiero agua | FA2: here you are | MA1: dale más | MC1: me too", "other tiers"),
    ],
)
def test_invented_files_that_are_easily_misread(case, heard, name, expected, topic):
    found = read(case(f"{name}.eaf"))
    assert heard(found) == expected
    assert topic in set(found.notes["topic"]) if topic else found.notes.empty


def test_a_speaker_s_only_tier_gives_no_language(elan):
    assert languages(elan(ANA, BEN.replace("<TIER ", '<TIER LANG_REF="eng" '))) == "- - - - -"


def test_a_word_that_is_said_twice_is_told_by_its_time(elan):
    inserted = tier("w", ("w", "no", 7, 8), kind="inside", parent="A")
    language = tier("lang", ("l", "eng", "w"), kind="with", parent="w")
    assert languages(elan(tier("A", ("a", "no le dije no", 0, 8)), inserted, language)) == "- - - eng"


def test_translations_and_glosses_stay_with_their_utterance(elan):
    free = tier("ft@Ana", ("f", "the dog", "a2"), kind="with", parent="Ana")
    glosses = tier("gloss@Ana", ("g", "DET", "w2"), ("h", "dog", "w3"), kind="with", parent="w")
    table = elan(ANA, BEN, WORDS, free, glosses, tier("Translation", ("x", "hola", 1, 3))).utterances
    assert table["translation"].tolist() == [None, "hola", "the dog"]
    assert table["gloss"].tolist() == [None, None, "DET dog"]


def test_broken_references_are_noted(elan):
    found = elan(BEN, tier("Ana", ("a", "lost", 0, 99)), tier("loop", ("x", "y", "x"), kind="with", parent="loop"))
    assert (said(found), set(found.notes["topic"])) == (SAID[1:2], {"broken annotation", "broken tier"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<a/>", "not an ELAN file"),
        ("<a", "not valid XML"),
        (document(), "no tier holds speech"),
        (document(ANA).replace("1000", "x"), "not a number"),
    ],
    ids=range(4),
)
def test_bad_files_are_named(tmp_path, text, message):
    (tmp_path / "t.eaf").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "t.eaf")


def test_the_sample_with_dependent_tiers(data):
    found = read(data / "elan")
    assert len(found.utterances) == 399
    assert said(found)[0] == ["text", "The quick brown fox 001", 2, 5]


@pytest.mark.parametrize("start", ["Ana\tAna\t00:00:01.000\t00:00:02.000", "Ana\t\t1.0\t2.0\t1.0", "tx@A\t1000\t2000"])
def test_a_tab_delimited_export_without_a_header_is_refused(tmp_path, start):
    (tmp_path / "t.txt").write_text(f"{start}\thola que tal\n" * 12)
    with pytest.raises(InputError, match=r"Give the \.eaf"):
        read(tmp_path / "t.txt")


def test_such_an_export_is_read_with_the_header_that_is_asked_for(tmp_path):
    (tmp_path / "t.txt").write_text("tier\tspeaker\tstart\tend\ttext\ntx\tAna\t00:00:01.000\t00:00:02.000\thola tú\n")
    assert read(tmp_path / "t.txt").utterances.loc[0, ["speaker", "text", "end"]].tolist() == ["Ana", "hola tú", 2]


def test_tiers_of_codes_are_columns_and_parts_of_speech_are_no_languages(elan):
    tags = tier("x", ("l", "NN", "w1"), ("m", "IN", "w2"), ("n", "NN", "w3"), kind="with", parent="w")
    addressee = tier("Addressee@Ana", ("c", "Ben", "a2"), kind="with", parent="Ana")
    found = elan(ANA, BEN, WORDS, tags, addressee, tier("Ana-gesture", ("g", "waves", 0, 1), ("h", "nods", 7, 8)))
    assert languages(found) == "- - - - -"
    assert found.utterances[["x", "addressee", "gesture"]].to_numpy().tolist() == [
        ["NN", None, "waves"],
        [None, None, None],
        ["IN NN", "Ben", None],
    ]
    assert found.notes.set_index("topic")["words"]["other tiers"] == 1


def test_empty_subdivisions_keep_the_others_in_place(elan):
    first = tier("lang", ("l", "spa", "a2"), ("m", "", "a2"), kind="parts", parent="Ana")
    assert languages(elan(ANA, first)) == "- - spa -"
    too_many = tier("lang", ("k", "", "a2"), ("l", "spa", "a2"), ("m", "", "a2"), kind="parts", parent="Ana")
    assert languages(elan(ANA, too_many)) == "- - - -"


def test_a_partner_is_not_left_out_for_a_name_alone(elan):
    head = tier("Head", ("x", "good morning", 2, 3), ("y", "sit down", 6, 7))
    with pytest.raises(InputError, match=r"'Head' may be a second speaker.*`tiers=`"):
        elan(ANA, head)
    assert len(elan(ANA, head, tiers="*").speakers) == 2
    assert "speaker left out" in set(elan(ANA, BEN, tiers="Ana").notes["topic"])
