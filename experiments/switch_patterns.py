"""How often the patterns of ``find_switches`` are those that a language model gave to random switches.

There are three draws of 200 from every second conversation of Miami and Siarad. The rules were developed on the other
conversations, mended after each of the first two draws, and barely touched after the third. The model that labelled
them also wrote the rules. It saw what ``--draw`` prints, and not the program's answers.
The CSV file beside this one has the places and labels.
"""

import sys
from pathlib import Path

import pandas as pd

from corpora_adapters import Transcripts, read
from dialogcs.mixing import find_switches
from experiments import DATA
from experiments.markdown import show

LABELS = Path(__file__).with_suffix(".csv")
EACH = 100


def changes(talk: Transcripts) -> pd.DataFrame:
    """Each word that follows one of another language, in the order of ``find_switches``."""
    tokens = talk.tokens.assign(position=talk.tokens.groupby("utterance").cumcount())
    words = tokens[tokens["kind"] == "word"]
    before = words.shift()
    words = words.assign(inside=words["utterance"] == before["utterance"])
    return words[(words["language"] != before["language"]) & (words["conversation"] == before["conversation"])]


def draw(name: str) -> None:
    """Print the third draw: English in capitals, words of neither language in brackets."""
    talk = read(DATA / "bangor" / name)
    found = changes(talk.select(talk.conversations["conversation"][1::2]))
    seen = pd.read_csv(LABELS).query("draw < 3")["utterance"]
    for switch in found[found["inside"] & ~found["utterance"].isin(seen)].sample(EACH, random_state=19).itertuples():
        own = talk.tokens[talk.tokens["utterance"] == switch.utterance]
        shown = own["text"].mask(own["language"] == "eng", own["text"].str.upper())
        shown = shown.mask(~own["kind"].isin(["word", "other"]), "(" + shown + ")").tolist()
        print(f"{switch.utterance},{switch.position}", *shown[: switch.position], "|", *shown[switch.position :])


def patterns(folder: str) -> pd.DataFrame:
    talk = read(DATA / "bangor" / folder)
    found = find_switches(talk).query("type != 'intraword'")
    return changes(talk)[["utterance", "position"]].assign(pattern=found["pattern"].to_numpy())


def score() -> None:
    labels = pd.read_csv(LABELS)
    found = {name: labels.merge(patterns(name)) for name in ("miami", "siarad", "miami-glossed")}
    found["miami and siarad"] = both = pd.concat([found["miami"], found["siarad"]])
    rows = [
        {
            "draw": number,
            "corpus": name,
            "switches": len(own),
            "right": (own["pattern"] == own["label"]).mean(),
            "always insertion": (own["label"] == "insertion").mean(),
        }
        for number in (3, 2, 1)
        for name, table in found.items()
        for own in [table[table["draw"] == number]]
    ]
    show("Agreement with the model's labels", rows)
    third = both[both["draw"] == 3].reset_index()
    show("The third draw: labels in rows", pd.crosstab(third["label"], third["pattern"]).reset_index())


if __name__ == "__main__":
    if "--draw" in sys.argv:
        draw("miami")
        draw("siarad")
    else:
        score()
