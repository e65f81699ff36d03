"""WhatsApp exports from Android and iPhone, in any locale's dates and clock."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.messages import NOTICE, Message, chat_document
from corpora_adapters.formats.whatsapp.notices import ATTACHMENT, is_sender, own_words
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.times import HALF_DAY, parse_times

__all__ = ["read", "recognises", "without_companions"]

_GAP = r"(?:[^\S\n]|[\u200e\u200f\u202a-\u202e\ufeff]){0,4}+"
_HALF = "(?:" + HALF_DAY.replace(" ?", " ").replace(" ", _GAP) + ")?"
_DATE = rf"(?P<date>\d{{1,4}}{_GAP}[-/.]{_GAP}\d\d?{_GAP}[-/.]{_GAP}\d{{1,4}})\.?"
_TIME = rf"(?P<time>{_HALF}{_GAP}\d\d?(?:[:.]|{_GAP}h{_GAP})\d\d(?:[:.]\d\d)?{_GAP}{_HALF})"
_AT = rf"[,،]?{_GAP}(?:(?:at|à|às|um|klo|kl\.|г\.,?){_GAP})?"
# Android; iPhone; older iPhones; messages copied out of the app. A file is in one of these. A line in another
# was pasted into a message.
_STYLES = [
    re.compile(rf"^{_GAP}{style}{_GAP.replace('u200e', 'u200f')}", re.I | re.M)
    for style in (
        rf"{_DATE}{_AT}{_TIME}{_GAP}[-–]",
        rf"\[{_GAP}{_DATE}{_AT}{_TIME}{_GAP}\]",
        rf"{_DATE}{_AT}{_TIME}:(?= )",
        rf"\[{_TIME}{_AT}{_DATE}\]",
    )
]
_MOST_PASTED = 50
_SENDER = re.compile(r"([^\n]{1,100}?)(?::(?:[^\S\n]|$|(?=\u200e))|：)", re.M)
_BARE_SENDER = re.compile(r"([^\n]{1,100}?)[:：] ?")  # Some exports have no space after the colon.
_AROUND_NAME = re.compile(r"[\u200e\u200f\u202a-\u202e\u2066-\u2069]|^\W{0,2}~")


def _style(head: str) -> re.Pattern[str] | None:
    """The style of the first stamped line, if that is near the top."""
    for line in [line for line in head.split("\n", 40)[:40] if line.strip()][:6]:
        if style := next((style for style in _STYLES if style.match(line)), None):
            return style
    return None


def recognises(source: Source, options: ReadOptions) -> bool:
    return _style(source.head(options.encoding)) is not None


def without_companions(sources: list[Source]) -> list[Source]:
    """Less the pictures and documents that were exported along with a chat."""
    attached = {
        (chat.folder, found[found.lastindex or 0].strip())
        for chat in sources
        if re.fullmatch(r"(?i)(_chat|.*whatsapp.*)\.txt", chat.name)
        for found in ATTACHMENT.finditer(chat.data().decode(errors="replace").replace("\r", ""))
    }
    return [source for source in sources if source.named or (source.folder, source.name) not in attached]


def read(source: Source, options: ReadOptions) -> Document:
    """The messages that people typed. A silence of more than ``options.gap_hours`` starts a conversation."""
    text = "\n".join(source.lines(options.encoding))
    style = _style(text[: 2**16])
    if style is None:
        raise InputError("no line starts with a date and time, as in '31/12/2024, 21:41 - Ana: hola'.", source)
    first, *pieces = style.split(text)
    dates, clocks = (pieces[style.groupindex[name] - 1 :: 3] for name in ("date", "time"))
    bodies = pieces[2::3]
    lines = np.cumsum([first.count("\n") + 1, *(body.count("\n") for body in bodies[:-1])])
    stamps = [f"{date} {clock}" for date, clock in zip(dates, clocks, strict=True)]
    times = parse_times(pa.array(stamps, pa.string()), options.date_order)
    if (wrong := np.isnan(times.seconds)).any():
        cause = f"{stamps[wrong.argmax()]!r} is no date in the order that the others have."
        raise InputError(f"{cause} Correct it, or give `date_order=`.", source, int(lines[wrong.argmax()]))
    names, texts, written = _messages(bodies, iphone=style is not _STYLES[0])
    pasted = _pasted(times.seconds, names)
    messages = [Message("", "", times.seconds[0], 1, first, NOTICE)] if first.strip() else []
    for name, text, body, start, line, old in zip(names, texts, written, times.seconds, lines, pasted, strict=True):
        reason = NOTICE if text != body and len(text.split()) != len(body.split()) else ""
        message = Message(name, text, start, int(line), body, reason if name else "system notice")
        messages.append(message.left_out("pasted message") if old else message)
    document = chat_document(source, options, messages)
    document.notes += times.notes
    return document


def _pasted(seconds: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Short runs of messages that go back a day, or over an hour under a name that is nowhere else in the chat."""
    age = np.maximum.accumulate(seconds) - seconds
    back = age > 3600
    odd = back & (names != "") & ((age > 86400) | ~pd.Series(names).isin(names[~back]).to_numpy())
    run = np.cumsum(~back)
    short = np.bincount(run, back) <= min(_MOST_PASTED, len(seconds) / 3)
    return back & (short & (np.bincount(run, odd) > 0))[run]


def _messages(bodies: list[str], *, iphone: bool) -> np.ndarray:
    """Each message's sender, their own words, and all that follows the name. A system notice has only the last."""
    top = bodies[:1000]
    spaced = sum(bool(_SENDER.match(body)) for body in top)
    sender = _SENDER if 2 * spaced > sum(":" in body for body in top) else _BARE_SENDER
    matches = list(map(sender.match, bodies))
    labels = {found[1] for found in matches if found}
    senders = {label: " ".join(_AROUND_NAME.sub("", label).split()) for label in labels if is_sender(label)}
    rows = []
    for body, found in zip(bodies, matches, strict=True):
        name = senders.get(found[1], "") if found else ""
        rest = body[found.end() :].rstrip() if found and name else body
        rows.append((name, own_words(rest, iphone=iphone) if name else "", rest.strip()))
    return np.array(rows, dtype=object).T
