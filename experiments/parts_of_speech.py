"""How good the automatic parts of speech are, how fast, and what they do to the sites of switches.

The tagger learns from monolingual treebanks alone. It is scored on words without punctuation: on Soto and Hirschberg's
crowdsourced tags for part of Miami, and on SAGT's development file. The thirty overrides are the words that gain most
on other text: the first half of the Miami file, which is then left out, and SAGT's training file.
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts, read
from dialogcs import PosTagger, Tagger, word_boundaries
from dialogcs.lid import tag_transcripts
from dialogcs.mixing import matrix_languages, mixing_by_utterance
from dialogcs.pos.treebanks import read_conllu, read_treebanks
from experiments import DATA
from experiments.markdown import show

FOLDER = DATA / "treebanks"
SPANISH_ENGLISH = {"spa": ["es_gsd", "es_coser"], "eng": ["en_ewt", "en_gum-spoken"]}
TURKISH_GERMAN = {"tur": ["tr_imst"], "deu": ["de_gsd"]}
# Miami's labels call the copula a verb and possessives determiners, where the treebanks have AUX and PRON.
COPULA = re.compile(
    r"be|am|is|are|was|were|been|being|(is|are|was|were)n't|ser|soy|eres|es|somos|son|era[sn]?|éramos|fui|fue|fueron"
    r"|sea[sn]?|sido|ser[áí]\w*|estar\w*|estoy|est[áé][sn]?|estamos|est[aá]ba\w*|estuv\w+|estado"
)
POSSESSIVES = ["my", "your", "his", "her", "its", "our", "their"]


def files(treebanks: dict[str, list[str]]) -> dict[str, list[Path]]:
    return {code: [FOLDER / f"{name}.conllu.gz" for name in names] for code, names in treebanks.items()}


def sentences(tokens: pd.DataFrame) -> list[list[str]]:
    return tokens.groupby("utterance", sort=False)["text"].agg(list).tolist()


def scored(tagging: Callable, tokens: pd.DataFrame, forgive: bool) -> pd.DataFrame:
    """The words, with whether each is ``right`` and whether it is ``beside`` a switch. The tagger sees no languages."""
    words = tokens.assign(guess=[tag for tags in tagging(sentences(tokens)) for tag in tags])
    words = words[words["pos"].notna() & (words["pos"] != "PUNCT")]
    word, gold, guess = words["text"].str.lower(), words["pos"], words["guess"]
    right = gold == guess
    if forgive:
        right |= word.str.fullmatch(COPULA) & gold.isin(["VERB", "AUX"]) & guess.isin(["VERB", "AUX"])
        right |= word.isin(POSSESSIVES) & gold.isin(["DET", "PRON"]) & guess.isin(["DET", "PRON"])
    beside = False
    for step in (-1, 1):
        neighbour = words.groupby("utterance")["language"].shift(step)
        beside |= neighbour.notna() & words["language"].notna() & (neighbour != words["language"])
    languages = words["language"].dropna()
    changes = languages != languages.shift()
    any_switch = (changes | changes.shift(-1, fill_value=False)).reindex(words.index, fill_value=False)
    return words.assign(word=word, right=right, beside=beside, any_switch=any_switch)


def best_overrides(words: pd.DataFrame) -> dict[str, str]:
    right = words.groupby("word")["right"].sum()
    gains = Counter(
        {(word, pos): uses - right[word] for (word, pos), uses in words.groupby(["word", "pos"]).size().items()}
    )
    return dict(reversed([key for key, _ in gains.most_common(30)]))


def accuracy(name: str, tagger: PosTagger, development: pd.DataFrame, test: pd.DataFrame, whole: pd.DataFrame) -> dict:
    forgive = name == "Miami"
    words = scored(tagger.tag, whole, forgive)
    overridden = replace(tagger, overrides=best_overrides(scored(tagger.tag, development, forgive)))
    return {
        "corpus": name,
        "words": len(words),
        "right": words["right"].mean(),
        "beside any switch": words.loc[words["any_switch"], "right"].mean(),
        "beside one inside an utterance": words.loc[words["beside"], "right"].mean(),
        "unforgiven": (words["pos"] == words["guess"]).mean(),
        "thirty overrides": scored(overridden.tag, test, forgive)["right"].mean(),
    }


def speed(tagger: PosTagger, talk: Transcripts, test: pd.DataFrame) -> None:
    """Words tagged in a second of processor time, beside python-crfsuite trained on the same words."""
    from experiments.plain_crf import PlainCrf

    words = read_treebanks(files(SPANISH_ENGLISH), {}).groupby("sentence")
    peer = PlainCrf(words["text"].agg(list).tolist(), words["pos"].agg(list).tolist())
    text, rows = sentences(talk.tokens), []
    for name, tag in {"dialogcs": tagger.tag, "python-crfsuite": peer.label}.items():
        seconds = []
        for _ in range(3):
            start = time.process_time()
            tag(text)
            seconds.append(time.process_time() - start)
        right = scored(tag, test[test["pos"] != "PUNCT"], forgive=True)["right"].mean()
        rows.append({"tagger": name, "words a second": round(len(talk.tokens) / min(seconds)), "right": right})
    show("Speed on all of Miami", rows)


def from_plain_text(tagger: PosTagger, glossed: Transcripts) -> None:
    """Miami with its glosses, against its bare words with automatic languages and parts of speech."""
    bare = glossed.tokens[["conversation", "utterance", "text"]].assign(language=None, tag=None, pos=None)
    bare["kind"] = np.where(glossed.tokens["kind"] == "other", "other", "untagged")
    automatic = tagger.tag_transcripts(tag_transcripts(replace(glossed, tokens=bare), Tagger.for_languages("spa,eng")))
    rows = []
    for name, talk in {"glosses": glossed, "automatic": automatic}.items():
        sites = word_boundaries(talk).query("pos_before == 'DET' and pos == 'NOUN'").dropna(subset="language")
        for language, switch in sites.groupby("language_before")["switch"]:
            rows.append(
                {
                    "from": name,
                    "determiner": language,
                    "switched": switch.sum(),
                    "of": len(switch),
                    "rate": switch.mean(),
                }
            )
    show("A determiner and its noun", rows)

    own, guessed = (matrix_languages(talk).set_index("utterance") for talk in (glossed, automatic))
    both = own.dropna(subset="by_verbs").index.intersection(guessed.index)
    agreement = {name: (own[name][both] == guessed[name][both]).mean() for name in own.filter(regex="^by_")}
    own, guessed = map(mixing_by_utterance, (glossed, automatic))
    by_verb = own["mixed"] & guessed["mixed"] & (own["matrix_by"] == "finite_verb")
    agreement["by the finite verb"] = (own["matrix_language"] == guessed["matrix_language"])[by_verb].mean()
    show(f"The same matrix language, in {len(both):,} utterances that both call mixed", [agreement])


def main() -> None:
    miami = read_conllu(FOLDER / "miami-upos-herring.conllu.gz").tokens
    sagt = [read(DATA / "tagged" / "sagt-tur-deu" / f"qtd_sagt-ud-{part}.conllu").tokens for part in ("train", "dev")]
    first = miami["utterance"].isin(miami["utterance"][: len(miami) // 2])
    sets = {"SAGT": (TURKISH_GERMAN, *sagt, sagt[1]), "Miami": (SPANISH_ENGLISH, miami[first], miami[~first], miami)}
    rows = []
    for name, (treebanks, *texts) in sets.items():
        start = time.process_time()
        tagger = PosTagger.train(files(treebanks), cache="--cache" in sys.argv)
        seconds = time.process_time() - start
        rows.append(accuracy(name, tagger, *texts) | {"seconds to train": seconds})
    show("Accuracy", rows)
    glossed = read(DATA / "bangor" / "miami-glossed")
    from_plain_text(tagger, glossed)
    if "--speed" in sys.argv:
        speed(tagger, glossed, miami)


if __name__ == "__main__":
    main()
