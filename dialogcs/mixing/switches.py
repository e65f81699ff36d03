"""Every switch of language, with its type as Kanishcheva and Shvedova list them, and its pattern after Muysken."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import run_starts, stacked
from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import joined
from dialogcs.mixing.context import quote_context
from dialogcs.mixing.patterns import Pattern
from dialogcs.mixing.stretches import Phrases, Stretches, find_stretches
from dialogcs.mixing.words import Words

KIND = ["type", "pattern", "extent", "from_language", "to_language", "inserted_language", "same_speaker"]
"""The columns that say of what kind a switch is."""


def _first_that_holds(otherwise: str, **cases: np.ndarray) -> np.ndarray:
    """For each item, the name of the first of the ``cases`` that holds."""
    names = np.array([*(name.removesuffix("_") for name in cases), otherwise], dtype=object)
    return names[np.select(list(cases.values()), range(len(cases)), len(cases))]


def _between_words(words: Words, parts: Stretches) -> dict[str, np.ndarray]:
    language, embedded, row = parts.language, parts.embedded, words.row[parts.first]
    new = np.flatnonzero(run_starts(language) & ~run_starts(words.conversation[row]))
    old = new - 1
    across, same_frame = parts.opens[new], parts.frame[old] == parts.frame[new]
    leaves_embedded = ~across & same_frame & embedded[old] & ~embedded[new]
    # What is inserted at a sentence's opening has no switch into it, so the switch out stands for it, turned round.
    # An alternation of several words inserts nothing, and nor does a determiner: those stay as they were spoken.
    out_of_opener = leaves_embedded & parts.opens[old]
    is_item = np.isin(parts.pattern[old], [Pattern.INSERTION, Pattern.TAG])
    opener = out_of_opener & (is_item | ((parts.length[old] == 1) & ~parts.unfinished[old]))
    returns = leaves_embedded & ~out_of_opener
    item = np.where(opener, old, new)

    pattern = np.where(leaves_embedded, parts.pattern[old], parts.pattern[new])
    pattern[~same_frame & ~embedded[new]] = Pattern.ALTERNATION.value
    pattern[across] = None
    counted = ~(returns | (across & same_frame))
    counted[~same_frame] = _not_returns(parts, new[~same_frame], words.conversation[row])
    last_before, first_after = words.token[parts.first[new] - 1], words.token[parts.first[new]]
    extent = _first_that_holds(
        "stretch",
        edge=across & same_frame,
        sentence=across,
        return_=returns,
        insertion=embedded[item] & (parts.length[item] == 1),
    )
    return {
        "token": words.token[parts.first[item]],
        "last": words.token[parts.first[item] + parts.length[item] - 1],
        "row_before": row[old],
        "type": _first_that_holds("intrasentential", intersentential=across, tag=pattern == Pattern.TAG),
        "pattern": pattern,
        "extent": extent,
        "from_language": words.languages[language[np.where(opener, new, old)]],
        "to_language": words.languages[language[item]],
        "counted": counted,
        "repair": words.follows("repair", last_before, first_after),
        "unclear": words.follows("unclear", last_before, first_after),
        "span_words": parts.length[item],
    }


def _not_returns(parts: Stretches, new: np.ndarray, conversation: np.ndarray) -> list[bool]:
    """For the stretches at which the frame changes, whether that does more than undo the change before.

    A change inside a sentence can only undo one inside that same sentence.
    """
    sentence = np.cumsum(parts.opens)
    counted, last = [], None
    for at in new.tolist():
        is_return = (
            last is not None
            and conversation[at] == conversation[last]
            and parts.frame[at] == parts.frame[last - 1]
            and (parts.opens[at] or (sentence[at] == sentence[last] and not parts.opens[last]))
        )
        counted.append(not is_return)
        last = None if is_return else at
    return counted


def _within_words(words: Words) -> dict[str, object]:
    token = words.mixed_token
    stem, ending = words.morpheme_languages(token)
    place = {"token": token, "last": token, "row_before": words.token_row[token], "span_words": 1}
    kind = {"type": "intraword", "pattern": "insertion", "extent": "word", "from_language": stem, "to_language": ending}
    return place | kind | {"counted": True, "repair": False, "unclear": False}


def locate_switches(words: Words, stretches: Stretches) -> pd.DataFrame:
    """Who makes each switch, and of what kind it is, in spoken order. See ``find_switches`` for the rules.

    ``token`` and ``last`` are the first and last words of the stretch that it leads into, and ``row`` is their
    utterance. Where an embedded stretch opens its sentence, they are its own words, and so is ``to_language``.
    """
    table = stacked([pd.DataFrame(_between_words(words, stretches)), pd.DataFrame(_within_words(words))])
    table = table.assign(row=words.token_row[table["token"]]).sort_values(["row", "token"], ignore_index=True)
    table = table.join(words.places(table["row"].to_numpy()))
    is_phrase = (table["extent"] == "stretch") & (table["pattern"] == Pattern.INSERTION)
    return table.assign(
        inserted_language=table["to_language"].where(is_phrase | (table["extent"] == "insertion"), None),
        same_speaker=words.places(table.pop("row_before").to_numpy())["speaker"] == table["speaker"],
    )


def count_kinds(switch_types: pd.DataFrame) -> pd.Series:
    """From the table ``switch_types``, the switches between sentences, of each pattern and within words, each once."""
    rows = switch_types[switch_types["extent"] != "return"]  # Stored tables of version 0.2 list the returns.
    kind = rows["pattern"].astype(object).where(rows["type"] != "intersentential", "between sentences")
    counts = rows["switches"].groupby(kind.mask(rows["type"] == "intraword", "mixed word")).sum()
    return counts.reindex(["between sentences", *map(str, Pattern), "mixed word"], fill_value=0)


def switch_table(words: Words, switches: pd.DataFrame, context: int = 5) -> pd.DataFrame:
    """The rows of ``find_switches``, from those of ``locate_switches``."""
    if context < 0:
        raise AnalysisError(f"`context=` is a number of tokens, 0 or more, not {context}.")
    at, last = switches["token"].to_numpy(), switches["last"].to_numpy()
    table = switches[["conversation", "utterance", "speaker", *KIND, "counted", "repair", "unclear", "span_words"]]
    languages = zip(table["from_language"], table["to_language"], strict=True)
    table.insert(2, "position", words.positions(at))
    table.insert(9, "direction", np.array([f"{a or '?'}>{b or '?'}" if a or b else None for a, b in languages], object))
    inserts = (table["inserted_language"].notna() | (table["extent"] == "word")).to_numpy()
    inserted = np.full(len(at), None)
    inserted[inserts] = joined(words.text, at[inserts], last[inserts] + 1)
    pos = np.where(inserts & (at == last), words.transcripts.tokens["pos"].to_numpy()[at], None)
    before, after = quote_context(words, at, context)
    return table.assign(inserted=inserted, inserted_pos=pos, before=before, word=words.text[at], after=after)


def find_switches(
    transcripts: Transcripts, *, context: int = 5, tag_phrases: Phrases = None, vocalisations: Iterable[str] = ()
) -> pd.DataFrame:
    """A row for each language word that follows one of another language, and for each mixed word.

    Names, ambiguous words and punctuation are passed over, and no switch crosses between conversations. An insertion
    or tag that opens its sentence reads like any other: it is the row's ``word``, and the direction is from the
    language that follows it into its own.

    Args:
        context: How many tokens to quote on either side. Another speaker's are in brackets, after their name.
        tag_phrases: More tags, by language: ``{"spa": ["qué va"]}``.
        vocalisations: Words to treat as belonging to no language.

    Returns:
        ``conversation``, ``utterance``, ``position`` (of ``word`` among its utterance's tokens, from 0),
        ``speaker``, ``from_language``, ``to_language``, ``direction``, ``same_speaker``, ``before``, ``word``
        and ``after``, with:

        - ``type``: ``intersentential``, ``intrasentential``, ``tag`` or ``intraword``.
        - ``pattern``: ``insertion``, ``alternation``, ``tag`` or ``unclear`` (see ``Pattern``). It is missing
          between sentences.
        - ``extent``: within a sentence, ``insertion`` (a lone word, of any pattern), ``stretch`` (more), or
          ``return`` from either to the frame. Between sentences, ``sentence``, or ``edge`` if one language
          frames both. Within a word, ``word``.
        - ``counted``: a switch and its return count once, whatever their kind, so it is false for a switch back to
          the language that the one before left, and for an ``edge``. The first inside a sentence always counts.
        - ``repair``, ``unclear``: whether the speaker broke off and began again between the two languages' words,
          or said something there that was not transcribed. The context shows these in brackets.
        - ``span_words``: the length of the stretch that begins with ``word``, within its sentence.
        - ``inserted`` and ``inserted_language``: the lone or mixed word or the inserted phrase, and its language.
        - ``inserted_pos``: the part of speech of a lone or mixed word.

    Example:
        >>> from corpora_adapters import read
        >>> find_switches(read("examples/kitchen.csv"))[["word", "direction", "pattern", "extent"]].head(2)
              word direction    pattern     extent
        0  blender   spa>eng  insertion  insertion
        1    nuevo   eng>spa  insertion     return
    """
    words = Words(transcripts, vocalisations=vocalisations).require_tags()
    return switch_table(words, locate_switches(words, find_stretches(words, tag_phrases)), context)
