"""How mixed the corpora are, their matrix language, and whether Miami's speakers follow each other's way of mixing."""

import pandas as pd

from corpora_adapters import Transcripts, read
from dialogcs import Tagger, make_turns, measure_accommodation
from dialogcs.cli.mixing_tables import level_table
from dialogcs.lid import tag_transcripts
from dialogcs.mixing import (
    Weights,
    add_mixing,
    fit_agreement,
    matrix_agreement,
    matrix_languages,
    measure_mixing,
)
from dialogcs.mixing.comparison import corpus_levels
from dialogcs.mixing.counts import count_words
from dialogcs.mixing.switches import count_kinds
from dialogcs.mixing.words import Words
from dialogcs.stats.multiplicity import holm
from experiments import DATA
from experiments.markdown import show

TAGGED = DATA / "tagged"
PAPER_AGREEMENT = {"Miami": "57%", "Miami, 15 TSV files": "57%", "Killer Crónicas": "45%", "SAGT": ""}
PAPER_EFFECTS = {"m_index": "below 1", "burstiness": "above 1"}


def corpora() -> dict[str, Transcripts]:
    return {
        "Miami": read(DATA / "bangor" / "miami-glossed"),
        "Siarad": read(DATA / "bangor" / "siarad"),
        "LinCE": read(TAGGED / "lince-spa-eng" / "train.conll", tags={"lang1": "eng", "lang2": "spa"}),
        "SAGT": read(TAGGED / "sagt-tur-deu" / "qtd_sagt-ud-dev.conllu"),
        "HingLID": read(TAGGED / "hinglid"),
        "Killer Crónicas": read(TAGGED / "killer-cronicas" / "kc_gold.tsv"),
        "Six films": tag_transcripts(read(DATA / "screenplays" / "hindi"), Tagger.for_languages(["hin", "eng"])),
    }


def levels(texts: dict[str, Transcripts]) -> None:
    counts = {}
    for name, text in texts.items():
        counts[name] = count_words(Words(text), ())
        if (text.tokens["kind"] == "ambiguous").any():
            counts[f"{name}, published definition"] = count_words(Words(text, ambiguous=True), ())
    table = corpus_levels(counts, Weights(), resamples=2000, seed=0)
    columns = {"mixed_share": "S %", "cmi": "CMI", "c_avg": "C_avg", "p_avg": "P_avg", "delta": "δ %"}
    columns |= {"cc": "C_c", "cc_all_switches": "C_c, all δ"}
    show("Level of mixing", level_table(table, {"corpus": "Corpus", "words": "Words", "utterances": "U"}, columns))
    show("Languages and spans", table[["corpus", "m_index", "i_index", "burstiness", "memory", "intervals"]])


def matrix(texts: dict[str, Transcripts]) -> None:
    texts = texts | {"Miami, 15 TSV files": read(DATA / "bangor" / "miami-tsv")}
    sentences = {name: matrix_languages(texts[name]) for name in PAPER_AGREEMENT}
    table = pd.concat([matrix_agreement(own.assign(corpus=name)) for name, own in sentences.items()])
    table = table[["corpus", "with_pos", "agreement", "all_tied", "without_verb"]]
    show("Agreement of the three methods", table.assign(paper=PAPER_AGREEMENT.values()))

    both = {name: sentences[name] for name in ("Miami", "Killer Crónicas")}
    with_verb = {name: own[own["verbs"].fillna(0) > 0] for name, own in both.items()}
    for title, chosen in (("all mixed sentences", both), ("only those with a verb", with_verb)):
        model = fit_agreement(chosen)
        effects = model.effects[["odds_ratio", "ci_low", "ci_high", "p"]].reset_index()
        effects["paper"] = effects["term"].map(PAPER_EFFECTS).fillna("")
        show(f"The model, {title} ({model.sentences:,})", effects)
        show("Its scores (the paper's F1 is 0.693)", model.scores.reset_index())
    pooled = pd.concat(both.values())[["agree", "m_index", "i_index", "burstiness"]].dropna().astype(float)
    show("Correlations", pooled.corr().reset_index(names=""))


def bangor(texts: dict[str, Transcripts]) -> None:
    rows = []
    for name in ("Miami", "Siarad"):
        result = measure_mixing(texts[name], resamples=0)
        tables, spread = result.tables(), result.quoted()["lone_words"]["spread"].value_counts()
        speakers = tables["mixing_speakers"].query("language_words >= 500")
        row = {"corpus": name, **count_kinds(tables["switch_types"]), **tables["matrix_verbs"].iloc[0].drop("corpus")}
        rows.append(row | {**spread, "CMI with age": speakers["cmi"].corr(speakers["age"].astype(float))})
    show("Switches, finite verbs and lone words", pd.DataFrame(rows))


def following(miami: Transcripts) -> None:
    turns = add_mixing(make_turns(miami), miami)
    among_mixed = turns.assign(eligible=turns["mixed"])
    rows = []
    for feature in ("mixed", "has_insertion", "has_alternation", "has_tag"):
        table, others = (turns, "all") if feature == "mixed" else (among_mixed, "mixed")
        summary = measure_accommodation(table, feature, 1, baselines=["matched"]).summary
        rows.append(summary[summary["measure"] == "acm"].assign(feature=feature, prompts=others))
    table = pd.concat(rows)[["feature", "prompts", "observed", "estimate", "ci_low", "ci_high", "p"]]
    show("Miami: the next turn, matched baseline", table.assign(p_holm=holm(table["p"].to_numpy())))


if __name__ == "__main__":
    everything = corpora()
    levels(everything)
    matrix(everything)
    bangor(everything)
    following(everything["Miami"])
