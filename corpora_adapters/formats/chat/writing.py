"""Transcripts written as CHAT, so that the words' languages can be checked in CLAN and read back."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import regex

from corpora_adapters.files.sources import PathLike
from corpora_adapters.formats.outgoing import Conversation, Said, Word, conversations, one_line, unique
from corpora_adapters.speakers.names import SEXES
from corpora_adapters.transcripts import Transcripts

_NOT_IN_A_WORD = regex.compile(r"^[0'_+-]+|[^\p{L}\p{M}\p{N}'_+\u200c\u200d-]")
_TWO_LANGUAGES = re.compile(r"[a-z]{3}([&+][a-z]{3})+")
_ROLES = "Adult Child Target_Child Mother Father Sibling Teacher Student Investigator Participant Speaker Friend"
_AUTOMATIC = "@Comment:\tSome of the words' languages were tagged automatically by dialogcs."


def write_chat(transcripts: Transcripts, folder: PathLike) -> None:
    """Write a ``.cha`` file for each conversation in ``folder``."""
    for conversation in conversations(transcripts):
        Path(folder, f"{conversation.stem}.cha").write_text(_file(conversation), encoding="utf-8", newline="\n")


def _file(conversation: Conversation) -> str:
    words = [word for said in conversation.said for word in said.words]
    languages = [label for label, _ in Counter(word.label for word in words if word.kind == "word").most_common()]
    in_tags = [code for tag in dict.fromkeys(map(_double_tag, words)) for code in re.findall("[a-z]+", tag)]
    declared = ", ".join(dict.fromkeys([*(languages or ["und"]), *in_tags]))
    taken: dict[str, int] = {}
    codes = {speaker: unique(_code(about), taken) for speaker, about in conversation.speakers.items()}
    participants = [
        f"{codes[speaker]} {_name(about)} {_role(about)}" for speaker, about in conversation.speakers.items()
    ]
    lines = ["@UTF8", "@Begin", f"@Languages:\t{declared}", f"@Participants:\t{', '.join(participants)}"]
    for speaker, about in conversation.speakers.items():
        sex = SEXES.get(one_line(about.get("sex")).lower(), "")
        lines.append(f"@ID:\t{declared}|dialogcs|{codes[speaker]}|{_age(about.get('age'))}|{sex}|||{_role(about)}|||")
    if any(said.start is not None for said in conversation.said):
        lines.append(f"@Media:\t{conversation.media if ',' in conversation.media else conversation.stem + ', audio'}")
    if conversation.automatic:
        lines.append(_AUTOMATIC)
    for said in _without_self_overlap(conversation.said):
        lines += _tiers(said, codes[said.speaker], languages[0] if languages else "untagged")
    return "\n".join([*lines, "@End", ""])


def _without_self_overlap(utterances: list[Said]) -> list[Said]:
    """In CHAT nobody overlaps themselves, so an utterance ends when its speaker's next begins, or else has no times."""
    trimmed, next_start = [], dict[str, int]()
    for said in reversed(utterances):
        if said.start is not None and said.end is not None:
            end = min(said.end, next_start.get(said.speaker, said.end))
            next_start[said.speaker] = min(said.start, end)
            said = said._replace(end=end) if end > said.start else said._replace(start=None, end=None)
        trimmed.append(said)
    return trimmed[::-1]


def _tiers(said: Said, code: str, default: str) -> list[str]:
    """The main tier, and the text as it was if that had more in it than the main tier can hold."""
    spoken = [(form, word) for word in said.words if word.kind != "other" and (form := _form(word.text))]
    own = {word.label for _, word in spoken if word.kind == "word"}
    usual = own.pop() if len(own) == 1 else default
    items = [f"[- {usual}]"] if usual != default else []
    items += [_item(form, word, usual) for form, word in spoken] or ["www" if said.withheld else "xxx"]
    items.append(next((sign for sign in "?!" if sign in said.text[-3:]), "."))
    in_full = _letters(said.text) in (_letters(form for form, _ in spoken), _letters(items))
    if said.start is not None:
        items.append(f"\x15{said.start}_{said.end}\x15")
    dependent = {"%xorig": "" if in_full else said.text, "%gls": said.gloss, "%eng": said.translation}
    return [f"*{code}:\t{' '.join(items)}", *(f"{name}:\t{text}" for name, text in dependent.items() if text)]


def _letters(pieces: Iterable[str]) -> str:
    return "".join(filter(str.isalnum, "".join(pieces).casefold()))


def _form(text: str) -> str:
    form = _NOT_IN_A_WORD.sub("", re.sub("[’`´]", "'", text)).rstrip("+")
    return form if any(map(str.isalpha, form)) else ""


def _double_tag(word: Word) -> str:
    """The source's own ``eng&spa`` or ``eng+spa``, if the word is still ambiguous or mixed."""
    tag = word.tag if isinstance(word.tag, str) else ""
    return tag if word.kind == ("mixed" if "+" in tag else "ambiguous") and _TWO_LANGUAGES.fullmatch(tag) else ""


def _item(form: str, word: Word, usual: str) -> str:
    """CHAT has digits only for tones, so ``mp3`` is written ``mp [% spelt mp3]``."""
    if not re.search("[0-9]", form) or word.label in ("yue", "zho", "nan", "hak"):
        return form + _marker(word, usual)
    return f"{_form(re.sub('[0-9]', '', form)).rstrip('_-')}{_marker(word, usual)} [% spelt {form}]"


def _marker(word: Word, usual: str) -> str:
    if word.label == usual:
        return ""
    tag = word.label if word.kind == "word" else _double_tag(word)
    return f"@s:{tag}" if tag else f"@z:{word.kind}"


def _code(about: dict[str, Any]) -> str:
    name = one_line(about.get("code")) or one_line(about.get("name"))
    letters = re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKD", name).upper())
    return letters[: 7 if name.isupper() and len(letters) < 7 else 3] or "SPK"


def _name(about: dict[str, Any]) -> str:
    return regex.sub(r"[^\w'.-]+", "_", one_line(about.get("name"))).strip("_") or "Unnamed"


def _role(about: dict[str, Any]) -> str:
    role = one_line(about.get("role")).title()
    return role if role in _ROLES.split() else "Participant"


def _age(years: object) -> str:
    if not isinstance(years, int | float) or not 0 <= years < 150:
        return ""
    whole, months = divmod(round(12 * years), 12)
    return f"{whole};{months:02}."
