"""SALT transcripts. Each utterance is rewritten as CHAT, which has a code for all that SALT marks."""

import re
from collections import defaultdict
from math import nan

import numpy as np

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.chat import chat_tiers_document
from corpora_adapters.formats.chat.tiers import Tiers
from corpora_adapters.formats.talk import Said
from corpora_adapters.language.tags import interpret
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.names import SEXES

__all__ = ["read", "recognises"]

_AS_CHAT = [
    (r"\|[^\s\[\]()<>.,?!^~]*", ""),  # A word's root: fui|ir.
    (r"/\*[\w']+|/(?!\d?\w|')|[<>]|[~^]", ""),  # An ending that was not said; overlap; an unfinished utterance.
    (r"/(?:s/z|z)\b", "'s"),
    (r"/3?|(?<=\w)\+(?=\w)", ""),  # Endings and clitics: dog/s, go/3s, da+me.
    (r"((?:\[[^\[\]]*\]){0,9})\[CS\]", r"@s:CS\1"),
    (r"\[([^\[\]]*)\]", r" [+ \1] "),
    (r"\{([^{}\[\]]*)\}", r" [% \1] "),
    (r"\(\(([^()]*)\)\)", r"\1"),  # An aside.
    (r"\(([^()]*)\)", r" <\1> [//] "),  # A maze.
    (r"(?<!\S)\d*:\d+\b|(?<!\S)[:;](?!\S)", "(.)"),
    (r"\bX{1,3}\b", "xxx"),
    (r"(?<![\w*])(\w++)\*(?!\w)", r"&+\1"),
    (r"(?<![\w*])\*(?=\w)", "0"),
    (r"%(?=\w)", "&="),
]
_PAIRS = {"SE": ("spa", "eng"), "FE": ("fra", "eng")}


def recognises(source: Source, options: ReadOptions) -> bool:
    return bool(re.match(r"\s*\$ ?\w+( \w+)?(, ?\w+( \w+)?)*\s*\n", source.head(options.encoding)))


def read(source: Source, options: ReadOptions) -> Document:
    """The first of the speakers in the ``$`` line is the one whom the ``+`` lines describe."""
    names, about, said, comments = dict[str, str](), dict[str, str](), list[Said](), {}
    for number, line in enumerate(source.lines(options.encoding), 1):
        sign, rest = line[:1], line[1:].strip()
        if sign == "$":
            names |= {name[0].upper(): name for name in map(str.strip, rest.split(",")) if name}
        elif sign.upper() in names and line[1:2].strip() in ("", ":"):
            said.append(Said(number, sign.upper(), [line[2:].strip()]))
        elif sign.isspace() and rest and said:
            said[-1].pieces.append(rest)
        elif sign == "+" and ":" in rest:
            about[rest.partition(":")[0].strip().lower()] = rest.partition(":")[2].strip()
        elif sign in ("+", "="):
            comments[number] = rest
        elif line.strip() and sign not in "-:;":
            raise InputError(
                "a SALT line starts with the initial of a speaker in the $ line, or a sign.", source, number
            )
    notes = left_out("not speech", "a comment line was left out.", comments.values(), list(comments))
    written = texts = [" ".join(one.pieces) for one in said]
    for pattern, replacement in _AS_CHAT:
        texts = [re.sub(pattern, replacement, text) for text in texts]
    languages = _languages(about)
    texts = [
        text.replace("@s:CS", f"@s:{languages[1]}") if languages[1:] and not options.tags else text for text in texts
    ]
    headers = [("languages", ", ".join(languages), 1), ("date", about.get("doe", ""), 1)]
    for at, (code, name) in enumerate(names.items()):
        own = defaultdict(str, about if at == 0 else {})
        headers.append(("participants", f"{code} {name} {name.replace(' ', '_')}", 1))
        headers.append(("id", f"||{code}|{own['ca']}|{SEXES.get(own['gender'].lower(), '')}", 1))
    speakers, lines = (
        np.array([one.name for one in said], dtype=object),
        np.array([one.line for one in said], dtype=int),
    )
    untimed = np.full(len(said), nan)
    tiers = Tiers([header for header in headers if header[1]], speakers, texts, untimed, untimed, lines, {})
    document = chat_tiers_document(tiers, source, options, notes)
    document.utterances = {**document.utterances, "text": written}
    return document


def _languages(about: dict[str, str]) -> list[str]:
    """The sample's language, and the speaker's other one, which is that of ``[CS]``."""
    meaning = interpret(about.get("language", ""))
    if not (meaning and meaning.language):
        return []
    pair = _PAIRS.get(about.get("bilingual", "").upper(), ())
    return [meaning.language, *(code for code in pair if code != meaning.language and meaning.language in pair)]
