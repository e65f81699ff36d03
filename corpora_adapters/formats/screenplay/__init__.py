"""Screenplays as PDF, plain text, Fountain or Final Draft. A scene is a conversation; only speech is kept."""

import re
from collections import Counter

import pandas as pd

from corpora_adapters.building.accounting import count_words, left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import PathLike, Source
from corpora_adapters.formats.screenplay.classify import classify
from corpora_adapters.formats.screenplay.cues import parse_cue
from corpora_adapters.formats.screenplay.fdx import fdx_lines
from corpora_adapters.formats.screenplay.fountain import fountain_lines, has_title_page
from corpora_adapters.formats.screenplay.lines import Line, Role
from corpora_adapters.formats.screenplay.speeches import Speech, gather_speeches
from corpora_adapters.formats.screenplay.spellings import near_spellings, split_characters
from corpora_adapters.formats.screenplay.text import text_rows
from corpora_adapters.options import ReadOptions

__all__ = ["Role", "near_spellings", "parse_script", "read", "recognises", "script_lines", "split_characters"]

_UNSPOKEN = {
    "action": (Role.ACTION, Role.HEADING, Role.TRANSITION),
    "direction": (Role.PARENTHETICAL, Role.DIALOGUE),
    "title or page furniture": (Role.FURNITURE, Role.OTHER),
}
_JOINT = re.compile(r" AND |&|/|,")


def recognises(source: Source, options: ReadOptions) -> bool:
    """A text is a script if it has speeches under scene headings, or recurring names above their speeches."""
    if source.suffix != ".txt":
        return True
    lines = classify(text_rows(source.head(options.encoding).split("\n")[:1000]), [])
    cues = [line for line in lines if line.role is Role.CUE]
    if any(parse_cue(line.text).key == "INT" for line in cues):  # An interviewer.
        return False
    if cues and any(line.role is Role.HEADING for line in lines):
        return True
    stacked = [line for line in cues if line.cells and not line.text.endswith(":")]
    names = Counter(cue.key for line in stacked if (cue := parse_cue(line.text)).capitals)
    return len(names) > 1 and sum(times for times in names.values() if times > 1) >= max(4, 0.04 * len(lines))


def read(source: Source, options: ReadOptions) -> Document:
    """The script's speeches. Scenes are numbered from 1 by their headings; 0 is before the first."""
    lines, everything, notes = parse_script(source, options)
    if (doubtful := [line for line in lines if line.role is Role.TRANSLATION]) and not options.unnamed_lines:
        advice = 'Give `unnamed_lines="speech"` or `unnamed_lines="translation"`; `script_lines` shows them all.'
        note = doubtful[0].note("", f"{doubtful[0].text!r} may translate the line above, or may be a switch. {advice}")
        raise InputError(note.message, source, note.line)
    said = [(speech, text) for speech in everything if (text := speech.text) and speech.name]
    if not said:
        raise InputError(
            "no speech was found: a script has each character's name above the speech, or before it with "
            "a tab or a colon. See how the lines were read with `script_lines`.",
            source,
        )
    speeches = [speech for speech, _ in said]
    if silent := [speech for speech in everything if not (speech.name and speech.text)]:
        message = "cues with no name, or with only a direction under them, were left out."
        notes.append(silent[0].start.note("cue with no speech", message, len(silent)))
    if unnamed := [speech for speech in speeches if speech.cue.name in speech.cue.extensions]:
        message = f"cues with no name became the speaker {unnamed[0].name!r}. Name it in a speaker table."
        notes.append(unnamed[0].start.note("voice with no name", message, len(unnamed)))
    if not any(line.role is Role.HEADING for line in lines):
        notes.append(Note("no scene headings", "the whole script is one conversation."))
    spoken = sum(bool(line.spoken) for line in lines)
    if spoken < 0.12 * len(lines) - 5:
        message = f"only {spoken:,} of {len(lines):,} lines were read as speech. Check with `script_lines`."
        notes.append(Note("little speech", message))
    notes += _unspoken(lines, [speech.text for speech in silent])
    film = source.label
    utterances: dict[str, list] = {
        "conversation": [f"{film}:{speech.scene}" for speech in speeches],
        "speaker": [f"{film}:{speech.name}" for speech in speeches],
        "text": [text for _, text in said],
        "line": [speech.start.number for speech in speeches],
        "extension": [", ".join(speech.cue.extensions) or None for speech in speeches],
        "continued": [speech.cue.continued for speech in speeches],
        "dual": [speech.start.dual for speech in speeches],
        "directions": ["; ".join(speech.directions) or None for speech in speeches],
    }
    if speeches[0].start.page:
        utterances["page"] = [speech.start.page for speech in speeches]
    names = list(dict.fromkeys(speech.name for speech in speeches))
    scenes = {speech.scene: speech.heading for speech in speeches}
    return Document(
        utterances,
        speakers={
            "speaker": [f"{film}:{name}" for name in names],
            "name": names,
            "film": [film] * len(names),
            "joint": _joint(names),
        },
        conversations={
            "conversation": [f"{film}:{scene}" for scene in scenes],
            "film": [film] * len(scenes),
            "heading": list(scenes.values()),
        },
        notes=notes,
    )


