"""SALT transcripts. Each utterance is rewritten as CHAT, which has a code for all that SALT marks."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, argument
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.chat import chat_tiers_document
from corpora_adapters.formats.chat.tiers import Headers, Tiers
from corpora_adapters.formats.talk import Said
from corpora_adapters.language.commonness import commonness
from corpora_adapters.language.tags import interpret
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.names import SEXES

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
_INFLECTED = re.compile(r"(?i)\b([^\W\d_]++)/3?(s|ed|ing|er|est)\b(?!/)(?=((?:\[[^\[\]]*\]){0,9}\[CS\])?)")
# SALT keeps the root whole, where English spells it otherwise before an ending.
_SPELLING = [
    (r"(?<=[^aeiou])y/s", "ies"),
    (r"(?<=[^aeiou])y/e", "ie"),
    (r"([sxz]|[cs]h|^[dg]o)/s", r"\1es"),
    (r"ie/ing", "ying"),
    (r"e/(?=e)|(?<=.[^eoy])e/(?=ing)", ""),
    (r"^((?:[^aeiou]|qu)*[aeiou]([^aeiouwxy]))/(?=[ei])", r"\1\2"),
]
_PAIRS = {"SE": ["spa", "eng"], "FE": ["fra", "eng"]}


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
            raise InputError("a SALT line starts with a sign, or the initial of a name in the $ line.", source, number)
    notes = left_out("not speech", "a comment line was left out.", comments.values(), list(comments))
    written, languages = [" ".join(one.pieces) for one in said], _languages(about)
    texts = [_INFLECTED.sub(lambda word: _spelt(word, languages), text) for text in written]
    for pattern, replacement in _AS_CHAT:
        texts = [re.sub(pattern, replacement, text) for text in texts]
    if any("@s:CS" in text for text in texts) and "cs" not in map(str.lower, options.tags):
        if len(languages) < 2:
            raise InputError(f"it does not give the language of [CS]: {argument('tags', {'CS': 'LANGUAGE'})}.", source)
        texts = [text.replace("@s:CS", f"@s:{languages[1]}") for text in texts]
    headers: Headers = defaultdict(list)
    for header, value in {"languages": ", ".join(languages), "date": about.get("doe")}.items():
        headers[header] = [(value, 1)] if value else []
    for at, (code, name) in enumerate(names.items()):
        age, sex = (about.get(field, "") if at == 0 else "" for field in ("ca", "gender"))
        headers["participants"].append((f"{code} {name} {name.replace(' ', '_')}", 1))
        headers["id"].append((f"||{code}|{age}|{SEXES.get(sex.lower(), '')}", 1))
    speakers, untimed = np.array([one.name for one in said], dtype=object), np.full(len(said), np.nan)
    lines = np.array([one.line for one in said], dtype=int)
    tiers = Tiers(headers, speakers, texts, untimed, untimed, lines, {})
    document = chat_tiers_document(tiers, source, options, notes)
    return replace(document, utterances={**document.utterances, "text": written})


def _spelt(word: re.Match[str], languages: list[str]) -> str:
    """``cry/ed`` as ``cried``. If the rules make no common word, another spelling may: ``beginning``, ``flores``."""
    root, ending, switched = word.groups()
    language = [*languages, "eng", "eng"][1 if switched else 0]
    regular = f"{root}/{ending}"
    for pattern, replacement in _SPELLING if language == "eng" else ():
        regular = re.sub(pattern, replacement, regular, flags=re.IGNORECASE)
    others = [root + "es", re.sub("z$", "c", root) + "es"] if ending == "s" else [root + root[-1] + ending]
    forms = [regular.replace("/", ""), root + ending, *others]
    return next((form for form in forms if commonness([form.lower()], language) > commonness([], language)), forms[0])


def _languages(about: dict[str, str]) -> list[str]:
    """The sample's language, and the speaker's other one, which is that of ``[CS]``."""
    own = meaning.language if (meaning := interpret(about.get("language", ""))) else None
    pair = _PAIRS.get(about.get("bilingual", "").upper(), [])
    return sorted(pair, key=lambda code: code != own) if own in pair else [own] if own else []
