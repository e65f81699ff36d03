"""The labelled sets on which the tagger that needs no training data is developed and judged.

Each has a development part and a held-out part: the train and test files, or the first and second half of a set that
has one file, or every other file of a Bangor corpus.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts, read
from corpora_adapters.interface import tokenise_all
from dialogcs.lid.tagging import batch_of, token_labels
from dialogcs.lid.untrained.lexicon import lexicon
from experiments import DATA, OUTPUT
from experiments.fire2015 import fire2015

TAGGED = DATA / "tagged"
Lists = list[list[str]]


class Labelled(NamedTuple):
    """Sentences, each word's language or kind, and the options of the tagger for them."""

    languages: list[str]
    sentences: Lists
    gold: Lists
    options: dict[str, Any]


def as_lists(corpus: Transcripts) -> tuple[Lists, Lists]:
    batch = batch_of(corpus)
    return batch.split(corpus.tokens["text"].to_numpy()), batch.split(token_labels(corpus.tokens).to_numpy())


def half(lists: tuple[Lists, Lists], second: bool) -> tuple[Lists, Lists]:
    middle = len(lists[0]) // 2
    part = slice(middle, None) if second else slice(middle)
    return lists[0][part], lists[1][part]


def unilex(language: str, file: str | None) -> dict[str, Any]:
    return {"word_lists": {language: DATA / "wordlists" / f"{file}.txt"}} if file else {}


def halves(folder: str, languages: list[str], word_list: str | None = None) -> Callable[[bool], Labelled]:
    options = unilex(languages[0], word_list)
    return lambda held_out: Labelled(languages, *half(as_lists(read(TAGGED / folder)), held_out), options)


def bangor(folder: str, languages: list[str], word_list: str | None = None) -> Callable[[bool], Labelled]:
    def part(held_out: bool) -> Labelled:
        files = sorted((DATA / "bangor" / folder).iterdir())[held_out::2]
        return Labelled(languages, *as_lists(read(files)), unilex(languages[0], word_list))

    return part


def files(development: str | None, test: str, languages: list[str], **options: Any) -> Callable[[bool], Labelled]:
    def part(held_out: bool) -> Labelled:
        path = test if held_out else development
        return Labelled(languages, *(as_lists(read(TAGGED / path, **options)) if path else ([], [])), {})

    return part


def fire(tag: str, language: str, word_list: str | None = None) -> Callable[[bool], Labelled]:
    """The utterances of FIRE 2015 that have a word of this language."""

    def part(held_out: bool) -> Labelled:
        rows = [row for row in zip(*fire2015("Testing" if held_out else "Training"), strict=True) if tag in row[1]]
        gold = [[{tag: language, "en": "eng", "MIX": "mixed"}.get(label, "other") for label in row[1]] for row in rows]
        return Labelled([language, "eng"], [row[0] for row in rows], gold, unilex(language, word_list))

    return part


def guarani(held_out: bool) -> Labelled:
    """Its Spanish is marked as a switch or as an unadapted loan. Both count as Spanish."""
    text = (TAGGED / "gua-spa" / ("dev.txt" if held_out else "train.txt")).read_text(encoding="utf-8")
    rows = [[line.split("\t") for line in block.splitlines()[1:]] for block in text.strip().split("\n\n")]
    meanings = {"gn": "grn", "es": "spa", "mix": "mixed", "ne": "name"}
    gold = [[meanings.get(tag.split("-")[0], "other") for *_, tag in row] for row in rows]
    return Labelled(["grn", "spa"], [[word for _, word, _ in row] for row in rows], gold, unilex("grn", "gn"))


def kichwa(held_out: bool) -> Labelled:
    """The sample is the text of the sentences without Spanish in an earlier part: the first half, or in development
    the first quarter."""
    whole = as_lists(read(TAGGED / "killkan", tags={"KC": "que"}))
    whole = whole if held_out else half(whole, False)
    lines = [
        " ".join(words) for words, tags in zip(*half(whole, False), strict=True) if not {"spa", "mixed"} & set(tags)
    ]
    sample = Path(OUTPUT, f"kichwa_sample_{'held_out' if held_out else 'development'}.txt")
    OUTPUT.mkdir(exist_ok=True)
    sample.write_text("\n".join(lines), encoding="utf-8")
    return Labelled(["que", "spa"], *half(whole, True), {"samples": {"que": sample}})


