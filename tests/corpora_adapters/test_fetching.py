import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from corpora_adapters.files.fetching import CORPORA, Published
from corpora_adapters.files.fetching.unilex import UNILEX, list_files

FILES = {"a.cha": b"@Begin\n*A:\tone .\n@End\n", "b.cha": b"@Begin\n*B:\ttwo .\n@End\n"}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A server on loopback whose two invented files stand for the corpus."""
    served = tmp_path / "served"
    served.mkdir()
    for name, data in FILES.items():
        (served / name).write_bytes(data)
    monkeypatch.setattr(Published, "checksums", lambda _: {n: hashlib.sha256(d).hexdigest() for n, d in FILES.items()})
    monkeypatch.setattr("corpora_adapters.files.fetching.user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield ("--mirror", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def test_fetch_fills_the_cache_and_mends_it(cli, mirror, tmp_path):
    run = cli("fetch", "miami", *mirror)
    assert run.code == 0
    assert "Licence: GPL" in run.out
    assert "Deuchar" in run.out
    cache = tmp_path / "cache" / "miami"
    (cache / "b.cha").write_bytes(b"damaged")
    (tmp_path / "served" / "a.cha").unlink()
    assert cli("fetch", "miami", *mirror).code == 0
    assert {path.name: path.read_bytes() for path in cache.iterdir()} == FILES


def test_a_wrong_or_missing_file_is_not_kept(cli, mirror, tmp_path):
    (tmp_path / "served" / "b.cha").write_bytes(b"something else")
    assert "checksum is wrong" in cli("fetch", "siarad", *mirror).err
    (tmp_path / "served" / "b.cha").unlink()
    assert "404" in cli("fetch", "siarad", *mirror).err
    assert [path.name for path in (tmp_path / "cache" / "siarad").iterdir()] == ["a.cha"]


def test_a_users_edit_is_not_overwritten(cli, mirror, tmp_path):
    (tmp_path / "a.cha").write_text("my corrections")
    assert "differs from the published file" in cli("fetch", "miami", "--to", tmp_path, *mirror).err
    assert (tmp_path / "a.cha").read_text() == "my corrections"


WELSH = "yn y i o ar a wedi ei yr bod ac am dw ddim gwybod mynd siopa heddiw"


@pytest.fixture
def unilex(mirror, tmp_path, monkeypatch):
    """The same server with an invented list for Welsh, which also stands for two dialects of Romansh."""
    counts = "".join(f"{word}\t{9000 // rank}\n" for rank, word in enumerate(WELSH.split(), 1))
    data, names = f"Form\tFrequency\n\n# Corpus-Size: 99\n\n{counts}".encode(), ["cy", "rm-puter", "rm-sursilv"]
    for name in names:
        (tmp_path / "served" / f"{name}.txt").write_bytes(data)
    monkeypatch.setattr(Published, "checksums", lambda _: {f"{n}.txt": hashlib.sha256(data).hexdigest() for n in names})
    (tmp_path / "talk.csv").write_text("speaker,text\nA,dw i ddim yn mynd shopping heddiw\n")
    return mirror


def test_a_fetched_list_is_used_and_none_is_fetched_unasked(cli, unilex, tmp_path):
    tag = ("tag", tmp_path / "talk.csv", "--languages", "cym,eng")
    assert "`dialogcs fetch cym`. Or give a list of your own, --word-list cym=FILE" in cli(*tag).err
    assert not (tmp_path / "cache").exists()
    assert "Unicode" in cli("fetch", "Welsh", *unilex).out
    assert [path.name for path in (tmp_path / "cache" / "unilex").iterdir()] == ["cy.txt"]
    assert "mynd/cym shopping/eng heddiw/cym" in cli(*tag).out


def test_a_language_with_several_lists_or_none(cli, unilex, tmp_path):
    assert "Fetch one of rm-puter, rm-sursilv" in cli("fetch", "roh", *unilex).err
    assert "no word list for Breton" in cli("fetch", "Breton", *unilex).err
    assert [cli("fetch", name, *unilex).code for name in ("rm-puter", "rm-sursilv")] == [0, 0]
    assert "several lists" in cli("tag", tmp_path / "talk.csv", "--languages", "roh,eng").err


def test_the_lists_checksums_are_those_of_the_real_files(data):
    assert (list_files("swh"), list_files("grn"), list_files("yue")) == (("sw.txt",), ("gn.txt",), ())
    for path in (data / "wordlists").glob("*.txt"):
        assert UNILEX.checksums()[path.name] == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_list_is_checked_by_its_id_in_git(cli, mirror, tmp_path, monkeypatch):
    monkeypatch.setattr(Published, "checksums", lambda _: {"mr.txt": "ce013625030ba8dba906f756967f9e9ca394464a"})
    (tmp_path / "served" / "mr.txt").write_bytes(b"hullo\n")
    assert "checksum is wrong" in cli("fetch", "Marathi", *mirror).err
    (tmp_path / "served" / "mr.txt").write_bytes(b"hello\n")
    assert "Marathi, checksum verified" in cli("fetch", "Marathi", *mirror).out


def test_the_largest_lists_are_known_too():
    assert [list_files(code) for code in ("mar", "lit", "slk")] == [("mr.txt",), ("lt.txt",), ("sk.txt",)]


def test_an_unknown_corpus(cli, mirror):
    assert "miami, siarad" in cli("fetch", "patagonia", *mirror).err


@pytest.mark.parametrize("name", CORPORA)
def test_the_checksums_are_those_of_the_real_files(data, name):
    files = (data / "bangor" / name).iterdir()
    assert CORPORA[name].checksums() == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
