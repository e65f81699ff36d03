"""How accurate is the tagger that needs no training data? ``python -m experiments.tagging [--development] [SET ...]``

Its constants were chosen on the development parts of ``tagging_sets``. The figures to report are those of the rest.
Macro F1 is over the words of the two languages, and a word that gets no language is an error. A false switch is a word
with the other language in a sentence that has only one. A lone insertion is a word of its sentence's rarer language
with no other beside it.
"""

import re
import sys
import warnings
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from dialogcs import AnalysisError, DialogcsWarning
from dialogcs.lid import Batch, Tagger, evaluate
from dialogcs.lid.untrained.romanisation import Romanisation, table_for
from experiments import DATA, OUTPUT
from experiments.markdown import show
from experiments.tagging_sets import NEIGHBOURS, SETS, monolingual

# Words of both Hindi and English. Two sets label many of them by spelling, whatever the context.
ENGLISH_TOO = ["he", "are", "do", "us", "say", "day", "may", "to", "is", "me", "the", "or"]
CONFIDENCE = {"Spanish-English, Turkish-German": ["lince", "miami", "s7", "sagt"]}
CONFIDENCE["Lists and samples"] = ["siarad", "irish", "guarani", "kichwa"]


def tagged(name: str, held_out: bool) -> pd.DataFrame:
    """A row for each token, with its gold label and the tagger's, with and without guessing names."""
    languages, sentences, gold, options = SETS[name](held_out)
    tagger, batch = Tagger.for_languages(languages, **options), Batch.of(sentences)
    label, confidence = tagger.predict(batch)
    table = pd.DataFrame({"word": chain(*sentences), "gold": chain(*gold), "sentence": batch.sentence})
    return table.assign(
        label=np.array(tagger.labels)[label],
        confidence=confidence,
        no_names=list(chain(*Tagger.for_languages(languages, **options, guess_names=False).label(batch))),
        scored=table["gold"].isin(languages),
        given=label < len(languages),
    )


def macro_f1(words: pd.DataFrame, column: str = "label") -> float:
    return evaluate(words["gold"], words[column]).macro_f1


def switches(words: pd.DataFrame) -> dict[str, object]:
    """False switches for 1,000 words of monolingual sentences, and the recall of lone insertions."""
    gold, right = words.groupby("sentence")["gold"], words["label"] == words["gold"]
    rarer = 2 * words.groupby(["sentence", "gold"])["gold"].transform("size") < gold.transform("size")
    lone = rarer & (gold.shift() != words["gold"]) & (gold.shift(-1) != words["gold"])
    false = (words["given"] & ~right)[gold.transform("nunique") == 1]
    return {
        "False switches": f"{1000 * false.mean():.1f}",
        "Lone insertions": f"{right[lone].mean():.1%} of {lone.sum():,}",
    }


def one_language(held_out: bool) -> Iterator[dict[str, object]]:
    """Each monolingual text, tagged as if it might have a close or a far language too."""
    for language, others in NEIGHBOURS.items():
        sentences = monolingual(language, held_out)
        for other in others:
            tags = Tagger.for_languages([language, other]).tag(sentences)
            false, words = (
                sum(row.count(code) for row in tags for code in codes) for codes in ([other], [language, other])
            )
            share = np.mean([other in row for row in tags])
            yield {
                "Text": language,
                "With": other,
                "Sentences": f"{share:.1%}",
                "False switches": f"{1000 * false / words:.1f}",
            }


def accuracy(tables: dict[str, pd.DataFrame]) -> Iterator[dict[str, object]]:
    for name, table in tables.items():
        words = table[table["scored"]]
        both = words.groupby("sentence")["gold"].transform("nunique") > 1
        gold, found = table["gold"] == "mixed", table["label"] == "mixed"
        yield {
            "Set": name,
            "Words": f"{len(words):,}",
            "Macro F1": macro_f1(words),
            **switches(words),
            "Mixed utterances": macro_f1(words[both]),
            "No names guessed": macro_f1(words, "no_names"),
            "Mixed words: right, called, labelled": f"{(gold & found).sum()}, {found.sum()}, {gold.sum()}",
            "F1 of mixed": 2 * (gold & found).sum() / (gold.sum() + found.sum()) if gold.any() else None,
        }


