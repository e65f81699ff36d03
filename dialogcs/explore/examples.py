"""Numbered examples for a paper."""

import tomllib
import zipfile
from importlib.resources import files
from pathlib import Path

from corpora_adapters import Transcripts
from corpora_adapters.interface import PathLike, language_code, language_name, replacing
from dialogcs.errors import AnalysisError, InputError
from dialogcs.explore.picks import Picks, picked_rows
from dialogcs.explore.setting import Style, set_examples
from dialogcs.explore.talk import Talk

STYLES: dict[str, Style] = tomllib.loads(files("dialogcs.explore").joinpath("styles.toml").read_text(encoding="utf-8"))
"""The templates of each format."""


def format_of(path: PathLike) -> str:
    """The format that a file's name asks for."""
    for name, style in STYLES.items():
        if Path(path).suffix.lower() == style["suffix"]:
            return name
    raise InputError("examples are written as .docx, .tex, .html or .txt.", path)


def _document(transcripts: Transcripts, examples: Picks, style: Style, italic: str | None, start: int) -> str:
    if not isinstance(start, int) or start < 1:
        raise AnalysisError(f"`start=` is the first example's number, 1 or more, not {start!r}.")
    transcripts = Transcripts.of(transcripts)
    talk = Talk.of(transcripts)
    language = None if italic is None else language_code(italic)
    if language is not None and language not in (label.code for label in talk.labels):
        raise AnalysisError(f"`italic=` asks for {language_name(language)}, but no word has that tag.")
    return set_examples(talk, style, picked_rows(talk, transcripts, examples), start, language)


def format_examples(
    transcripts: Transcripts, examples: Picks, format: str = "text", *, italic: str | None = None, start: int = 1
) -> str:
    """Set examples with their numbers, sources and speakers, and any glosses and translations.

    The switched words are in italics: those outside the conversation's main language or, in an example of one
    bilingual utterance, outside that utterance's.

    Args:
        transcripts: The corpus, or a ConvoKit corpus.
        examples: For each example, an utterance's id, a stretch such as ``"kitchen:3..kitchen:5"``, or a list of
            either. Or a table: rows of ``episodes`` or ``switches``, or the explorer's list from ``read_picks``.
        format: ``text``, ``latex`` or ``html``. For Word, see ``write_examples``.
        italic: A language to put in italics throughout, in place of the switched words.
        start: The first example's number.

    Returns:
        The examples as one document.

    Example:
        >>> import pandas as pd
        >>> from corpora_adapters import read
        >>> words = {"word": ["voy", "al", "store"], "language": ["spa", "spa", "eng"]}
        >>> talk = read(pd.DataFrame({"conversation": "shop", "utterance": "u1", "speaker": "Ana", **words}))
        >>> print(format_examples(talk, talk.utterances).strip())
        (1) shop; English between asterisks
            Ana: voy al *store*
    """
    if format not in ("text", "latex", "html"):
        raise AnalysisError(f"`format=` is text, latex or html, not {format!r}. write_examples makes Word files.")
    return _document(transcripts, examples, STYLES[format], italic, start)


def write_examples(
    transcripts: Transcripts, examples: Picks, path: PathLike, *, italic: str | None = None, start: int = 1
) -> Path:
    """Write numbered examples to a file, exactly as the explorer exports them.

    Args:
        transcripts, examples, italic, start: As in ``format_examples``.
        path: A ``.docx``, ``.tex``, ``.html`` or ``.txt`` file.

    Returns:
        The file's path.

    Example:
        >>> from corpora_adapters import read
        >>> talk = read("examples/kitchen.csv")
        >>> write_examples(talk, talk.utterances[:2], "examples.docx").name
        'examples.docx'
    """
    style = STYLES[format_of(path)]
    document = _document(transcripts, examples, style, italic, start)
    with replacing(path) as scratch:
        if "parts" in style:
            with zipfile.ZipFile(scratch, "w") as archive:
                for name, text in {**style["parts"], "word/document.xml": document}.items():
                    archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        else:
            scratch.write_bytes(document.encode())
    return Path(path)
