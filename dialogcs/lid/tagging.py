"""A tagger, applied to transcripts or scored on them."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import KINDS, Meaning, interpret, is_punctuation, is_word
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.lid.batch import Batch
from dialogcs.lid.corrections import Overrides, Tokens, corrected, override_meanings, warn_of_unused, with_columns
from dialogcs.lid.evaluation import Evaluation, evaluate
from dialogcs.lid.tagger import Tagger
from dialogcs.lid.untrained.forms import folded
from dialogcs.lid.untrained.lexicon import supported_languages
from dialogcs.lid.untrained.listings import Listing
from dialogcs.lid.untrained.names import listed_names
from dialogcs.lid.untrained.numerals import spelt_as
from dialogcs.lid.untrained.tagger import UntrainedTagger
from dialogcs.lid.untrained.varieties import Variety
from dialogcs.turns.yes_no import as_flags

__all__ = ["automatic", "batch_of", "check_gold", "evaluate_tagger", "tag_transcripts", "token_labels"]

_NAME, _OTHER, _UNTAGGED = (Meaning(None, kind) for kind in ("name", "other", "untagged"))


def batch_of(transcripts: Transcripts) -> Batch:
    """The tokens of the transcripts, with a sentence for each utterance and a voice for each speaker."""
    rows = transcripts.token_rows()
    starts = np.flatnonzero(np.diff(rows, prepend=-2))
    codes, vocabulary = pd.factorize(transcripts.tokens["text"], use_na_sentinel=False)
    voices = transcripts.utterances.groupby(["conversation", "speaker"], sort=False, dropna=False).ngroup()
    voices = np.append(voices.to_numpy(), len(voices))[rows[starts]]  # The last is for removed utterances.
    words = [word if isinstance(word, str) else "" for word in vocabulary]
    return Batch(words, codes.astype(np.int32), np.diff(starts, append=len(rows)), voices, source=_source(transcripts))


def _source(transcripts: Transcripts) -> str | None:
    files = transcripts.conversations["source"].dropna().unique().tolist()
    return f"{files[0]} and {len(files) - 1:,} more" if len(files) > 1 else next(iter(files), None)


def _meanings(tagger: Tagger) -> list[Meaning]:
    meanings = [tagger.meaning(label) for label in tagger.labels]
    if None in meanings:
        label = tagger.labels[meanings.index(None)]
        raise AnalysisError(
            f"the meaning of the tagger's label {label!r} is not known. Train it again with "
            f'`tags={{"{label}": "LANGUAGE"}}`, or fill in its meanings.'
        )
    return [meaning for meaning in meanings if meaning]


def _varieties(tagger: Tagger) -> list[Variety]:
    """The word lists by which a name is told from a word."""
    if isinstance(tagger, UntrainedTagger):
        return tagger.varieties()
    listed = {meaning.language for meaning in _meanings(tagger)} & set(supported_languages()) or {"eng"}
    return [variety for language in sorted(map(str, listed)) for variety in Listing(language).varieties()]


def automatic(transcripts: Transcripts) -> np.ndarray:
    """Which tokens have their tag from a tagger."""
    flags = as_flags(transcripts.tokens["automatic"]) if "automatic" in transcripts.tokens else None
    return np.zeros(len(transcripts.tokens), dtype=bool) if flags is None else flags


def token_labels(tokens: pd.DataFrame) -> pd.Series:
    """Each token's language, or else its kind."""
    return tokens["language"].where(tokens["kind"] == "word", tokens["kind"])


