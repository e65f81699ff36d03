"""The word lists of Unicode's Unilex project: which there are, and which have been fetched."""

from pathlib import Path

from corpora_adapters.errors import InputError
from corpora_adapters.files.fetching import CORPORA, Published
from corpora_adapters.language.tags import language_code, language_name

UNILEX = Published(
    "unilex",
    "Unilex word frequencies",
    "https://raw.githubusercontent.com/unicode-org/unilex/b3a9ae27a0c29eac217bb15a75c6f8d8efb15d17/data/frequency",
    "Unicode-DFS-2016.",
    "Unicode, Inc. The Unilex project. https://github.com/unicode-org/unilex",
)


def list_files(language: str) -> tuple[str, ...]:
    """The names of the lists for an ISO 639-3 code: one, or one for each dialect or script, or none."""
    from langcodes import standardize_tag

    names = UNILEX.checksums()
    for tag in (language, standardize_tag(language), standardize_tag(language, macro=True)):
        if f"{tag}.txt" in names:
            return (f"{tag}.txt",)
        if varieties := [name for name in names if name.startswith(f"{tag}-")]:
            return tuple(varieties)
    return ()


def list_file(name: str) -> str:
    """The list that a user asks for: by a language's code or name, or by the list's own name, as ``rm-sursilv``."""
    if exact := [file for file in UNILEX.checksums() if file.lower() == f"{name.strip().lower()}.txt"]:
        return exact[0]
    try:
        language = language_code(name)
    except InputError:
        raise InputError(
            f"{name!r} is no corpus or language. Give {', '.join(CORPORA)}, or a language's code or name: cym, Welsh."
        ) from None
    files = list_files(language)
    if not files:
        raise InputError(
            f"Unilex has no word list for {language_name(language)} ({language}). Tag it from a list of your own, "
            f'`word_lists={{"{language}": "FILE"}}`, or from some text in it, `samples={{"{language}": "FILE"}}`.'
        )
    if len(files) > 1:
        names = ", ".join(file.removesuffix(".txt") for file in files)
        raise InputError(f"Unilex has several lists for {language_name(language)}. Fetch one of {names}.")
    return files[0]


def fetched_list(language: str) -> Path | None:
    """The list of a language in the user's cache, if it has been fetched."""
    found = [path for name in list_files(language) if (path := UNILEX.cache() / name).is_file()]
    if len(found) > 1:
        raise InputError(
            f"several lists for {language_name(language)} have been fetched. Choose one, as in "
            f'`word_lists={{"{language}": "{found[0].as_posix()}"}}`.'
        )
    return found[0] if found else None
