"""How long each format takes to read, beside its library alone: ``python -m experiments.formats``.

The conversation is invented, and is written at the size of a long recording and at ten times that.
"""

import json
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import docx
import pympi
import pysubs2
from praatio import textgrid

from corpora_adapters import read
from corpora_adapters.formats.elan.writing import write_elan
from experiments.markdown import show

USUAL = 2000
WORDS = "hola mañana tengo un examen muy largo pues yo también but I will be late see you there no problem".split()  # noqa: SIM905

Turns = list[tuple[int, str, str]]
"""Each turn's second, speaker and text."""


def conversation(size: int) -> Turns:
    rng = random.Random(0)
    return [(2 * n, ("Nuria", "Teo")[n % 2], " ".join(rng.choices(WORDS, k=8)) + ".") for n in range(size)]


def _clock(second: int) -> str:
    return time.strftime("%H:%M:%S", time.gmtime(second))


def _praat(turns: Turns) -> str:
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {2 * len(turns)}"]
    lines += ["tiers? <exists>", "size = 2", "item []:"]
    for number, speaker in enumerate(("Nuria", "Teo"), 1):
        lines += [f"item [{number}]:", 'class = "IntervalTier"', f'name = "{speaker}"', *lines[3:5]]
        lines.append(f"intervals: size = {len(turns)}")
        for at, (second, name, text) in enumerate(turns, 1):
            label = text if name == speaker else ""
            lines += [f"intervals [{at}]:", f"xmin = {second}", f"xmax = {second + 2}", f'text = "{label}"']
    return "\n".join(lines)


def _exmaralda(turns: Turns) -> str:
    points = "\n".join(f'<tli id="T{second}" time="{second}"/>' for second in range(0, 2 * len(turns) + 1, 2))
    tiers = [
        f'<tier speaker="{speaker}" category="v" type="t">'
        + "\n".join(
            f'<event start="T{at}" end="T{at + 2}">{text} </event>' for at, name, text in turns if name == speaker
        )
        + "</tier>"
        for speaker in ("Nuria", "Teo")
    ]
    body = f"<common-timeline>{points}</common-timeline>{''.join(tiers)}"
    return f"<basic-transcription><basic-body>{body}</basic-body></basic-transcription>"


def texts(turns: Turns) -> dict[str, str]:
    """The conversation in each format that is text, by file name."""
    trs = (f'<Turn speaker="{name}" startTime="{at}" endTime="{at + 2}">{text}</Turn>' for at, name, text in turns)
    messages = [{"sender_name": name, "timestamp_ms": 1000 * at, "content": text} for at, name, text in turns]
    segments = [{"start": at, "end": at + 2, "speaker": name, "text": text} for at, name, text in turns]
    log = [{"role": "user" if name == "Nuria" else "assistant", "content": text} for _, name, text in turns]
    return {
        "praat.TextGrid": _praat(turns),
        "exmaralda.exb": _exmaralda(turns),
        "transcriber.trs": "\n".join(["<Trans>", *trs, "</Trans>"]),
        "subtitles.vtt": "WEBVTT\n"
        + "".join(f"\n{_clock(at)}.000 --> {_clock(at + 2)}.000\n{name}: {text}\n" for at, name, text in turns),
        "whisper.json": json.dumps({"segments": segments}, indent=1),
        "messenger.json": json.dumps({"participants": [], "messages": messages}, indent=1),
        "chat-model.jsonl": "\n".join(json.dumps({"messages": log[at : at + 10]}) for at in range(0, len(log), 10)),
        "otter.txt": "".join(f"{name}  {_clock(at)}\n{text}\n\n" for at, name, text in turns),
        "plain.txt": "".join(f"{name}: {text}\n" for _, name, text in turns),
        "jefferson.txt": "".join(f"{name}: (.) [{text.replace('a ', 'a:: ')}\n" for _, name, text in turns),
    }


def write_all(folder: Path, size: int) -> list[Path]:
    turns, document = conversation(size), docx.Document()
    for name, text in texts(turns).items():
        (folder / name).write_text(text, encoding="utf-8")
    last = document.add_paragraph()
    for _, name, text in turns:
        last.insert_paragraph_before(f"{name}: {text}")
    document.save(str(folder / "word.docx"))
    write_elan(read(folder / "praat.TextGrid", unmarked="spa"), folder)
    (folder / "praat.eaf").rename(folder / "elan.eaf")
    return sorted(folder.iterdir())


LIBRARIES: dict[str, tuple[str, Callable[[Path], object]]] = {
    ".TextGrid": ("praatio", lambda path: textgrid.openTextgrid(str(path), False)),
    ".vtt": ("pysubs2", lambda path: pysubs2.load(str(path))),
    ".docx": ("python-docx", lambda path: [one.text for one in docx.Document(str(path)).paragraphs]),
    ".eaf": ("pympi", lambda path: pympi.Elan.Eaf(str(path))),
    ".exb": ("ElementTree", ElementTree.parse),
    ".trs": ("ElementTree", ElementTree.parse),
    ".json": ("json", lambda path: json.loads(path.read_bytes())),
    ".jsonl": ("json", lambda path: list(map(json.loads, path.read_bytes().splitlines()))),
}


def milliseconds(work: Callable[[Path], object], path: Path) -> int:
    """The least processor time of three runs."""
    runs = []
    for _ in range(3):
        start = time.process_time()
        work(path)
        runs.append(time.process_time() - start)
    return round(1000 * min(runs))


def row(usual: Path, large: Path) -> dict[str, object]:
    name, alone = LIBRARIES.get(large.suffix, ("", None))
    ours = {f"{USUAL:,} turns (ms)": milliseconds(read, usual), f"{10 * USUAL:,} turns (ms)": milliseconds(read, large)}
    return {"File": large.name, **ours, "Library": name, "Library alone (ms)": alone and milliseconds(alone, large)}


def main() -> None:
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        show("Reading", map(row, write_all(Path(usual), USUAL), write_all(Path(large), 10 * USUAL)))


if __name__ == "__main__":
    main()
