"""``dialogcs fetch``."""

from pathlib import Path
from typing import Annotated

import typer

from dialogcs.cli.common import progress, say


def fetch(
    name: Annotated[str, typer.Argument(help="miami, siarad, or a language: cym, Welsh.", show_default=False)],
    treebank: Annotated[
        bool, typer.Option("--treebank", help="Get the language's treebank, for --pos, in place of its word list.")
    ] = False,
    to: Annotated[Path | None, typer.Option(help="The folder, in place of your cache.", metavar="DIR")] = None,
    mirror: Annotated[
        str | None, typer.Option(help="A server that holds the files, in place of GitHub.", metavar="URL")
    ] = None,
) -> None:
    """Download a Bangor corpus, or a language's word list or treebank; check it, and print its licence.

    The word lists are those of Unicode's Unilex, for about a thousand languages. For Welsh and English:

        dialogcs fetch cym
        dialogcs tag talk.csv --languages cym,eng
    """
    from corpora_adapters.interface import CORPORA, UNILEX, download, list_file

    if treebank:
        _fetch_treebank(name, to, mirror)
        return
    if corpus := CORPORA.get(name.lower()):
        folder = download(corpus, to, mirror, progress)
        say(f"{corpus.title}: {len(corpus.checksums())} files, checksums verified.")
        say(f"Licence: {corpus.licence}\nCite: {corpus.citation}\n\n{folder}")
        return
    from corpora_adapters.interface import language_code, language_name
    from dialogcs.lid import supported_languages

    file = list_file(name)
    path = download(UNILEX, to, mirror, progress, only=[file]) / file
    code = language_code(Path(file).stem.partition("-")[0])
    say(f"{UNILEX.title}: {language_name(code)}, checksum verified.")
    say(f"Licence: {UNILEX.licence}\nCite: {UNILEX.citation}")
    if code in supported_languages():
        say(f"dialogcs has its own list for {code}. To tag with this one instead, give --word-list {code}=FILE.")
    else:
        say(f"To tag with it, name {code} in --languages{f', and give --word-list {code}=FILE' if to else ''}.")
    say(f"\n{path}")


def _fetch_treebank(name: str, to: Path | None, mirror: str | None) -> None:
    from corpora_adapters.interface import TREEBANKS, download, language_code, treebank_files, treebank_licence

    code = language_code(name)
    files = treebank_files(code)
    folder = download(TREEBANKS, to, mirror, progress, only=files)
    places = sorted({Path(file).parent for file in files})
    for place in places:
        say(f"{place.parent} at {place.name[:7]}: checksums verified. Licence: {treebank_licence(str(place.parent))}.")
    say(f"Cite: {TREEBANKS.citation}")
    say(f"To tag with it, give --pos{f' and --treebank {code}=FILE for each CoNLL-U file' if to else ''}.\n")
    say("\n".join(str(folder / place) for place in places))