def tag_transcripts(
    transcripts: Transcripts,
    tagger: Tagger | None,
    *,
    names: Iterable[str] = (),
    overrides: Overrides | None = None,
    retag: bool = False,
    speaker_names: bool = True,
) -> Transcripts:
    """The transcripts with ``language`` and ``kind`` filled in for the words that no transcriber has tagged.

    Automatic tags of an earlier run change only by ``names``, ``overrides`` or ``retag``.

    Args:
        transcripts: What ``read`` gives.
        tagger: A ``Tagger``, or ``None`` just to apply ``overrides``, which then replace a transcriber's tags.
        names: Names of one word or more, which count for no language.
        overrides: The language or kind of particular words, in any letter case: ``{"yaar": "hin"}``. A key such
            as ``Tokens("no", "talk:12", 3)`` corrects one token, and ``Tokens("no")`` all of a word's, whoever
            tagged them.
        retag: Replace the transcriber's tags too. What the source says is not a word stays so.
        speaker_names: Take the speakers' own names for names.

    Returns:
        New transcripts. Their tokens gain ``automatic`` (the tag is the tagger's) and ``confidence`` (its
        probability; 1 for a listed name or an override). ``tag`` stays as the source has it. With ``overrides``
        they gain ``corrected``: ``word``, ``token`` or ``None``. A key of ``Tokens`` gives a person's tag, in place of
        the source's.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs import Tagger
        >>> talk = read(pd.DataFrame({"speaker": ["Ana"], "text": ["tengo un meeting"]}))
        >>> tag_transcripts(talk, Tagger.for_languages("spa,eng")).tokens["language"].tolist()
        ['spa', 'spa', 'eng']
    """
    if tagger is None and (retag or names or not overrides):
        raise AnalysisError("there is no tagger. Without one, only `overrides=` can be applied.")
    meanings = _meanings(tagger) if tagger else []
    languages = list(dict.fromkeys(meaning.language for meaning in meanings if meaning.language))
    expected = dict.fromkeys([*languages, *transcripts.tokens["language"].dropna().unique()]) if overrides else {}
    fixed = override_meanings(overrides or {}, tagger.meanings if tagger else {}, expected)
    by_word = {key: meaning for key, meaning in fixed.items() if tagger and isinstance(key, str)}
    corrections = {Tokens(k) if isinstance(k, str) else k: meaning for k, meaning in fixed.items() if k not in by_word}
    result = transcripts
    if tagger:
        speakers = transcripts.speakers["name"].dropna().astype(str).unique().tolist() if speaker_names else []
        listed = [names] if isinstance(names, str) else list(names)
        result = _tagged(result, tagger, by_word, listed, speakers, retag)
    if corrections:
        result = corrected(result, corrections, _source(transcripts))
    return result


def _tagged(
    transcripts: Transcripts,
    tagger: Tagger,
    overrides: Mapping[str, Meaning],
    names: list[str],
    speakers: list[str],
    retag: bool,
) -> Transcripts:
    """The transcripts with the tagger's tags. Until the end, a token's tag is its position in a list of meanings."""
    tokens, earlier = transcripts.tokens, automatic(transcripts)
    batch, meanings = batch_of(transcripts), _meanings(tagger)
    table = list(dict.fromkeys([*meanings, _NAME, _OTHER, *overrides.values()]))
    is_other = (tokens["kind"] == "other").to_numpy()
    wanted = ~is_other | earlier if retag else (tokens["kind"] == "untagged").to_numpy(copy=True)
    # The reader took these for numbers. Unless a person said so, it is for the tagger to decide.
    numerals = np.flatnonzero(spelt_as(batch, tagger.like_numerals) & is_other)
    wanted[numerals] |= tokens.iloc[numerals].filter(["tag", "corrected"]).isna().all(axis=1).to_numpy()

    def positions(found: Iterable[Meaning | None], among: list[Meaning] = table) -> np.ndarray:
        return np.array([among.index(meaning) if meaning in among else -1 for meaning in found], dtype=np.int16)

    def settled(word: str) -> Meaning | None:
        return overrides.get(folded(word), None if is_word(word) or word.lower() in tagger.like_numerals else _OTHER)

    # Each token's tag, where that does not depend on the tagger; else -1.
    tag = positions(map(settled, batch.vocabulary))[batch.codes]
    tag[listed_names(batch, names, speakers, _varieties(tagger)) & (tag < 0)] = table.index(_NAME)
    changed = wanted | (earlier & (tag >= 0))
    if overrides:
        warn_of_unused(
            overrides, {folded(batch.vocabulary[code]) for code in pd.unique(batch.codes[changed])}, batch.source
        )
        overridden = np.array([folded(word) in overrides for word in batch.vocabulary])[batch.codes]
        transcripts = with_columns(transcripts, changed & overridden, {"corrected": "word"})

    confidence = np.ones(len(batch))
    if (guessed := wanted & (tag < 0)).any():
        # The tags that stay are the tagger's context.
        codes, labels = pd.factorize(token_labels(tokens.loc[~changed, ["language", "kind"]]), use_na_sentinel=False)
        tag[~changed] = positions(Meaning(None, each) if each in KINDS else Meaning(each, "word") for each in labels)[
            codes
        ]
        given = np.where(tag < 0, -1, positions(table, meanings)[tag])
        prediction = tagger.predict(replace(batch, given=given))
        tag[guessed], confidence[guessed] = (
            positions(meanings)[prediction.label[guessed]],
            prediction.confidence[guessed],
        )
        tag[guessed & spelt_as(batch, tagger.like_numerals) & (tag == positions([_UNTAGGED]))] = table.index(_OTHER)
    if "confidence" in tokens:
        before = pd.to_numeric(tokens["confidence"].where(earlier), errors="coerce")
        confidence[~changed] = before[~changed].to_numpy(dtype=float, na_value=np.nan)
    else:
        confidence[~changed] = np.nan
    language, kind = np.array(table, dtype=object).T
    result = with_columns(transcripts, changed, {"language": language[tag], "kind": kind[tag]})
    result.tokens["confidence"], result.tokens["automatic"] = confidence, earlier | wanted
    return result


