"""How well screenplays are parsed: line F1 on the MICA excerpts, and agreement between formats.

The MICA excerpts and their labels are by Baruah and Narayanan (usc-sail/mica-screenplay-parser).
With ``--pages``, five random pages of each Hindi film are saved as pictures, beside the speeches read from them.
"""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from pathlib import Path

import pypdfium2

from corpora_adapters import read
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.screenplay import parse_script, script_lines
from corpora_adapters.formats.screenplay.lines import Row
from corpora_adapters.formats.screenplay.pdf import pdf_rows
from corpora_adapters.options import ReadOptions
from experiments import DATA, OUTPUT

SCRIPTS = DATA / "screenplays"
LABELS = {"heading": "S", "action": "N", "cue": "C", "dialogue": "D", "parenthetical": "E", "transition": "T"}


def labelled_lines(path: Path) -> list[tuple[str, str]]:
    """The annotators' label and ours for each line. Ours is the first role on the line, or O for none."""
    lines = script_lines(path).drop_duplicates("line")
    ours = dict(zip(lines["line"], lines["role"].map(LABELS).fillna("O"), strict=True))
    theirs = path.with_suffix(".labels").read_text().split()
    return [(label, ours.get(number, "O")) for number, label in enumerate(theirs, 1)]


def f1(pairs: Iterable[tuple[str, str]], label: str) -> float:
    """2·TP / (2·TP + FP + FN). A line on which the annotators disagreed counts as not having the label."""
    counts = Counter((theirs == label, ours == label) for theirs, ours in pairs)
    return 2 * counts[True, True] / (2 * counts[True, True] + counts[True, False] + counts[False, True])


def speeches(path: Path) -> list[tuple[str, str]]:
    """Each speech's character and text."""
    transcripts = read(path, "screenplay")
    names = transcripts.speakers.set_index("speaker")["name"]
    return list(zip(transcripts.utterances["speaker"].map(names), transcripts.utterances["text"], strict=True))


def shared(reference: list[tuple[str, str]], other: list[tuple[str, str]]) -> int:
    """How many speeches are the same in both, letter for letter and in order."""
    return sum(block.size for block in SequenceMatcher(None, reference, other, False).get_matching_blocks())


def indented(row: Row) -> str:
    text = ""
    for cell in row.cells:
        text = (text + "  " if text else "").ljust(round(cell.left)) + cell.text
    return "\n" * (row.space > 0.3) + text


def flush(row: Row) -> str:
    return "\n" * (row.space > 0.3) + "\t".join(cell.text for cell in row.cells)


def as_text(pdf: Path, style: Callable[[Row], str], folder: Path) -> Path:
    """The PDF as a converter would save it, with form feeds between the pages."""
    rows = pdf_rows(Source.of(pdf), [])
    path = folder / f"{pdf.stem}.txt"
    text = "\n".join("\f" * (row.number == 1 < row.page) + style(row) for row in rows)
    path.write_text(text, encoding="utf-8")
    return path


def sample_pages() -> None:
    """Draw from every fourth page: those were kept aside while the classifier was written.

    Faults were mended after a first draw, so the pages that are saved are a second draw from the rest.
    """
    folder = OUTPUT / "screenplay-pages"
    folder.mkdir(parents=True, exist_ok=True)
    first, second = random.Random(2018), random.Random(2019)
    for pdf in sorted((SCRIPTS / "hindi").glob("*.pdf")):
        document, (lines, everything, _) = pypdfium2.PdfDocument(pdf), parse_script(Source.of(pdf), ReadOptions())
        aside = {line.page for line in lines if line.page % 4 == 3}
        aside -= set(first.sample(sorted(aside), 5))
        for page in second.sample(sorted(aside), 5):
            document[page - 1].render(scale=1.2).to_pil().save(folder / f"{pdf.stem}-{page}.png")
            kept = [(s.name, [line.spoken for line in s.lines if line.page == page]) for s in everything]
            said = [f"{name}: {' '.join(filter(None, parts))}\n" for name, parts in kept if any(parts)]
            (folder / f"{pdf.stem}-{page}.txt").write_text("".join(said), encoding="utf-8")
    print(f"The pages are in {folder}.")


def main() -> None:
    films = {path.stem: labelled_lines(path) for path in sorted((SCRIPTS / "mica").glob("*.txt"))}
    films["All"] = [pair for pairs in films.values() for pair in pairs]
    print("| MICA excerpt | Cues | Cue F1 | Lines of dialogue | Dialogue F1 |\n|---|---|---|---|---|")
    for name, pairs in films.items():
        count = Counter(theirs for theirs, _ in pairs)
        print(f"| {name} |", " | ".join(f"{count[label]} | {f1(pairs, label):.3f}" for label in "CD"), "|")

    print("\n| Script | Speeches in FDX | The same in Fountain | The same in PDF |\n|---|---|---|---|")
    for name in ("Big-Fish", "Brick-and-Steel"):
        fdx, *others = (speeches(SCRIPTS / "formats" / f"{name}.{kind}") for kind in ("fdx", "fountain", "pdf"))
        print(f"| {name} | {len(fdx)} |", " | ".join(f"{shared(fdx, o)} of {len(o)}" for o in others), "|")

    styles = {
        "Indented text": indented,
        "No indents": flush,
        "Nor empty lines": lambda row: flush(row).strip(),
    }
    print(f"\n| Script | Speeches in PDF | {' | '.join(styles)} |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for pdf in sorted(SCRIPTS.glob("*/*.pdf")):
            reference = speeches(pdf)
            same = [shared(reference, speeches(as_text(pdf, style, Path(folder)))) for style in styles.values()]
            print(
                f"| {pdf.stem} | {len(reference)} |",
                " | ".join(f"{n / len(reference):.1%}" for n in same),
                "|",
            )


if __name__ == "__main__":
    (sample_pages if "--pages" in sys.argv else main)()
