"""A tagger, applied to transcripts or scored on them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters.tags import Meaning, interpret
from corpora_adapters.tokeniser import is_punctuation, is_word
from corpora_adapters.transcripts import Transcripts
from dialogcs.errors import AnalysisError
from dialogcs.lid.batch import Batch
from dialogcs.lid.evaluation import Evaluation, evaluate
from dialogcs.lid.names import listed_names
from dialogcs.lid.tagger import Tagger

__all__ = ["batch_of", "evaluate_tagger", "tag_transcripts"]

_NAME, _OTHER = Meaning(None, "name"), Meaning(None, "other")


def batch_of(transcripts: Transcripts) -> Batch:
    """The tokens of the transcripts, with a sentence for each utterance and a voice for each speaker."""
    rows = transcripts.token_rows()
    starts = np.flatnonzero(np.diff(rows, prepend=-2))
    codes, vocabulary = pd.factorize(transcripts.tokens["text"].to_numpy(), use_na_sentinel=False)
    voices = transcripts.utterances.groupby(["conversation", "speaker"], sort=False, dropna=False).ngroup()
    voices = np.append(voices.to_numpy(), len(voices))[rows[starts]]  # The last is for removed utterances.
    words = [word if isinstance(word, str) else "" for word in vocabulary]
    return Batch(words, codes, np.diff(starts, append=len(rows)), voices)


def _meanings(tagger: Tagger) -> list[Meaning]:
    meanings = [tagger.meaning(label) for label in tagger.labels]
    if None in meanings:
        label = tagger.labels[meanings.index(None)]
        raise AnalysisError(
            f"the meaning of the tagger's label {label!r} is not known. Train it again with --tags {label}=eng "
            f"or the like, or in Python set tagger.meanings = {{{label!r}: 'eng'}}."
        )
    return [meaning for meaning in meanings if meaning]


def _override(word: str, label: str, tagger: Tagger) -> Meaning:
    meaning = interpret(label, tagger.meanings)
    if meaning is None:
        raise AnalysisError(
            f"the override {label!r} for {word!r} is not understood. Give a language (spa, es, Spanish), or "
            "name, mixed, ambiguous or other."
        )
    return meaning


def tag_transcripts(
    transcripts: Transcripts,
    tagger: Tagger,
    *,
    names: Iterable[str] = (),
    overrides: Mapping[str, str] | None = None,
    retag: bool = False,
    speaker_names: bool = True,
) -> Transcripts:
    """The transcripts with ``language`` and ``kind`` filled in for the words that no transcriber has tagged.

    The tokens gain ``automatic`` (the tag is the tagger's) and ``confidence`` (its probability; 1 for a listed
    name or an override). ``tag`` stays as the source has it. Automatic tags of an earlier run are made anew.

    Args:
        names: Names of one word or more, which count for no language.
        overrides: The language or kind of particular words, in any letter case: ``{"yaar": "hin"}``.
        retag: Replace the transcriber's tags too. What the source says is not a word stays so.
        speaker_names: Take the speakers' own names for names.
    """
    tokens = transcripts.tokens
    kind, language = (tokens[column].to_numpy(dtype=object, copy=True) for column in ("kind", "language"))
    wanted = kind != "other" if retag else kind == "untagged"
    if "automatic" in tokens:
        wanted |= tokens["automatic"].eq(True).to_numpy(dtype=bool, na_value=False)
    confidence = np.full(len(tokens), np.nan)
    if not wanted.any():
        return replace(transcripts, tokens=tokens.assign(confidence=confidence, automatic=wanted))

    batch, meanings = batch_of(transcripts), _meanings(tagger)
    languages = list(dict.fromkeys(meaning.language for meaning in meanings if meaning.language))
    corrections = {word.casefold(): _override(word, label, tagger) for word, label in (overrides or {}).items()}
    table = list(dict.fromkeys([*meanings, _NAME, _OTHER, *corrections.values()]))
    row_of = {meaning: row for row, meaning in enumerate(table)}

    # The row of the table for each token whose tag does not depend on the tagger, else -1.
    settled = np.full(len(tokens), -1)
    speakers = transcripts.speakers["name"].dropna().astype(str).unique().tolist() if speaker_names else []
    names = [names] if isinstance(names, str) else list(names)
    settled[listed_names(batch, names, speakers, languages)] = row_of[_NAME]
    by_word = [corrections.get(word.casefold(), None if is_word(word) else _OTHER) for word in batch.vocabulary]
    overridden = np.array([row_of[meaning] if meaning else -1 for meaning in by_word])[batch.codes]
    settled = np.where(overridden < 0, settled, overridden)
    kept = np.flatnonzero(~wanted)
    codes, found = pd.factorize(np.where(kind[kept] == "word", language[kept], kind[kept]))
    rows = [row_of.get(Meaning(value, "word"), row_of.get(Meaning(None, value), -1)) for value in found]
    settled[kept] = np.array([*rows, -1])[codes]

    label_of = [meanings.index(meaning) if meaning in meanings else -1 for meaning in table]
    label, probability = tagger.predict(replace(batch, given=np.array([*label_of, -1])[settled]))
    chosen = np.where(settled < 0, np.array([row_of[meaning] for meaning in meanings])[label], settled)[wanted]
    language[wanted], kind[wanted] = np.array(table, dtype=object).T[:, chosen]
    confidence[wanted] = np.where(settled < 0, probability, 1)[wanted]
    tagged = tokens.assign(language=language, kind=kind, confidence=confidence, automatic=wanted)
    return replace(transcripts, tokens=tagged)


def evaluate_tagger(tagger: Tagger, transcripts: Transcripts, only: Sequence[str] | None = None) -> Evaluation:
    """Score a tagger on tagged transcripts, whose tags it does not see.

    Labels on both sides become a language code or ``mixed``, ``ambiguous``, ``name``, ``other`` or ``punct``.
    Untagged tokens are not scored. ``only`` keeps the tokens with these gold labels.
    """
    tokens = transcripts.tokens
    scored = (tokens["kind"] != "untagged").to_numpy()
    if "automatic" in tokens:
        scored &= ~tokens["automatic"].eq(True).to_numpy(dtype=bool, na_value=False)
    if not (tokens["kind"][scored] == "word").any():
        raise AnalysisError("no word has a language tag to compare with. Give text that people have tagged.")
    batch = batch_of(transcripts)
    spelt = [m.language or ("other" if m.kind == "untagged" else m.kind) for m in _meanings(tagger)]
    predicted = np.array(spelt, dtype=object)[tagger.predict(batch).label]
    gold = tokens["language"].where(tokens["kind"] == "word", tokens["kind"]).to_numpy(dtype=object, copy=True)
    punctuation = np.array(list(map(is_punctuation, batch.vocabulary)), dtype=bool)[batch.codes]
    for labels in (gold, predicted):
        labels[punctuation & (labels == "other")] = "punct"
    if only is not None:
        named = [(name, interpret(name, tagger.meanings)) for name in only]
        only = [name if m is None or name == "punct" else m.language or m.kind for name, m in named]
    return evaluate(gold[scored], predicted[scored], only)
