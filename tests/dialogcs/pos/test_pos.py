import gzip
import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pandas as pd
import pytest

from corpora_adapters import read
from corpora_adapters.files.fetching import Published
from corpora_adapters.files.fetching.treebanks import TREEBANKS, treebank_files
from dialogcs import AnalysisError, DialogcsWarning, InputError, PartsOfSpeech, PosTagger, add_parts_of_speech
from dialogcs.mixing import matrix_clauses, matrix_languages
from dialogcs.pos import read_pos_rules

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
FILES = {"spa": EXAMPLES / "spanish.conllu", "eng": EXAMPLES / "english.conllu"}
FLAGS = [item for code, path in FILES.items() for item in ("--treebank", f"{code}={path}")]


@pytest.fixture(scope="module")
def tagger():
    return PosTagger.train(FILES)


def talk(text, **columns):
    words, languages = zip(*(item.split("/") for item in text.split()), strict=True)
    return read(pd.DataFrame({"speaker": "A", "utterance": 1, "word": words, "language": languages, **columns}))


def conllu(path, *sentences):
    rows = [
        [f"{at}\t{w}\t_\t{pos}\t_\t{features}\t_\t_\t_\t_\n" for at, (w, pos, features) in enumerate(one, 1)]
        for one in sentences
    ]
    path.write_text("\n".join(map("".join, rows)), encoding="utf-8")
    return path


def test_one_model_tags_both_languages_and_passes_over_punctuation(tagger):
    assert tagger.tag([["compré", ",", "la", "printer", "."], [], ["uh"], ["?"]]) == [
        ["VERB", "PUNCT", "DET", "NOUN", "PUNCT"],
        [],
        ["INTJ"],
        ["PUNCT"],
    ]
    assert tagger.tag([]) == []


def test_transcripts_gain_gender_and_finiteness_and_then_a_matrix_language(tagger):
    tagged = tagger.tag_transcripts(talk("compré/spa la/spa printer/eng Ana/name ./other merci/fra"))
    assert tagged.tokens["pos"].tolist() == ["VERB", "DET", "NOUN", "PROPN", None, None]
    assert tagged.tokens["gender"].tolist()[:2] == [None, "Fem"]
    assert tagged.tokens["finite"].tolist()[:2] == [True, False]
    assert tagged.tokens["pos_automatic"].tolist() == [True] * 4 + [False] * 2
    tagged = tagger.tag_transcripts(talk("compré/spa la/spa printer/eng"))
    assert matrix_clauses(tagged)["matrix_language"].item() == matrix_languages(tagged)["by_verbs"].item() == "spa"


def test_the_corpus_s_own_tags_win_and_an_earlier_run_s_do_not(tagger):
    first = tagger.tag_transcripts(talk("compré/spa la/spa printer/eng", pos=["ADJ", None, None]))
    again = PosTagger(tagger.model, {"compré": "X", "la@spa": "PRON", "printer@spa": "X"}).tag_transcripts(first)
    assert again.tokens["pos"].tolist() == ["ADJ", "PRON", "NOUN"]
    assert again.tokens["pos_automatic"].tolist() == [False, True, True]


def test_a_word_s_language_settles_a_homograph(tmp_path):
    spanish = conllu(tmp_path / "es.conllu", *[[("voy", "VERB", "_"), ("a", "ADP", "_"), ("casa", "NOUN", "_")]] * 6)
    english = conllu(tmp_path / "en.conllu", *[[("see", "VERB", "_"), ("a", "DET", "_"), ("dog", "NOUN", "_")]] * 9)
    tagged = PosTagger.train({"spa": spanish, "eng": english}).tag_transcripts(talk("voy/spa a/spa dog/eng a/eng"))
    assert tagged.tokens["pos"].tolist()[1::2] == ["ADP", "DET"]


def test_conventions_are_remapped_and_gzip_is_read(tmp_path):
    welsh = [
        ("mae", "AUX", "VerbForm=Fin"),
        ("yn", "AUX", "_"),
        ("canu", "NOUN", "VerbForm=Vnoun"),
        ("cân", "NOUN", "_"),
    ]
    packed = tmp_path / "cy.conllu.gz"
    packed.write_bytes(gzip.compress(conllu(tmp_path / "cy.conllu", *[welsh] * 5).read_bytes()))
    tagger = PosTagger.train({"Welsh": [str(packed)]}, remap={"AUX VerbForm=Fin": "verb"}, overrides={"Cân": "X"})
    assert tagger.tag([["mae", "yn", "canu", "cân"]]) == [["VERB", "PART", "VERB", "X"]]
    with pytest.warns(DialogcsWarning, match="no word of the treebanks is 'poss=yes'"):
        PosTagger.train({"cym": packed}, remap={"poss=yes": "DET"})


def test_rules_come_from_a_table_and_a_bad_row_is_named(tmp_path):
    assert read_pos_rules(EXAMPLES / "pos-rules.csv") == ({"like@eng": "INTJ"}, {"@eng PRON Poss=Yes": "DET"})
    (path := tmp_path / "rules.csv").write_text("Word;POS\nso;adv\nlike;filler\n")
    with pytest.raises(InputError, match=r"rules.csv.*3.*'filler' is no part of speech"):
        read_pos_rules(path)


def test_a_saved_tagger_keeps_its_overrides_and_its_version(tagger, tmp_path):
    PosTagger(tagger.model, {"la": "PRON"}).save(tmp_path / "model")
    assert PosTagger.load(tmp_path / "model").tag([["la", "casa"]]) == [["PRON", "NOUN"]]
    card = json.loads((path := tmp_path / "model" / "model.json").read_text("utf-8"))
    card["training"]["parts_of_speech"]["version"] = 99
    path.write_text(json.dumps(card))
    with pytest.raises(InputError, match="Train it again"):
        PosTagger.load(tmp_path / "model")


