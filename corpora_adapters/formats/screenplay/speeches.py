"""From lines with roles to speeches in scenes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from corpora_adapters.errors import Note
from corpora_adapters.formats.screenplay.asides import mark_translations, mark_unbracketed_directions, strip_brackets
from corpora_adapters.formats.screenplay.cues import Cue, parse_cue
from corpora_adapters.formats.screenplay.lines import Line, Role
from corpora_adapters.options import ReadOptions


@dataclass
class Speech:
    """What one character says under one cue, with its continuation on the next page."""

    scene: int
    heading: str | None
    cue: Cue
    start: Line
    name: str = ""
    lines: list[Line] = field(default_factory=list)
    directions: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The spoken words. A word that was broken at its hyphen is whole again."""
        parts: list[str] = []
        for line in self.lines:
            if line.spoken:
                broken = parts and parts[-1].endswith("-") and parts[-1][-2:-1].isalnum() and line.right
                parts += [line.spoken] if not parts or (broken and line.spoken[0].isalnum()) else [" ", line.spoken]
        return "".join(parts)


def gather_speeches(lines: list[Line], options: ReadOptions, notes: list[Note]) -> list[Speech]:
    """The speeches in order. Lines in them that turn out not to be spoken have their roles changed."""
    speeches = _under_cues(lines, notes)
    _name(speeches)
    for speech in speeches:
        said = [line for line in speech.lines if line.role is Role.DIALOGUE]
        speech.directions = [*speech.cue.directions, *(strip_brackets(said, notes) if said else ())]
        if speech.directions and (under := parse_cue(f"{speech.name} ({speech.directions[0]})")).extensions:
            speech.cue = speech.cue._replace(extensions=speech.cue.extensions or under.extensions)
    parts = [speech.lines for speech in speeches]
    mark_unbracketed_directions(parts, {word for speech in speeches for word in speech.name.split()}, notes)
    mark_translations(parts, options, notes)
    return speeches


def _under_cues(lines: list[Line], notes: list[Note]) -> list[Speech]:
    speeches: list[Speech] = []
    scene, heading, current = 0, None, None
    lines = [line for line in lines if line.role not in (Role.FURNITURE, Role.OTHER)]
    for at, line in enumerate(lines):
        if line.role is Role.CUE and not line.goes_on:
            cue = parse_cue(_whole(lines, at))
            if not (current and line.turned and cue.continued and _same_voice(current.cue, cue)):
                current = Speech(scene, heading, cue, line)
                speeches.append(current)
        elif line.role is Role.DIALOGUE and current:
            current.lines.append(line)
        elif line.role is Role.DIALOGUE and speeches and speeches[-1].scene == scene:
            current = Speech(scene, heading, speeches[-1].cue._replace(continued=True), line, lines=[line])
            speeches.append(current)
        elif line.role is Role.DIALOGUE:
            current = Speech(scene, heading, parse_cue("UNNAMED"), line, lines=[line])
            speeches.append(current)
            notes.append(line.note("speech with no cue", "it was given to the speaker UNNAMED."))
        elif not line.goes_on:
            current = None
            if line.role is Role.HEADING:
                scene, heading = scene + 1, _whole(lines, at)
                number = heading.partition(" ")[0]  # It may stand in both margins.
                heading = heading.removesuffix(f" {number}") if not number.isalpha() else heading
    return speeches


def _whole(lines: list[Line], at: int) -> str:
    end = at + 1
    while end < len(lines) and lines[end].goes_on:
        end += 1
    return " ".join([line.text for line in lines[at:end]])


def _same_voice(before: Cue, after: Cue) -> bool:
    return before.key == after.key and after.extensions in ((), before.extensions)


def _name(speeches: list[Speech]) -> None:
    """Give each character the commonest spelling of their cues. RANI'S VOICE is RANI."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for speech in speeches:
        spellings[speech.cue.key][speech.cue.name] += 1
    names = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    for speech in speeches:
        cue = speech.cue
        if cue.name.endswith("'S VOICE") and (owner := cue.key.removesuffix("SVOICE")) in names:
            cue = speech.cue = cue._replace(key=owner, extensions=cue.extensions or ("O.S.",))
        speech.name = f"UNNAMED {cue.name}" if cue.name in cue.extensions else names[cue.key]