def check_gold(transcripts: Transcripts) -> None:
    """Refuse to score against nothing but automatic tags, and warn where some are left out for being so."""
    tokens = transcripts.tokens
    guessed, words = automatic(transcripts), (tokens["kind"] != "other").to_numpy()
    if not guessed.any():
        return
    own = np.count_nonzero(words & ~guessed & (tokens["kind"] != "untagged").to_numpy())
    way_on = "Set the column 'automatic' to false in every row that you have checked, right or wrong."
    if not own:
        raise AnalysisError(f"all the tags are a tagger's, so there is nothing to compare with. {way_on}")
    warnings.warn(
        f"{np.count_nonzero(guessed):,} automatic tags are not scored, only the {own:,} that people gave. "
        f"If those are just the corrections, the scores are far too low. {way_on}",
        DialogcsWarning,
        stacklevel=3,
    )


def evaluate_tagger(tagger: Tagger, transcripts: Transcripts, only: Sequence[str] | None = None) -> Evaluation:
    """Score a tagger on tagged transcripts, whose tags it does not see.

    Labels on both sides become a language code or ``mixed``, ``ambiguous``, ``name``, ``other`` or ``punct``.

    Args:
        tagger: A ``Tagger``.
        transcripts: Text that people have tagged. Untagged tokens and automatic tags are not scored.
        only: Keep the tokens with these gold labels.

    Returns:
        The scores.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs import Tagger
        >>> words = pd.DataFrame({"speaker": "A", "word": ["tengo", "homework"], "language": ["spa", "eng"]})
        >>> evaluate_tagger(Tagger.for_languages("spa,eng"), read(words)).accuracy
        1.0
    """
    tokens = transcripts.tokens
    check_gold(transcripts)
    scored = (tokens["kind"] != "untagged").to_numpy() & ~automatic(transcripts)
    if not (tokens["kind"][scored] == "word").any():
        raise AnalysisError("no word has a language tag to compare with. Give text that people have tagged.")
    batch = batch_of(transcripts)
    spelt = [m.language or ("other" if m.kind == "untagged" else m.kind) for m in _meanings(tagger)]
    predicted = np.array(spelt, dtype=object)[tagger.predict(batch).label]
    gold = token_labels(tokens).to_numpy(dtype=object, copy=True)
    punctuation = np.array(list(map(is_punctuation, batch.vocabulary)), dtype=bool)[batch.codes]
    for labels in (gold, predicted):
        labels[punctuation & (labels == "other")] = "punct"
    if only is not None:
        named = [(name, interpret(name, tagger.meanings)) for name in only]
        only = [name if m is None or name == "punct" else m.language or m.kind for name, m in named]
    return evaluate(gold[scored], predicted[scored], only)