def noisy_labels(name: str, table: pd.DataFrame) -> dict[str, object]:
    """Of the shared words between two neighbours of one gold language, how many have the other's label."""
    words, gold = table["word"].str.lower(), table["gold"].where(table["scored"])
    enclosed = words.isin([*ENGLISH_TOO, "h", "kr", "pr"]) & (gold.shift() == gold.shift(-1)) & gold.notna()
    clear = table["scored"] & ~words.isin(ENGLISH_TOO) & (words.str.len() > 2)
    against = f"{(enclosed & (gold != gold.shift())).sum():,} of {enclosed.sum():,}"
    return {"Set": name, "Labelled against both neighbours": against, "Without short words": macro_f1(table[clear])}


def calibration(table: pd.DataFrame) -> Iterator[dict[str, object]]:
    table = table[table["scored"] & table["given"]]
    for band, rows in table.groupby(pd.cut(table["confidence"], [0, 0.7, 0.9, 0.99, 1]), observed=True):
        right = (rows["label"] == rows["gold"]).mean()
        yield {"Confidence": band, "Words": f"{len(rows):,}", "Mean": rows["confidence"].mean(), "Right": right}


def lists_that_do_not_fit(held_out: bool) -> Iterator[dict[str, object]]:
    """What becomes of Kichwa with its sample in the older spelling, or cut short, or with another language's list."""
    languages, sentences, gold, options = SETS["kichwa"](held_out)
    sample = options["samples"]["que"].read_text(encoding="utf-8").lower()
    old = re.sub("k(?=[ie])", "qu", sample).replace("k", "c").replace("w", "hu")
    choices = {"The sample": options, "Swahili's list": {"word_lists": {"que": DATA / "wordlists" / "sw.txt"}}}
    for name, text in (("Respelt", old), ("Its first 300 words", " ".join(sample.split()[:300]))):
        (path := OUTPUT / f"{name}.txt").write_text(text, encoding="utf-8")
        choices[name] = {"samples": {"que": path}}
    for name, files in choices.items():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DialogcsWarning)
            try:
                Tagger.for_languages(languages, **files).tag(sentences)
                outcome = "warning" if caught else "tagged"
            except AnalysisError:
                outcome = "refused"
        anyway = evaluate(gold, Tagger.for_languages(languages, **files, check=False).label(sentences), languages)
        yield {"Kichwa from": name, "Outcome": outcome, "Macro F1 without the check": anyway.macro_f1}


def spelling_rules() -> None:
    """Judge the Hindi table by the Dakshina lexicon: how many of the attested spellings can it produce?"""
    path = DATA / "romanisation" / "hi.translit.sampled.train.tsv"
    attested = pd.read_csv(path, sep="\t", names=["word", "spelling", "times"], keep_default_na=False)
    table, reached = table_for("hin"), 0
    groups = attested.groupby("word")
    words = np.random.default_rng(0).choice(list(groups.groups), 1000, replace=False)
    for word in words:
        rows = groups.get_group(word)
        rules = Romanisation(table, [word], np.ones(1))
        spellings = rows["spelling"].tolist()
        reached += rows["times"][rules.frequency(spellings) - rules.in_speech(spellings) > 1e-4].sum()
    total = attested["times"][attested["word"].isin(words)].sum()
    print(f"\nThe Hindi rules give odds above 1 in 10,000 to {reached / total:.1%} of {total:,} attested spellings.")


if __name__ == "__main__":
    held_out, chosen = "--development" not in sys.argv, [name for name in sys.argv[1:] if name in SETS]
    tables = {name: tagged(name, held_out) for name in chosen or SETS if held_out or name != "s7"}
    show("Accuracy", accuracy(tables))
    if not chosen:
        show("Text in one language", one_language(held_out))
        show("Noisy Hindi labels", [noisy_labels(name, tables[name]) for name in ("icon", "hinglid")])
        for title, names in CONFIDENCE.items():
            show(title, calibration(pd.concat(tables[name] for name in names if name in tables)))
        show("Lists that do not fit", lists_that_do_not_fit(held_out))
        spelling_rules()