def monolingual(language: str, held_out: bool) -> Lists:
    """Every other sentence of a text in one language."""
    lines = (DATA / "monolingual" / f"{language}.txt").read_text(encoding="utf-8").splitlines()[held_out::2]
    tokens = tokenise_all(lines)
    return pd.Series(tokens["text"]).groupby(tokens["row"]).agg(list).tolist()


def sparse(name: str, host: str) -> Callable[[bool], Labelled]:
    """A set's sentences in the ``host`` language alone, and for every 200 of their words one with an insertion."""

    def part(held_out: bool) -> Labelled:
        languages, sentences, gold, options = SETS[name](held_out)
        guests = [sum(tag in languages and tag != host for tag in row) for row in gold]
        pure = [at for at, row in enumerate(gold) if host in row and not guests[at]]
        inserted = [at for at, row in enumerate(gold) if guests[at] == 1 and row.count(host) > 2]
        wanted = sum(len(gold[at]) for at in pure) // 200
        kept = sorted([*pure, *np.random.default_rng(0).permutation(inserted)[:wanted]])
        return Labelled(languages, [sentences[at] for at in kept], [gold[at] for at in kept], options)

    return part


def spliced(held_out: bool) -> Labelled:
    """Real Ukrainian. Every sixth sentence takes a common Russian word, three times as frequent in Russian."""
    rng, russian = np.random.default_rng(0), lexicon("rus")
    words = [word for word in russian.words[:5000] if word.isalpha() and not word.isascii()]
    frequency = russian.frequency(words)
    odds = frequency**0.7 * (frequency > 3 * lexicon("ukr").frequency(words))
    sentences = monolingual("ukr", held_out)
    gold = [["ukr" if word[0].isalpha() else "other" for word in sentence] for sentence in sentences]
    for sentence, tags in zip(sentences[::6], gold[::6], strict=True):
        if len(sentence) > 4:
            at = rng.integers(1, len(sentence) - 2)
            sentence.insert(at, words[rng.choice(len(words), p=odds / odds.sum())])
            tags.insert(at, "rus")
    return Labelled(["ukr", "rus"], sentences, gold, {})


# For each monolingual text, a close language and a far one.
NEIGHBOURS = {
    "dan": ["nor", "eng"],
    "deu": ["nld", "eng"],
    "eng": ["nld", "hin"],
    "ind": ["msa", "eng"],
    "spa": ["por", "eng"],
    "ukr": ["rus", "bul"],
}
SPANISH, HINDI = ["spa", "eng"], ["hin", "eng"]
SETS = {
    "lince": files(
        "lince-spa-eng/train.conll", "lince-spa-eng/dev.conll", SPANISH, tags={"lang1": "eng", "lang2": "spa"}
    ),
    "miami": bangor("miami-tsv", SPANISH),
    "miami-sparse": sparse("miami", "spa"),
    "spliced": spliced,
    "s7": files(None, "s7", SPANISH),
    "sagt": files("sagt-tur-deu/qtd_sagt-ud-train.conllu", "sagt-tur-deu/qtd_sagt-ud-dev.conllu", ["tur", "deu"]),
    "denglisch": halves("denglisch", ["deu", "eng"]),
    "indonesian": halves("indonesian", ["ind", "eng"]),
    "siarad": bangor("siarad", ["cym", "eng"], "cy"),
    "irish": halves("twittirish", ["gle", "eng"], "ga"),
    "guarani": guarani,
    "kichwa": kichwa,
    "arabizi": halves("arabizi", ["ara", "eng"]),
    "icon": halves("icon-hin-eng", HINDI),
    "hinglid": halves("hinglid", HINDI),
    "fire-hin": fire("hi", "hin"),
    "fire-tam": fire("ta", "tam"),
    "fire-ben": fire("bn", "ben"),
    "fire-kan": fire("kn", "kan", "kn"),
    "fire-mal": fire("ml", "mal", "ml"),
    "fire-tel": fire("te", "tel", "te"),
}
