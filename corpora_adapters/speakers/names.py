"""When two spellings are one name or one sex. This is the only place that says so."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from corpora_adapters.sheets.headers import header_key

SEXES = dict.fromkeys(["f", "fem", "female", "woman", "femenino"], "female")
SEXES |= dict.fromkeys(["m", "masc", "male", "man", "masculino"], "male")
REPLAYED = "user of dialogue "
"""How the ``person`` begins that a chat's first exchange gives its user. It is kept only if another chat shares it."""


def folded(text: object) -> str:
    """Text without differences of letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).casefold().split())


def is_about_sex(column: object) -> bool:
    """Whether a column of this name gives the speakers' sex."""
    return re.fullmatch("(speaker)?(sex|gender|sexo|genero)", header_key(column)) is not None


def spelt_like(values: Iterable[object], models: Iterable[object], column: object) -> np.ndarray:
    """Each value as the first of ``models`` that means the same. In a column of sexes, ``F`` means ``female``."""
    synonyms = SEXES if is_about_sex(column) else {}

    def meaning(value: object) -> object:
        return synonyms.get(folded(value).rstrip("."), folded(value)) if isinstance(value, str) else None

    spellings = {meaning(model): model for model in reversed(list(models)) if isinstance(model, str)}
    return np.array([spellings.get(meaning(value), value) for value in values], dtype=object)


def with_sexes_alike(speakers: pd.DataFrame) -> pd.DataFrame:
    """The speakers with one spelling for each sex, the first: one file's ``F`` is another's ``female``."""
    sexes = filter(is_about_sex, speakers.select_dtypes(object))
    return speakers.assign(**{name: spelt_like(speakers[name], speakers[name], name) for name in sexes})


def one_spelling(column: np.ndarray) -> tuple[np.ndarray, dict[str, str]]:
    """The column with ``ana``, ``ANA`` and ``Ana:`` all in their commonest spelling, and the changes made.

    Ids in which case is information, such as ``aB3x`` and ``Ab3x``, are not written so and stay apart.
    """
    codes, found = pd.factorize(column)
    if pd.api.types.infer_dtype(found) != "string":
        return column, {}
    groups = defaultdict(list)
    for at, text in enumerate(found):
        if text.islower() or text.isupper() or text.istitle() or text in (text.lower(), text.capitalize()):
            groups[folded(text).rstrip(".: ") or text].append(at)
    alike = [group for group in groups.values() if len(group) > 1]
    if not alike:
        return column, {}
    uses = np.bincount(codes[codes >= 0])

    def merit(at: int) -> tuple[int, int, bool]:
        return uses[at], -len(found[at].encode(errors="replace")), found[at].istitle() or not found[at].isupper()

    changes: dict[str, str] = {}
    for group in alike:
        best = max(group, key=merit)
        changes |= {found[at]: found[best] for at in group if at != best}
    spellings: list[str | None] = [changes.get(text, text) for text in found]
    return np.array([*spellings, None], dtype=object)[codes], changes