def _unspoken(lines: list[Line], nameless: list[str]) -> list[Note]:
    """Notes that count the words that are not kept. A cue is a name, and is not counted."""
    notes = left_out("speech with no name", "it was left out.", list(filter(None, nameless)))
    for topic, roles in _UNSPOKEN.items():
        own = [line for line in lines if line.role in roles and line.spoken != line.text]
        if words := count_words(line.text for line in own) - count_words(line.spoken for line in own):
            notes.append(own[0].note(topic, "it is no speech, and was left out.", len(own))._replace(words=words))
    return notes


def _joint(names: list[str]) -> list[bool]:
    """Which names are those of several characters who speak at once, as RANI AND VIJAY."""
    known = set(names)
    return [len(parts := _JOINT.split(name)) > 1 and any(part.strip() in known for part in parts) for name in names]


def script_lines(path: PathLike | Source, options: ReadOptions | None = None) -> pd.DataFrame:
    """Each line of a script with the role that it was given, to check a parse by.

    Args:
        path: The script, in any of its formats.
        options: Its ``encoding`` and ``unnamed_lines`` are used.

    Returns:
        The columns ``page`` (where there are pages), ``line`` (of the file; in a PDF, of the page), ``role``
        (a ``Role``'s value), ``text``, and ``spoken`` (what was kept). Empty lines are left out. A line that
        holds both a cue and a speech, or two speeches side by side, has a row for each.

    Example:
        >>> script_lines("examples/chai-script.txt")["role"].tolist()[:3]
        ['heading', 'action', 'cue']
    """
    lines, _, _ = parse_script(Source.of(path), options or ReadOptions())
    rows = [(line.page, line.number, str(line.role), line.text, line.spoken) for line in lines]
    table = pd.DataFrame(rows, columns=["page", "line", "role", "text", "spoken"])
    return table.astype({"page": "Int64", "line": int})


def parse_script(source: Source, options: ReadOptions) -> tuple[list[Line], list[Speech], list[Note]]:
    """Tell the format by the suffix or the first bytes, and parse."""
    notes: list[Note] = []
    start = source.data(1024)
    if source.suffix == ".pdf" or start.startswith(b"%PDF-"):
        from corpora_adapters.formats.screenplay.pdf import pdf_rows

        lines = classify(pdf_rows(source, notes), notes)
    elif source.suffix == ".fdx" or b"<FinalDraft" in start:
        lines = fdx_lines(source)
    else:
        text = source.lines(options.encoding)
        lines = fountain_lines(text) if _is_fountain(source, text) else classify(text_rows(text), notes)
    return lines, gather_speeches(lines, options, notes), notes


def _is_fountain(source: Source, text: list[str]) -> bool:
    """Fountain is often saved as .txt. Then its title page tells it from other flush-left scripts."""
    if source.suffix in (".fountain", ".spmd"):
        return True
    if not has_title_page("\n".join(text[:5])):
        return False
    written = [line for line in text if line.strip()]
    laid_out = sum(line[0] in " \t" or "\t" in line or ": " in line[:20] for line in written[12:])
    return laid_out < 0.2 * len(written)
