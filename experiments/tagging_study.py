"""Strip Miami's tags, tag it again, and rerun the study: ``python -m experiments.tagging_study``

"Languages stripped" keeps the transcribers' marks for names, ambiguous and mixed words. "Plain text" keeps nothing
but the words and punctuation of each utterance, so that the tokeniser and the name finder are tested too.
"""

from dataclasses import replace

import pandas as pd

from corpora_adapters import Transcripts, read
from dialogcs.lid import Tagger, tag_transcripts
from dialogcs.study import run_study
from experiments import DATA


def languages_stripped(corpus: Transcripts) -> Transcripts:
    tokens = corpus.tokens
    return replace(corpus, tokens=tokens.assign(language=None, kind=tokens["kind"].replace("word", "untagged")))


def plain_text(corpus: Transcripts) -> Transcripts:
    tokens = corpus.tokens
    spoken = tokens[(tokens["kind"] != "other") | tokens["text"].isin([".", "?", "!", ","])]
    text = spoken.groupby("utterance", sort=False)["text"].agg(" ".join)
    utterances = corpus.utterances[["conversation", "utterance", "speaker"]]
    plain = read(utterances.assign(text=text.reindex(utterances["utterance"]).fillna("").to_numpy()))
    withheld = corpus.utterances.set_index("utterance")["withheld"].reindex(plain.utterances["utterance"])
    return replace(plain, utterances=plain.utterances.assign(withheld=withheld.to_numpy()))


def matched(corpus: Transcripts) -> pd.Series:
    table = run_study(corpus).accommodation
    return table[table["baseline"] == "matched"].set_index(["language", "tau", "measure", "n"])["estimate"]


def main() -> None:
    miami, tagger = read(DATA / "bangor" / "miami"), Tagger.for_languages(["spa", "eng"])
    gold = matched(miami)
    print("| Tags | Language | τ | Acm, n=1 | Moved by | Largest move, n=1..8 and MRR |\n|---|---|---|---|---|---|")
    versions = {"Languages stripped": languages_stripped(miami), "Plain text": plain_text(miami)}
    results = {"Transcribers'": gold} | {name: matched(tag_transcripts(v, tagger)) for name, v in versions.items()}
    for name, estimates in results.items():
        for (language, tau), rows in estimates.groupby(["language", "tau"]):
            moved, first = rows - gold.loc[rows.index], (language, tau, "acm", 1)
            print(
                f"| {name} | {language} | {tau:g} | {rows[first]:.4f} | {moved[first]:+.4f} | {moved.abs().max():.5f} |"
            )


if __name__ == "__main__":
    main()
