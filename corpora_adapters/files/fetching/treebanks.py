"""Universal Dependencies treebanks: which there are for each language, and which have been fetched."""

from pathlib import Path

from corpora_adapters.errors import InputError
from corpora_adapters.files.fetching import Published
from corpora_adapters.language.tags import language_code, language_name

TREEBANKS = Published(
    "treebanks",
    "Universal Dependencies",
    "https://raw.githubusercontent.com/UniversalDependencies",
    "Each treebank's own, in its LICENSE.txt.",
    "The treebank's makers, whom its page at https://universaldependencies.org names.",
)
_USUAL_LICENCE = "CC BY-SA 4.0"
_OTHER_LICENCES = {
    "UD_Basque-BDT": "CC BY-NC-SA 3.0",
    "UD_English-GUM": "CC BY-NC-SA 4.0",
    "UD_Irish-IDT": "CC BY-SA 3.0",
    "UD_Italian-ISDT": "CC BY-NC-SA 3.0",
    "UD_Turkish-IMST": "CC BY-NC-SA 4.0",
    "UD_Ukrainian-IU": "CC BY-NC-SA 4.0",
}


def treebank_licence(treebank: str) -> str:
    return _OTHER_LICENCES.get(treebank, _USUAL_LICENCE)


def treebank_files(language: str) -> list[str]:
    """The files for an ISO 639-3 code, with their licences. Each is named ``TREEBANK/COMMIT/FILE``."""
    names = list(TREEBANKS.checksums())
    languages = {Path(name).parent: language_code(Path(name).name.split("_")[0]) for name in names if "-ud-" in name}
    wanted = "zho" if language == "cmn" else language
    if files := [name for name in names if languages[Path(name).parent] == wanted]:
        return files
    raise InputError(
        f"dialogcs can fetch treebanks for {', '.join(sorted(set(languages.values())))}, but not for "
        f'{language_name(language)}. Give any CoNLL-U file of it: `treebanks={{"{language}": "FILE"}}`.'
    )


def fetched_treebank(language: str) -> list[Path]:
    """A language's CoNLL-U files in the user's cache."""
    paths = [TREEBANKS.cache() / name for name in treebank_files(language) if name.endswith(".conllu")]
    if not all(path.is_file() for path in paths):
        raise InputError(
            f"parts of speech need a treebank for {language_name(language)}. Run `dialogcs fetch {language} "
            f'--treebank` once, or give a CoNLL-U file: `treebanks={{"{language}": "FILE"}}`.'
        )
    return paths
