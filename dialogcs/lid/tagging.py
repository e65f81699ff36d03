"""A tagger, applied to transcripts or scored on them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import KINDS, Meaning, interpret, is_punctuation, is_word
from dialogcs.errors import AnalysisError
from dialogcs.lid.batch import Batch
from dialogcs.lid.corrections import Overrides, corrected, override_meanings, with_columns
from dialogcs.lid.evaluation import Evaluation, evaluate
from dialogcs.lid.tagger import Tagger, warn
from dialogcs.lid.untrained.lexicon import supported_languages
from dialogcs.lid.untrained.listings import Listing
from dialogcs.lid.untrained.names import listed_names
from dialogcs.lid.untrained.numerals import spelt_as
from dialogcs.lid.untrained.tagger import UntrainedTagger
from dialogcs.lid.untrained.varieties import Variety
from dialogcs.turns.yes_no import as_flags
from dialogcs.wording import count

_NAME, _OTHER, _UNTAGGED = (Meaning(None, kind) for kind in ("name", "other", "untagged"))
# Code, in the outline of an utterance, which has "w" for each token but a backtick.
_BLOCK, _BLOCK_OR_SPAN = re.compile("```+.*?(?:```+|$)"), re.compile("```+.*?(?:```+|$)|`w*`")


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


def confidences(transcripts: Transcripts) -> np.ndarray:
    """The tagger's confidence in each token's tag; NaN where the tag is not automatic."""
    given = transcripts.tokens.reindex(columns=["confidence"])["confidence"].where(automatic(transcripts))
    return pd.to_numeric(given, errors="coerce").to_numpy(dtype=float, na_value=np.nan)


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
        tagger: A ``Tagger``, or ``None`` just to apply ``overrides``.
        names: Names of one word or more, which count for no language.
        overrides: The language or kind of particular words, in any letter case: ``{"yaar": "hin"}``. It holds for
            every use of the word, whoever tagged it. A key such as ``Tokens("no", "talk:12", 3)`` corrects one token.
        retag: Replace people's tags too. What the source says is not a word stays so.
        speaker_names: Take the speakers' own names for names.

    Returns:
        New transcripts. Their tokens gain ``automatic`` (the tag is the tagger's) and ``confidence`` (its
        probability; 1 for a listed name). ``tag`` stays as the source has it. With ``overrides`` they gain
        ``corrected``: ``word``, ``token`` or ``None``. A corrected token has a person's tag, in place of the source's.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs import Tagger
        >>> talk = read(pd.DataFrame({"speaker": ["Ana"], "text": ["tengo un meeting"]}))
        >>> tag_transcripts(talk, Tagger.for_languages("spa,eng")).tokens["language"].tolist()
        ['spa', 'spa', 'eng']
    """
    if tagger is None and (retag or names or not overrides):
        raise AnalysisError("there is no tagger. Without one, only `overrides=` can be applied.")
    result, languages = transcripts, [meaning.language for meaning in _meanings(tagger)] if tagger else []
    if overrides:
        expected = dict.fromkeys(filter(None, [*languages, *transcripts.tokens["language"].dropna().unique()]))
        corrections = override_meanings(overrides, tagger.meanings if tagger else {}, expected)
    if tagger:
        speakers = transcripts.speakers["name"].dropna().astype(str).unique().tolist() if speaker_names else []
        result = _tagged(result, tagger, [names] if isinstance(names, str) else list(names), speakers, retag)
    if retag:
        _warn_of_ambiguous(transcripts, result)
    if overrides:
        tagged, result = result, corrected(result, corrections, _source(transcripts))
        _warn_of_replaced(tagged, result)
    return result


def _warn_of_replaced(before: Transcripts, after: Transcripts) -> None:
    """Where some tags are automatic, a list of words may have been meant for those alone."""
    by_people = ~automatic(before) & before.tokens["kind"].ne("untagged") & after.tokens["corrected"].eq("word")
    replaced = token_labels(before.tokens[by_people]) != token_labels(after.tokens[by_people])
    if replaced.any() and automatic(before).any():
        warn(f"the overrides also replaced {count(replaced.sum(), 'tag')} that a person gave, in {_source(before)}.")


