import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import read
from corpora_adapters.language.parts_of_speech import UD_TAGS, aut_gloss, gls_gloss, mor_gloss


@pytest.fixture
def aligned(tmp_path):
    def tags(name, tier, text):
        """The words' tags, or ``None`` if the tier does not fit. A word that ends in * is retraced."""
        lines = f"@Begin\n*ANA:\t{text.replace('*', ' [/]')} .\n%{name}:\t{tier}\n@End\n"
        (tmp_path / "talk.cha").write_text(lines, encoding="utf-8")
        found = read(tmp_path / "talk.cha")
        return None if "misaligned gloss tier" in set(found.notes["topic"]) else found.tokens["pos"].tolist()

    return tags


@pytest.mark.parametrize(
    ("gloss", "tag"),
    [
        ("sing.V.3S.PRES", "VERB"),
        ("be.V.13S.IMPERF", "AUX"),
        ("do.V.1S.PRES+NEG", "AUX"),
        ("give.V.2S.IMPER+ME[PRON.MF.1S]", "VERB"),
        ("we.PRON.SUB.1P+BE.V.PRES", "PRON"),
        ("that.DEM.FAR+BE.V.3S.PRES", "PRON"),
        ("our.ADJ.POSS.1P", "DET"),
        ("green.ADJ.M.SG", "ADJ"),
        ("quick.ADJ+ADV", "ADV"),
        ("but.CONJ", "CCONJ"),
        ("because.CONJ", "SCONJ"),
        ("where.INT", "ADV"),
        ("who.REL", "PRON"),
        ("cat.N.F.SG+SM", "NOUN"),
        ("ha.IM+PV.[or].has.V.3S.PRES", "VERB"),
        ("that.CONJ.[or].that.DEM.FAR", "SCONJ"),
        ("walk.N.SG.[or].walk.V.INFIN", "X"),
        ("name", "PROPN"),
        ("name.N.SG", "NOUN"),
        ("unk", "X"),
        (" ", None),
    ],
)
def test_bangor_glosses(gloss, tag):
    assert aut_gloss(gloss).tag == tag


@pytest.mark.parametrize(
    ("item", "tag"),
    [
        ("v|sing-3S", "VERB"),
        ("v:cop|be&3S", "AUX"),
        ("pro:sub|we~aux|be&PRES", "PRON"),
        ("pro|le$v|voir", "VERB"),
        ("pro:poss:det|our", "DET"),
        ("part|sing-PRESP", "VERB"),
        ("part|not", "PART"),
        ("n:prop|Ana", "PROPN"),
        ("n|+v|play+n|ground", "NOUN"),
        ("un#v|tie", "VERB"),
        ("conj:coo|and", "CCONJ"),
        ("verb|sing-Fin-Ind-Pres-S3", "VERB"),
        ("pron|I-Prs-Nom-S1~aux|be-Fin", "PRON"),
        ("adp|in", "ADP"),
        ("neo|glorp", "X"),
    ],
)
def test_mor_items(item, tag):
    assert mor_gloss(item).tag == tag


def test_aut_glosses_with_spaces_and_empty_places(aligned):
    tier = " ha.IM+V 3S PRES.[or].has.V.3S.PRES with me.PREP+PRON.MF.1S  give.V+ME[PRON.1S] LO[PRON.M.3S] unk"
    found = aligned("aut", tier, "Ana's has conmigo lonchear dámelo zumba")
    assert found == [None, "VERB", "ADP", None, "VERB", "X"]
    assert aligned("aut", "sauce .N.M.SG.:SAUCE name .ADV", "mojo Ana anoche") == ["NOUN", "PROPN", "ADV"]
    assert aligned("aut", "we.PRON  we.PRON\n\tsing.V ", "we* we sing") == ["PRON", "PRON", "VERB"]


def test_mor_skips_retraced_words_punctuation_and_omissions(aligned):
    tier = "co|well cm|cm pro|we 0aux|be v|sing-PRESP ."
    assert aligned("mor", tier, "well I* we singing") == ["INTJ", None, "PRON", "VERB"]


@pytest.mark.parametrize(
    ("name", "tier", "text"),
    [
        ("aut", "we.PRON sing.V", "we sing well"),
        ("aut", "we.PRON sing.V", "we* we sing"),
        ("mor", "pro|we pro|we v|sing .", "we* we sing"),
        ("mor", "part|go-PRESP inf|to v|sing adv|now .", "gonna sing right now"),
        ("aut", "I.PRON go.V to.PREP", "oh I go"),
    ],
)
def test_a_tier_that_does_not_line_up_gives_no_tags(aligned, name, tier, text):
    assert aligned(name, tier, text) is None


def test_a_translation_that_spells_its_neighbour_is_no_shift(aligned):
    assert aligned("aut", "go.V to.PREP a.DET party.N", "voy a una fiesta") == ["VERB", "ADP", "DET", "NOUN"]


@given(
    name=st.sampled_from(["aut", "mor", "gls"]), tier=st.text("ab VN.|+~$#[]\t0", max_size=20), words=st.integers(1, 6)
)
def test_any_gloss_tier_gives_a_ud_tag_for_each_word_or_nothing(tmp_path_factory, name, tier, words):
    path = tmp_path_factory.mktemp("gls") / "talk.cha"
    path.write_text(f"@Begin\n@Languages:\tcym\n*ANA:\t{'a ' * words}.\n%{name}:\tv|be.3S.PRES {tier}\n@End\n")
    tags = read(path).tokens["pos"]
    assert len(tags) == words and set(tags.dropna()) <= UD_TAGS


@pytest.mark.parametrize(
    ("parse", "finite", "not_finite", "open"),
    [
        (
            aut_gloss,
            "go.V.3S.PRES I.PRON.SUB.1S+BE.V.PRES do.V.PAST+NEG say.V.2S.IMPER+ME[PRON can.V.1S.SUBJ.IMPERF",
            "go.V.INFIN go.V.PRESPART+TO.PREP go.V.PASTPART past.N.SG name",
            "unk walk.N.PL.[or].walk.V.3S.PRES",
        ),
        (gls_gloss, "be.3S.PRES be.PRES.REL go.2S.IMPER be.3S.IMP.NEG", "go.NONFIN PRT.PAST with.3PL boat PRON.1S", ""),
        (
            mor_gloss,
            "v:cop|be&3S pron|I-Prs~aux|be-Fin mod|can v|quere-1S&PRES=want",
            "part|run-PRESP verb|eat-Inf-S inf|ve-INF=see n|dog-PL pro|we",
            "v|want L2|xxx",
        ),
    ],
)
def test_which_words_are_finite(parse, finite, not_finite, open):
    for glosses, expected in ((finite, True), (not_finite, False), (open, None)):
        assert [gloss for gloss in glosses.split() if parse(gloss).finite is not expected] == []


def test_miami_s_glosses_land_on_their_words(data):
    tokens = read(sorted((data / "bangor" / "miami-glossed").glob("*.cha"))[:4]).tokens
    assert tokens.loc[tokens["kind"] == "word", "pos"].notna().mean() > 0.99
    for word, tag in (("the", "DET"), ("pero", "CCONJ"), ("yo", "PRON")):
        assert set(tokens.loc[tokens["text"] == word, "pos"].dropna()) == {tag}
