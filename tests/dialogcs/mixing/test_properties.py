import math
import pickle
import statistics
from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogcs import mixing_metrics
from dialogcs.mixing import MixingCounts, MixingResult, MixingSummary, find_switches
from dialogcs.mixing.counts import count_words
from dialogcs.mixing.units import UNITS
from dialogcs.mixing.words import Words

pytestmark = pytest.mark.filterwarnings("ignore::dialogcs.errors.DialogcsWarning")

UTTERANCE = st.tuples(st.sampled_from("ABC"), st.lists(st.sampled_from("eeeesssh+&N."), max_size=9))
CORPUS = st.lists(st.lists(UTTERANCE, min_size=1, max_size=7), min_size=1, max_size=3)
NAN = math.nan


def written(corpus, change=list):
    return [" | ".join(f"{who}: {' '.join(change(tags))}" for who, tags in own) for own in corpus]


def entropy(items):
    return -sum(n / len(items) * math.log2(n / len(items)) for n in Counter(items).values()) if items else NAN


def by_the_book(texts, main):
    """The indices of some texts, each a list of utterances, each a list of tags."""
    cmi, c_u, deltas, words, spans, pairs, gaps, n_all = [], [], [], [], [], [], 0, 0
    for text in texts:
        matrix, own = None, []
        for tags in text:
            spoken = [tag for tag in tags if tag in "esh"]
            n = sum(tag in "esh+&" for tag in tags)
            ranked = [*Counter(spoken).most_common(), (None, 0), (None, 0)]
            new = ranked[0][0] if ranked[0][1] > ranked[1][1] else matrix
            deltas.append(matrix is not None and new != matrix)
            cmi.append(100 * (n - ranked[0][1]) / n if n else 0)
            c_u.append(50 * (n - ranked[0][1] + sum(a != b for a, b in pairwise(spoken))) / n if n else 0)
            matrix, own, n_all = new, own + spoken, n_all + n
        lengths = [len(list(span)) for _, span in groupby(own)]
        words, spans, pairs = words + own, spans + lengths, pairs + list(pairwise(lengths))
        gaps += max(len(own) - 1, 0)
    mixed = [c > 0 for c in c_u]
    c_avg = statistics.mean(c + 50 * (delta and c > 0) for c, delta in zip(c_u, deltas, strict=True))
    kept = [word for word in words if word in main]
    squares = sum((n / len(kept)) ** 2 for n in Counter(kept).values())
    sd, mean = (statistics.stdev(spans), statistics.mean(spans)) if len(spans) > 1 else (NAN, NAN)
    try:
        memory = statistics.correlation([x for x, _ in pairs], [y for _, y in pairs])
    except statistics.StatisticsError:
        memory = NAN
    return {
        "cmi": statistics.mean(cmi),
        "cmi_mixed": sum(cmi) / sum(mixed) if any(mixed) else NAN,
        "cmi_pooled": 100 * (1 - max(Counter(words).values(), default=0) / n_all) if n_all else 0,
        "c_avg": c_avg,
        "cc": c_avg + 100 * 5 / 6 * sum(mixed) / len(mixed),
        "cc_all_switches": (sum(c_u) + 50 * sum(deltas) + 100 * 5 / 6 * sum(mixed)) / len(mixed),
        "m_index": (1 - squares) / ((max(len(main), 2) - 1) * squares) if kept else NAN,
        "i_index": len(pairs) / gaps if gaps else NAN,
        "burstiness": (sd - mean) / (sd + mean),
        "memory": memory,
        "language_entropy": entropy(words),
        "span_entropy": entropy(spans),
    }


@given(CORPUS)
def test_agrees_with_a_plain_loop(build, corpus):
    totals = Counter(tag for own in corpus for _, tags in own for tag in tags if tag in "esh")
    main = {tag for tag, n in totals.items() if n >= totals.total() / 100}
    texts = [[tags for _, tags in own] for own in corpus]
    speakers = dict.fromkeys(who for own in corpus for who, _ in own)
    units = {
        "corpus": [texts],
        "conversation": [[text] for text in texts],
        "utterance": [[[tags]] for text in texts for tags in text],
        "speaker": [[[tags for who, tags in own if who == one] for own in corpus] for one in speakers],
        "turn": [
            [[tags for _, tags in turn]]
            for own in ([(who, tags) for who, tags in own if set(tags) - {"."}] for own in corpus)
            if len({who for who, _ in own}) > 1
            for _, turn in groupby(own, key=lambda utterance: utterance[0])
        ],
    }
    transcripts = build(*written(corpus))
    for by, each in units.items():
        expected = pd.DataFrame([by_the_book(unit, main) for unit in each])
        found = mixing_metrics(transcripts, by, ambiguous=True)[expected.columns]
        np.testing.assert_allclose(found.to_numpy(float), expected.to_numpy(float), atol=1e-9, err_msg=by)