def _warn_of_ambiguous(before: Transcripts, after: Transcripts) -> None:
    replaced = before.tokens["kind"].eq("ambiguous").to_numpy() & after.tokens["kind"].eq("word").to_numpy()
    if replaced.any():
        commonest = ", ".join(after.tokens["text"][replaced].value_counts().index[:3])
        warn(
            f"`retag=True` gave a language to {count(replaced.sum(), 'word')} that the transcriber left ambiguous "
            f"({commonest}) in {_source(before)}. Such words counted for no language, and can now "
            "mark a turn."
        )


def _tagged(
    transcripts: Transcripts, tagger: Tagger, names: list[str], speakers: list[str], retag: bool
) -> Transcripts:
    """The transcripts with the tagger's tags. Until the end, a token's tag is its position in a list of meanings."""
    tokens, earlier, batch = transcripts.tokens, automatic(transcripts), batch_of(transcripts)
    labels = _meanings(tagger)
    table = [*labels, _NAME, _OTHER]
    is_other, numeral = (tokens["kind"] == "other").to_numpy(), spelt_as(batch, tagger.like_numerals)
    wanted = ~is_other | earlier if retag else (tokens["kind"] == "untagged").to_numpy(copy=True)
    # The reader took these for numbers. Unless a person said so, it is for the tagger to decide.
    wanted[numeral & is_other] |= tokens[numeral & is_other].filter(["tag", "corrected"]).isna().all(axis=1).to_numpy()

    # Each token's tag, where that does not depend on the tagger; else -1.
    tag = np.full(len(batch), -1, dtype=np.int16)
    tag[listed_names(batch, names, speakers, _varieties(tagger))] = table.index(_NAME)
    tag[~batch.where(is_word) & ~numeral] = table.index(_OTHER)
    tag[_in_backticks(batch) & wanted] = table.index(_OTHER)
    changed, guessed = wanted | (earlier & (tag >= 0)), wanted & (tag < 0)
    confidence = np.where(changed, 1, confidences(transcripts))
    if guessed.any():
        # The tags that stay are the tagger's context.
        codes, kept = pd.factorize(token_labels(tokens.loc[~changed, ["language", "kind"]]), use_na_sentinel=False)
        meanings = [Meaning(None, each) if each in KINDS else Meaning(each, "word") for each in kept]
        tag[~changed] = np.array([table.index(each) if each in table else -1 for each in meanings])[codes]
        prediction = tagger.predict(replace(batch, given=np.where(tag < len(labels), tag, -1)))
        tag[guessed], confidence[guessed] = prediction.label[guessed], prediction.confidence[guessed]
        tag[guessed & numeral & np.array([each == _UNTAGGED for each in table])[tag]] = table.index(_OTHER)
    language, kind = np.array(table, dtype=object).T
    result = with_columns(transcripts, changed, {"language": language[tag], "kind": kind[tag]})
    result.tokens["confidence"], result.tokens["automatic"] = confidence, earlier | wanted
    return result


def _in_backticks(batch: Batch) -> np.ndarray:
    """Which tokens are code, as chats mark it: after three backticks, or between single ones that pair up.

    A block that is never closed, as in an answer that was cut off, runs to the end of its utterance.
    """
    code, ends = np.zeros(len(batch), dtype=bool), np.cumsum(batch.lengths)
    tick = batch.where(lambda token: token == "`")
    for utterance in np.unique(batch.sentence[tick]):
        start = ends[utterance] - batch.lengths[utterance]
        outline = "".join(np.where(tick[start : ends[utterance]], "`", "w"))
        paired = _BLOCK.sub("", outline).count("`") % 2 == 0
        for found in (_BLOCK_OR_SPAN if paired else _BLOCK).finditer(outline):
            code[start + found.start() : start + found.end()] = True
    return code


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
    warn(
        f"{np.count_nonzero(guessed):,} automatic tags are not scored, only the {own:,} that people gave. "
        f"If those are just the corrections, the scores are far too low. {way_on}"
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
    punctuation = batch.where(is_punctuation)
    for labels in (gold, predicted):
        labels[punctuation & (labels == "other")] = "punct"
    if only is not None:
        named = [(name, interpret(name, tagger.meanings)) for name in only]
        only = [name if m is None or name == "punct" else m.language or m.kind for name, m in named]
    return evaluate(gold[scored], predicted[scored], only)
