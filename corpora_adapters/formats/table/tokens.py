"""The tokens of a table with an utterance a row: its own words and tags, or its text with one language."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.files.parquet import distinct, whole
from corpora_adapters.formats.table.grid import Grid, is_list, is_text, optional, strings
from corpora_adapters.formats.table.lists import Items, items, written_out
from corpora_adapters.formats.table.names import naming
from corpora_adapters.language.parts_of_speech import UD_TAGS
from corpora_adapters.language.speech import spoken_tokens
from corpora_adapters.language.tokeniser import tokenise_all
from corpora_adapters.language.utterance_tags import tagged_by_utterance

_Tokens = dict[str, np.ndarray]
_EDGES = r"^[¿¡\"“„«…]*(\pL.*?)[.,;:!?…\"”“»।]*$"


def row_tokens(grid: Grid, texts: np.ndarray) -> _Tokens:
    """The token columns. Other lists that have an item for each word come along."""
    if "tags" not in grid and "tokens" not in grid:
        grid.roles.pop("pos", None)
        return spoken_tokens(texts, grid.notes, options=grid.options)
    words = items(grid["tokens" if "tokens" in grid else "text"])
    tags = items(grid["tags"], tags=True) if "tags" in grid else None
    whole_tags = tags is not None and for_whole_utterances(tags, words)
    if "tokens" in grid or is_list(grid["text"]):
        tokens = {"row": np.repeat(np.arange(len(grid)), words.sizes), "text": strings(words.values)}
    elif tags is not None and not whole_tags:
        tokens = _cut_to_fit(texts, words, tags.sizes)
    else:
        tokens = spoken_tokens(texts, grid.notes, options=grid.options)
    if whole_tags:
        message = f"words took their row's language from {grid.roles['tags']!r}. To ignore it: {naming(tags='')}"
        grid.note("language by utterance", message)
        tokens = tagged_by_utterance(tokens, strings(grid["tags"]), grid.options.tags, grid.notes)
    sizes = np.bincount(tokens["row"], minlength=len(grid))
    if tags is not None and not whole_tags:
        tokens["tag"] = _aligned(grid, "tags", tags, sizes)
    if "pos" in grid:
        tokens |= parts_of_speech(_aligned(grid, "pos", items(grid["pos"]), sizes))
    for name in grid.others():
        column = grid.table[name]
        if is_list(column) or (is_text(column) and written_out(column)):
            found = items(column)
            if name not in tokens and name not in ("kind", "language") and np.array_equal(found.sizes, sizes):
                plain = not is_text(found.values) and not pa.types.is_nested(found.values.type)
                tokens[name] = whole(found.values).to_numpy(zero_copy_only=False) if plain else optional(found.values)
                grid.roles[f"list {name}"] = name
    return tokens


def parts_of_speech(tags: np.ndarray) -> _Tokens:
    """``pos`` if the tags are mostly those of Universal Dependencies, and ``xpos`` for any that are not."""
    codes, found = pd.factorize(tags)
    universal = np.array([*(tag.upper() if tag.upper() in UD_TAGS else None for tag in found), None], dtype=object)
    known = pd.notna(universal)
    if known[:-1].all():
        return {"pos": universal[codes]}
    return {"xpos": tags} | ({"pos": universal[codes]} if 2 * known[codes].sum() > (codes >= 0).sum() else {})


def for_whole_utterances(tags: Items, words: Items) -> bool:
    """Whether the cells say which languages a row has (``eng``, or ``eng, spa``), and not which each word has."""
    short = (tags.sizes == 1) & (words.sizes > 1)
    if not short.any() or pc.count_distinct(pa.array(tags.sizes)).as_py() > 5:
        return False
    row = np.repeat(np.arange(len(tags.sizes)), tags.sizes)
    return not pd.DataFrame({"row": row, "tag": strings(tags.values)}).duplicated().any()


def _cut_to_fit(texts: np.ndarray, words: Items, wanted: np.ndarray) -> _Tokens:
    """Each text cut at its spaces; where that does not give a token for each tag, by the tokeniser if it does."""
    codes, found = distinct(words.values)
    bare = strings(pc.replace_substring_regex(found, _EDGES, r"\1"))
    row, text = np.repeat(np.arange(len(texts)), words.sizes), bare[codes]
    odd = np.flatnonzero(words.sizes != wanted)
    if not len(odd):
        return {"row": row, "text": text}
    cut = tokenise_all(list(texts[odd]))
    at, word = odd[cut["row"]], cut["kind"] != "other"
    by_token = (np.bincount(at, minlength=len(texts)) == wanted) | (wanted == 0)
    by_word = np.bincount(at[word], minlength=len(texts)) == wanted
    taken = by_token[at] | (by_word[at] & word)
    kept = ~((by_token | by_word) & (words.sizes != wanted))[row]
    row, text = np.append(row[kept], at[taken]), np.append(text[kept], cut["text"][taken])
    order = np.argsort(row, kind="stable")
    return {"row": row[order], "text": text[order]}


def _aligned(grid: Grid, role: str, found: Items, sizes: np.ndarray) -> np.ndarray:
    """A value for each token; ``None`` in the rows whose cell is empty."""
    wrong = np.flatnonzero((found.sizes != sizes) & (found.sizes > 0))
    if len(wrong):
        more = f" ({len(wrong) - 1:,} more rows are like it)" if len(wrong) > 1 else ""
        raise grid.error(
            f"{found.sizes[wrong[0]]} tags in {grid.roles[role]!r} for {sizes[wrong[0]]} words{more}. "
            f"Give one for each word, or none; or read the table without them: {naming(**{role: ''})}",
            wrong[0],
        )
    values = np.full(sizes.sum(), None)
    values[np.repeat(found.sizes > 0, sizes)] = optional(found.values)
    return values
