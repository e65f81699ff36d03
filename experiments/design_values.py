"""The tables of choices, MLU and sites on public corpora, beside the values of a separate implementation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from statsmodels.formula.api import logit

from corpora_adapters import Transcripts, read
from dialogcs import Tagger, fit_switching, make_turns, measure_choice, measure_development, word_boundaries
from dialogcs.lid import tag_transcripts
from experiments import DATA
from experiments.markdown import show

# The percentage followed into English and into the other language, where the responder must switch.
FOLLOWED = {
    "miami": (46.8, 35.5),
    "siarad": (9.8, 78.7),
    "gpt-5": (94.6, 97.8),
    "gemini-3-pro": (73.1, 100),
    "deepseek-v3.1": (45.2, 98.9),
    "claude-opus-4.5": (7.5, 96.6),
    "command-r-plus": (2.2, 95.5),
}
# English and Cantonese.
MLU = {
    "Charlotte": (2.32, 2.03),
    "Darren": (2.40, 2.45),
    "Kathryn": (3.59, 4.71),
    "Llywelyn": (2.23, 2.64),
    "Timmy": (2.97, 2.93),
}


def chat_choices(name: str) -> pd.DataFrame:
    chats = tag_transcripts(read(DATA / "chat-models" / f"{name}.jsonl"), Tagger.for_languages("spa,eng"))
    return measure_choice(make_turns(chats), "model", responder="role=model").summary.query("attribute == 'model'")


def followed() -> pd.DataFrame:
    tables = [
        measure_choice(make_turns(read(DATA / "bangor" / name))).summary.assign(level=name)
        for name in ("miami", "siarad")
    ]
    rows = pd.concat([*tables, chat_choices("switching")]).query("before == 'other' and openings >= 50")
    expected = [FOLLOWED[row.level][row.prompt_language != "eng"] for row in rows.itertuples()]
    return rows[["level", "prompt_language", "openings"]].assign(followed=100 * rows["followed"], expected=expected)


def sites(glossed: Transcripts) -> Iterator[dict[str, object]]:
    nouns = word_boundaries(glossed).query("pos == 'NOUN'")
    nouns = nouns.assign(disfluency=nouns["repair"] | nouns["pause"])
    nouns = nouns.query("pos_before == 'DET' and language_before == 'spa'")
    genders = nouns.query("language == 'eng'")["gender_before"]
    yield {"figure": "Masculine before an English noun", "found": (genders.dropna() == "Masc").mean(), "expected": 0.95}
    odds = fit_switching(nouns.assign(repair=False), "frequency + disfluency").set_index("term")["odds_ratio"]
    pooled = np.exp(
        logit("switch ~ frequency + disfluency", nouns.astype({"switch": int, "disfluency": int}))
        .fit(disp=False)
        .params
    )
    for term, expected in {"frequency": 0.71, "disfluency": 4.0}.items():
        yield {"figure": f"Odds ratio of its {term}, speakers pooled", "found": pooled[term], "expected": expected}
        yield {"figure": "The same within speakers", "found": odds[term]}


if __name__ == "__main__":
    show("Followed, %", followed())
    show("Single prompts", chat_choices("single-turn")[["level", "prompt_language", "openings", "followed"]])
    dominance = measure_development(read(DATA / "children", unmarked="eng")).dominance
    show("MLU", dominance[["person", "mlu", "other_mlu"]].assign(expected=dominance["person"].map(MLU)))
    show("Sites in Miami", sites(read(DATA / "bangor" / "miami-glossed")))
