"""The flags that ask for language tagging, for every command that takes untagged text."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from corpora_adapters import InputError
from dialogcs.cli.common import flag_in, listed, progress

if TYPE_CHECKING:
    from corpora_adapters import Transcripts
    from dialogcs.lid import Tagger


_flag = flag_in("Tagging")


@lru_cache(maxsize=2)
def _saved(path: Path, version: tuple[int, ...]) -> "Tagger":
    """Loaded once in a process, unless the folder's files change."""
    from dialogcs.lid import Tagger

    return Tagger.load(path)


def _files(flag: str, values: list[str] | None) -> dict[str, str]:
    """The file for each language. A comma parts two of them only before another ``CODE=``."""
    items = [item for value in values or () for item in re.split(r",\s*(?=\w+=)", value)]
    if bad := [item for item in items if "=" not in item]:
        raise InputError(f"{flag} takes a language and a file, as in {flag} cym={bad[0]}.")
    files = dict(item.split("=", 1) for item in items)
    if len(files) < len(items):
        raise InputError(f"{flag} takes one file for each language. Join the files, or for --sample give their folder.")
    return files


@dataclass
class TaggerFlags:
    """Which tagger to use."""

    languages: Annotated[
        str | None, _flag("Tag untagged words as one of these languages: hin,eng.", metavar="CODES")
    ] = None
    word_list: Annotated[
        list[str] | None, _flag("A language's words with their counts: cym=words.csv.", metavar="CODE=FILE")
    ] = None
    sample: Annotated[
        list[str] | None, _flag("Some text in one language alone: que=stories.txt.", metavar="CODE=FILE")
    ] = None
    tagger: Annotated[Path | None, _flag("Tag with a model from `dialogcs lid train`.", metavar="FOLDER")] = None
    language_check: Annotated[
        bool,
        _flag(
            "Stop if the text is mostly in none of the --languages, or a list does not fit it.",
            "--language-check/--no-language-check",
        ),
    ] = True

    @property
    def asked(self) -> bool:
        """Whether there is a tagger to apply."""
        return self.languages is not None or self.tagger is not None or bool(self.word_list or self.sample)

    def build(self) -> "Tagger":
        """The tagger that the flags name. Its word lists or weights are read once in a process."""
        if self.tagger is not None and (self.languages is not None or self.word_list or self.sample):
            raise InputError("give --languages with any lists, or --tagger, not both: a trained tagger has its own.")
        if self.tagger is not None:
            files = sorted(self.tagger.iterdir()) if self.tagger.is_dir() else []
            return _saved(self.tagger.absolute(), tuple(file.stat().st_mtime_ns for file in files))
        if self.languages is None:
            raise InputError("name the languages, as in --languages hin,eng, or give a trained --tagger.")
        from dialogcs.lid import Tagger

        lists, samples = self.word_lists(), _files("--sample", self.sample)
        return Tagger.for_languages(
            listed(self.languages), word_lists=lists, samples=samples, check=self.language_check
        )

    def word_lists(self) -> dict[str, str]:
        """The file that ``--word-list`` gives for each language."""
        return _files("--word-list", self.word_list)

    def files_by_role(self) -> dict[str, Path]:
        """The files that the flags name, under keys such as ``word_list cym``."""
        from corpora_adapters.interface import language_code

        given = {"word_list": self.word_lists(), "sample": _files("--sample", self.sample)}
        return {f"{role} {language_code(name)}": Path(path) for role in given for name, path in given[role].items()}

    def files(self) -> list[Path]:
        """The files that the flags name, which no output may replace."""
        return list(self.files_by_role().values())


@dataclass
class TagFlags(TaggerFlags):
    """Which tagger to use, and how to apply it to transcripts."""

    names: Annotated[Path | None, _flag("Names that count for no language, one a line.", metavar="FILE")] = None
    overrides: Annotated[
        Path | None, _flag("Corrections of anyone's tags, from `tag --uncertain` or the explorer.", metavar="FILE")
    ] = None
    retag: Annotated[bool, _flag("Replace people's tags too, corrections included.", "--retag")] = False
    pos: Annotated[bool, _flag("Give parts of speech to the words that have none.", "--pos")] = False
    treebank: Annotated[
        list[str] | None, _flag("A CoNLL-U file to learn them from, in place of a fetched one.", metavar="CODE=FILE")
    ] = None
    pos_rules: Annotated[
        Path | None, _flag("A table of your own parts of speech for words or treebank tags.", metavar="FILE")
    ] = None

    def treebanks(self) -> dict[str, list[Path]]:
        """The files that ``--treebank`` gives for each language."""
        from corpora_adapters.interface import language_code

        files: dict[str, list[Path]] = {}
        for value in self.treebank or ():
            for name, path in _files("--treebank", [value]).items():
                files.setdefault(language_code(name), []).append(Path(path))
        return files

    def files_by_role(self) -> dict[str, Path]:
        given = {"names": self.names, "overrides": self.overrides, "pos_rules": self.pos_rules}
        for code, paths in self.treebanks().items():
            given |= {f"treebank {code} {number}": path for number, path in enumerate(paths, 1)}
        return super().files_by_role() | {role: path for role, path in given.items() if path}

    @property
    def changes_tags(self) -> bool:
        """Word lists alone do not: a tagged corpus takes them for the evidence on borrowing."""
        return replace(self, word_list=None) != TagFlags()

    def apply(self, transcripts: "Transcripts") -> "Transcripts":
        """The transcripts, with the languages and the parts of speech that the flags ask for."""
        transcripts = self._with_languages(transcripts)
        if not (self.pos or self.treebank or self.pos_rules):
            return transcripts
        from dialogcs.pos import add_parts_of_speech, read_pos_rules

        rules = read_pos_rules(self.pos_rules)._asdict() if self.pos_rules else {}
        languages = listed(self.languages)
        return add_parts_of_speech(transcripts, self.treebanks(), languages=languages, progress=progress, **rules)

    def _with_languages(self, transcripts: "Transcripts") -> "Transcripts":
        if not (self.asked or self.names or self.overrides or self.retag):
            return transcripts
        from dialogcs import lid

        return lid.tag_transcripts(
            transcripts,
            self.build() if self.asked or self.names or self.retag else None,
            names=lid.read_names(self.names) if self.names else (),
            overrides=lid.read_overrides(self.overrides) if self.overrides else None,
            retag=self.retag,
        )
