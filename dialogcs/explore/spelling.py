"""How tokens are set for a reader: what stands between them, how an utterance ends, and which way it runs."""

import re

import numpy as np
import pandas as pd
import regex

from dialogcs.wording import printable

_CLOSING = re.compile(r"[.,;:!?)\]…।॥،؟。、，！？]+")
_OPENING = re.compile(r"[(\[¿¡]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_CHAT_CODES = re.compile(r"\[[^\[\]]*\]|\(\.+\)|[<>,]")
_CHAT_REMARKS = {"xxx": "unclear", "yyy": "unclear", "www": "not transcribed"}
CHAT_REMARK = re.compile("&=|xxx|yyy|www")
_CHAT_WORD = re.compile(r"(?![&+0#])\W*[^\W\d]")
_MAY_HAVE_CODES = re.compile(r"[\x15\[(+@<&_]|xxx|yyy|www")
# What stands for CHAT's codes in a translation. Its other square brackets are the translator's.
_IN_TRANSLATIONS = {
    r"\x15.*?\x15|\s*\[\?\]|\s*\(\.+\)|\+[<,^+](?=\s)|\+\"(?=\s)|@s\b[:\w&+]*|[<>]|&=\S+|(?<=\[)= ?": "",
    r"\[/+\]": "[repair]",
    r"\s*\+\.\.[.?]": "…",
    r"\s*\+/+[.?]": "—",
    r"\b(xxx|yyy)\b": "[unclear]",
    r"\bwww\b(?!\.\w)": "[not transcribed]",
    "_": " ",
}


def runs_leftward(word: str) -> bool | None:
    """Whether a word is written from right to left; ``None`` for one with no letter, which follows its line."""
    if not any(map(str.isalpha, word)):
        return None
    return _RIGHT_TO_LEFT.search(word) is not None


def gaps(tokens: pd.DataFrame, first: np.ndarray) -> np.ndarray:
    """What stands before each token: a space or nothing. ``first`` marks the first token of each utterance.

    Where the tokens have their places in the text, these decide. Otherwise punctuation hugs its word.
    """
    places = tokens.reindex(columns=["char_start", "char_end"]).to_numpy(float, na_value=np.nan)
    codes, texts = pd.factorize(tokens["text"].to_numpy(), use_na_sentinel=False)
    closing = np.array([bool(_CLOSING.fullmatch(str(text))) for text in texts], dtype=bool)[codes]
    opening = np.array([bool(_OPENING.fullmatch(str(text))) for text in texts], dtype=bool)[codes]
    touching = np.where(np.isnan(places[:, 0]), closing | np.roll(opening, 1), places[:, 0] == np.roll(places[:, 1], 1))
    return np.array([" ", ""], dtype=object)[(touching | first).astype(int)]


def chat_word(word: str) -> str:
    """A word without the signs by which CHAT joins its parts: ``New_York`` and ``bird+house``."""
    return word.replace("_", " ").replace("+", "-")


def chat_translation(text: str) -> str:
    """A translation without the CHAT codes that were copied into it."""
    if _MAY_HAVE_CODES.search(text):
        for codes, plain in _IN_TRANSLATIONS.items():
            text = re.sub(codes, plain, text)
    return text


def chat_terminator(text: str) -> str:
    """The punctuation for the code that ends a CHAT utterance, such as ``+...`` for trailing off."""
    code = text.rpartition(" ")[2]
    if code == ".":
        return code
    if code.endswith("]"):  # Postcodes follow the terminator.
        code = _CHAT_CODES.sub(" ", text).rstrip().rpartition(" ")[2]
    if code.endswith(("?", "!")):
        return code[-1]
    if code.startswith("+"):
        return {"+...": "…", "+/.": "—", "+//.": "—", '+"/.': ":"}.get(code, ".")
    return "." if code.endswith(".") else ""


def chat_remarks(text: str) -> dict[int, str]:
    """What a CHAT utterance has besides words, as ``[unclear]`` and ``[laugh]``, by the number of words before it."""
    remarks: dict[int, list[str]] = {}
    words = 0
    for item in _CHAT_CODES.sub(" ", text).split():
        remark = item[2:].replace(":", " ") if item.startswith("&=") else _CHAT_REMARKS.get(item.partition("@")[0])
        if remark:
            remarks.setdefault(words, []).append(f"[{printable(chat_word(remark))}]")
        elif _CHAT_WORD.match(item):
            words += 1
    return {position: " ".join(said) for position, said in remarks.items()}