def test_the_model_is_trained_once_and_again_if_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr("dialogcs.pos.tagger.user_cache_path", lambda *_, **__: tmp_path)
    loops = []

    def trains(**options):
        loops.clear()
        add_parts_of_speech(
            talk("la/spa printer/eng"), FILES, progress=lambda items, *_: loops.append(1) or items, **options
        )
        return bool(loops)

    assert [trains(), trains(overrides={"la": "X"})] == [True, False]
    next(tmp_path.rglob("weights.npz")).write_bytes(b"damaged")
    assert [trains(), trains(), trains(remap={"AUX": "VERB"})] == [True, False, True]


def test_a_treebank_of_another_script_or_without_tags_is_refused(tagger, tmp_path):
    with pytest.raises(AnalysisError, match="Spanish words are unlike their treebank's"):
        tagger.tag_transcripts(talk("дом/spa " * 200 + "dog/eng"))
    with pytest.raises(InputError, match="no parts of speech"):
        PosTagger.train({"spa": conllu(tmp_path / "bare.conllu", [("la", "_", "_")])})


def test_a_partly_tagged_corpus_is_not_left_so_in_silence():
    with pytest.raises(AnalysisError, match="need all the words' languages"):
        add_parts_of_speech(talk("la/spa printer/eng nueva/"), FILES)


def test_the_command_the_table_and_the_transformer_agree(cli, scratch):
    assert cli("tag", "examples/errands.csv", "--languages", "spa,eng", *FLAGS, "--out", "words.csv").code == 0
    written = read("words.csv")
    assert written.tokens["pos_automatic"].all()
    assert len(matrix_clauses(written)) > 3
    written_pos, written.tokens = written.tokens["pos"], written.tokens.iloc[:, :7].assign(pos=None)
    corpus = PartsOfSpeech(FILES).transform(written.to_corpus())
    assert [tag for one in corpus.iter_utterances() for tag in one.meta["token_pos"]] == written_pos.tolist()


def test_every_treebank_is_pinned_and_comes_with_its_licence():
    for name in TREEBANKS.checksums():
        assert len(Path(name).parent.name) == 40
        assert (Path(name).parent / "LICENSE.txt").as_posix() in TREEBANKS.checksums()
    assert {name.split("/")[0] for name in treebank_files("spa")} == {"UD_Spanish-COSER", "UD_Spanish-GSD"}


def test_a_fetched_treebank_is_checked_and_used(cli, scratch, monkeypatch, tmp_path):
    served = {"UD_A/1/es_a-ud-test.conllu": FILES["spa"].read_bytes(), "UD_A/1/LICENSE.txt": b"Invented."}
    served["UD_B/2/en_b-ud-test.conllu"] = FILES["eng"].read_bytes()
    for name, data in served.items():
        (tmp_path / "served" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "served" / name).write_bytes(data)
    monkeypatch.setattr(Published, "checksums", lambda _: {n: hashlib.sha256(d).hexdigest() for n, d in served.items()})
    monkeypatch.setattr("corpora_adapters.files.fetching.user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    command = ("mixing", "examples/errands.csv", "--languages", "spa,eng", "--pos")
    assert "dialogcs fetch spa --treebank" in " ".join(cli(*command).err.split())
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        mirror = ("--treebank", "--mirror", f"http://127.0.0.1:{server.server_port}")
        assert "Licence: CC BY-SA 4.0" in cli("fetch", "Spanish", *mirror).out
        assert "not for Quechua" in " ".join(cli("fetch", "que", *mirror).err.split())
        (tmp_path / "served" / "UD_B/2/en_b-ud-test.conllu").write_text("something else")
        assert "checksum is wrong" in " ".join(cli("fetch", "eng", *mirror).err.split())
        (tmp_path / "served" / "UD_B/2/en_b-ud-test.conllu").write_bytes(FILES["eng"].read_bytes())
        assert cli("fetch", "eng", *mirror).code == 0
        server.shutdown()
    assert (tmp_path / "cache" / "treebanks" / "UD_A/1/LICENSE.txt").is_file()
    assert "Spanish determiner → noun" in " ".join(cli(*command).out.split())


def test_glosses_give_gender_and_tell_haber_from_tener(tmp_path):
    lines = {
        "la ha visto": "the.DET.DEF.F.SG have.V.3S.PRES see.V.PASTPART",
        "tiene un gato": "have.V.3S.PRES a.DET.INDEF.M.SG cat.N.M.SG",
        "había ido": "have.V.13S.IMPERF go.V.PASTPART",
        "había luz": "have.V.13S.IMPERF light.N.F.SG",
        "has": "have.V.2S.PRES",
        "he@s:eng has@s:eng": "he.PRON.SUB.M.3S have.V.3S.PRES",
    }
    body = "".join(f"*ANA:\t{said} .\n%aut:\t{gloss}\n" for said, gloss in lines.items())
    (path := tmp_path / "a.cha").write_text(f"@Begin\n@Languages:\tspa, eng\n{body}@End\n", encoding="utf-8")
    tokens = read(path).tokens.query("kind == 'word'")
    assert " ".join(tokens["pos"]) == "DET AUX VERB VERB DET NOUN AUX VERB VERB NOUN AUX PRON VERB"
    assert tokens["gender"].tolist()[:6] == ["Fem", None, None, None, "Masc", "Masc"]