@given(CORPUS, st.sampled_from(["utterance", "dyad", "corpus"]))
def test_bounds(build, corpus, by):
    table = mixing_metrics(build(*written(corpus)), by)
    limits = {"cmi": (0, 100), "c_u": (0, 100), "m_index": (0, 1), "i_index": (0, 1), "delta": (0, 1)}
    limits |= {"burstiness": (-1, 1), "memory": (-1, 1), "language_entropy": (0, math.log2(3) + 1e-12)}
    for index, (low, high) in limits.items():
        assert table[index].dropna().between(low, high).all(), index
    assert (table["cc"] <= table["cc_all_switches"] + 1e-9).all()


@given(CORPUS, st.permutations("esh"), st.sampled_from(["utterance", "speaker", "corpus"]))
def test_renaming_languages_and_adding_punctuation_change_nothing(build, corpus, names, by):
    renamed = dict(zip("esh", names, strict=True))

    def changed(tags):
        return [item for tag in tags for item in (renamed.get(tag, tag), ",")]

    before, after = (
        mixing_metrics(build(*written(corpus, change)), by).filter(regex="^(?!share_|matrix_language)")
        for change in (list, changed)
    )
    pd.testing.assert_frame_equal(before, after)


@given(CORPUS)
def test_every_switch_of_the_i_index_and_every_mixed_word_has_a_row(build, corpus):
    transcripts = build(*written(corpus))
    types = find_switches(transcripts)["type"]
    assert (types != "intraword").sum() == mixing_metrics(transcripts)["switches"].item()
    assert (types == "intraword").sum() == (transcripts.tokens["kind"] == "mixed").sum()


@settings(max_examples=15)
@given(CORPUS)
def test_parts_add_up_to_the_whole(build, corpus):
    whole = build(*written(corpus))
    whole.tokens["pos"] = np.resize(["VERB", "DET", "NOUN", "PRON", None], len(whole.tokens))
    whole.tokens["finite"] = whole.tokens["pos"] == "VERB"
    parts = [whole.select([name]) for name in whole.conversations["conversation"]]
    merged = MixingCounts.merge(pickle.loads(pickle.dumps(count_words(Words(part), UNITS))) for part in parts)
    for by in UNITS:
        pd.testing.assert_frame_equal(merged.metrics(by), mixing_metrics(whole, by))
    one, many = (MixingSummary.merge([MixingSummary.of(t, quote=True) for t in each]) for each in ([whole], parts))
    pd.testing.assert_frame_equal(one.model_sentences(), many.model_sentences())
    found, expected = (result.tables() | result.quoted() for result in map(MixingResult.of, (many, one)))
    for name, table in expected.items():
        pd.testing.assert_frame_equal(table, found[name], obj=name, check_dtype=len(table) > 0)


@given(CORPUS, st.sampled_from(["utterance", "speaker", "corpus"]))
def test_ambiguous_words_change_no_index(build, corpus, by):
    def without(tags):
        return [tag for tag in tags if tag != "&"]

    with_them, without_them = (mixing_metrics(build(*written(corpus, change)), by) for change in (list, without))
    pd.testing.assert_frame_equal(with_them.drop(columns="words"), without_them.drop(columns="words"))


WORD = st.sampled_from(["the/e", "is/e", "and/e", "yeah/e", "e", "la/s", "es/s", "en/s", "s", "hai/h", "i", "&", "."])


@given(st.lists(st.lists(WORD, max_size=10).map(" ".join), min_size=1, max_size=4))
def test_an_utterance_s_patterns_are_its_own_and_every_switch_inside_it_has_one(build, said):
    def inside(text):
        found = find_switches(build(text)).query("type != 'intersentential'")
        assert found["pattern"].notna().all()
        return found[["position", "pattern", "extent"]].to_numpy().tolist()

    assert inside(" | ".join(said)) == [row for one in said for row in inside(one)]
