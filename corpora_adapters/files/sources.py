"""Files, folders and zips, turned into a list of sources; and a source's bytes, turned into text."""

import hashlib
import os
import posixpath
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any
from unicodedata import normalize

from corpora_adapters import limits
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.decoding import decoded, lost_letters
from corpora_adapters.files.outputs import listed_outputs

PathLike = str | os.PathLike[str]

_NOT_TEXT = "not a text file, or in an encoding that must be named with `encoding=`."
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, UnicodeError)


@dataclass(frozen=True)
class Source:
    """One file, on disk or in a zip; or a DataFrame, which is then its ``frame``.

    ``label`` is its name without the suffix, with as many folders as tell it from the other inputs.
    ``named`` says that the user gave it by name, and did not just give its folder.
    ``alone`` says that it is the only input.
    ``joined`` gives the ids of its conversations that go on in another file, and ``copies`` those to leave out.
    ``notes`` gathers what had to be guessed or mended to turn it into text.
    """

    path: Path
    member: str | None = None
    size: int = 0
    label: str = ""
    named: bool = True
    alone: bool = True
    joined: Mapping[str, str] = field(default_factory=dict, compare=False)
    copies: frozenset[str] = frozenset()
    notes: list[Note] = field(default_factory=list, compare=False)
    frame: Any = field(default=None, compare=False)

    @classmethod
    def of(cls, path: "PathLike | Source") -> "Source":
        """The source for one file that a user named."""
        if isinstance(path, Source):
            return path
        path = Path(path).expanduser()
        if not path.is_file():
            raise InputError("this is a folder; give a file." if path.is_dir() else "no such file.", path)
        return cls(path, size=path.stat().st_size, label=path.stem)

    def __str__(self) -> str:
        return str(self.path) if self.member is None else f"{self.path}/{self.member}"

    @property
    def name(self) -> str:
        return self.path.name if self.member is None else PurePosixPath(self.member).name

    @cached_property
    def suffix(self) -> str:
        """The suffix in lower case, with its dot."""
        return PurePosixPath(self.name).suffix.lower()

    def qualify(self, name: object) -> str:
        """An id for something that is unique only within this file, such as a table's conversation."""
        return str(name) if self.alone else self.joined.get(str(name), f"{self.label}/{name}")

    @property
    def folder(self) -> str:
        """The folder that it is in, on disk or in the zip."""
        return str(PurePosixPath(self.path.as_posix(), self.member or "").parent)

    def sibling(self, name: str) -> "Source | None":
        """The file of this name in the same folder, or with ``../`` in the one above, if there is one."""
        if self.member is None:
            path = self.path.parent / name
            return replace(Source.of(path), notes=self.notes) if path.is_file() else None
        member = _zip(self.path).NameToInfo.get(posixpath.normpath(f"./{self.member}/../{name}"))
        return None if member is None else replace(self, member=member.filename, size=member.file_size)

    def siblings(self, pattern: re.Pattern[str]) -> list["Source"]:
        """The files in the same folder whose names match, in the order of those."""
        paths = self.path.parent.iterdir() if self.member is None else map(PurePosixPath, _zip(self.path).namelist())
        names = {path.name for path in paths if pattern.fullmatch(path.name)}
        return list(filter(None, map(self.sibling, sorted(names, key=_natural))))

    def data(self, size: int = -1) -> bytes:
        """The file's bytes, or the first ``size`` of them."""
        if size < 0 and self.size > limits.MAX_FILE_BYTES:
            raise InputError(
                f"larger than the limit of {limits.MAX_FILE_BYTES // 2**30} GiB for one file. "
                "Split it between conversations and give the folder.",
                self,
            )
        try:
            with self.path.open("rb") if self.member is None else _zip(self.path).open(self.member) as file:
                return file.read(size)
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or error}.", self) from error
        except _ZIP_FAULTS as error:
            raise InputError(f"cannot be unpacked ({error}). Unpack the zip yourself.", self) from error

    def checksum(self) -> str:
        """The SHA-256 of the file."""
        return hashlib.sha256(self.data()).hexdigest()

    def text(self, encoding: str | None = None) -> str:
        """The text, with ``\\n`` line ends. Unless it is given, the encoding is told from the bytes."""
        notes: list[Note] = []
        text = self._decode(self.data(), encoding, notes)
        if "\0" in text:
            raise InputError(_NOT_TEXT, self)
        notes += lost_letters(text, self, refuse=not encoding)
        self.notes.extend(note for note in notes if note not in self.notes)
        return text

    def lines(self, encoding: str | None = None) -> list[str]:
        """The lines of the text. Line ``n`` of the file is item ``n - 1``."""
        lines = self.text(encoding).split("\n")
        longest = max(lines, key=len)
        if len(longest) > limits.MAX_LINE_CHARACTERS:
            message = f"longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters for one line."
            raise InputError(message, self, lines.index(longest) + 1)
        return lines

    def head(self, encoding: str | None = None) -> str:
        """The whole lines of the first 64 KiB, to tell the format by."""
        data = self.data(2**16)
        if len(data) == 2**16:  # Cut between characters, in UTF-16 too.
            end = data.rfind(b"\n") + 1 or data.rfind(b" ") + 1
            half_a_character = end % 2 and data.startswith(b"\xff\xfe")
            data = data[: end + 1 if half_a_character else end]
        try:
            return self._decode(data, encoding, [])
        except InputError:
            if encoding:
                raise
            return ""  # It is no text, and so in none of the formats that ask.

    def _decode(self, data: bytes, encoding: str | None, notes: list[Note]) -> str:
        try:
            text = decoded(data, encoding, notes)
        except LookupError as error:
            raise InputError(f"unknown encoding {encoding!r}. Try utf-8, cp1251 or cp1252.") from error
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            message = f"not valid {error.encoding}. Retype this line, or name the file's `encoding=`."
            raise InputError(message, self, line) from error
        except UnicodeError as error:
            raise InputError(_NOT_TEXT, self) from error
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def find_sources(paths: PathLike | Iterable[PathLike]) -> list[Source]:
    """Every file in or under ``paths``, once each, in an order that does not depend on theirs."""
    found: dict[tuple[Path, str | None], Source] = {}
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = Path(given).expanduser()
        if not path.exists():
            raise InputError("no such file or folder.", path)
        sources = list(_walk(path, named=True))
        if not sources:
            raise InputError("there are no files in it. Give the folder that holds the transcripts.", path)
        for source in sources:
            key = (source.path.resolve(), source.member)
            if source.named or key not in found:
                found[key] = source
    if not found:
        raise InputError("no input was given.")
    return sorted(_labelled(found), key=lambda source: (_natural(source.label), source.label))


def relabelled(sources: Iterable[Source]) -> dict[str, Source]:
    """The sources by name, labelled as if there were no other files."""
    return {str(one): one for one in _labelled({(source.path.resolve(), source.member): source for source in sources})}


def _walk(path: Path, named: bool) -> Iterator[Source]:
    if path.is_dir():
        results: set[Path] = set()
        for folder, folders, names in os.walk(path):
            folders[:] = [name for name in folders if not _hidden(name)]
            results.update(Path(folder, name) for name in listed_outputs(Path(folder)))
            for name in names:
                if not _hidden(name) and Path(folder, name) not in results:
                    yield from _walk(Path(folder, name), named=False)
    elif path.suffix.lower() == ".zip":
        yield from _members(path)
    elif path.is_file():
        yield Source(path, size=path.stat().st_size, named=named)
    else:
        raise InputError("not an ordinary file (a broken link, or a pipe).", path)


def _hidden(name: str) -> bool:
    """What systems and editors leave beside users' files."""
    return name.startswith((".", "~$", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


def _members(path: Path) -> Iterator[Source]:
    try:
        members = [member for member in _zip(path).infolist() if not member.is_dir()]
    except (OSError, *_ZIP_FAULTS) as error:
        raise InputError(f"not a readable zip ({error}).", path) from error
    if len(members) > limits.MAX_ZIP_MEMBERS or sum(m.file_size for m in members) > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"past the limit for a zip ({limits.MAX_UNPACKED_BYTES // 2**30} GiB unpacked, "
            f"{limits.MAX_ZIP_MEMBERS:,} files). Unpack it and give the folder.",
            path,
        )
    for member in members:
        if not any(map(_hidden, member.filename.split("/"))):
            yield Source(path, member.filename, member.file_size, named=False)


def _zip(path: Path) -> zipfile.ZipFile:
    status = path.stat()
    return _open_zip(path.resolve(), status.st_mtime_ns, status.st_size, os.getpid())


@lru_cache(maxsize=2)
def _open_zip(path: Path, *version: int) -> zipfile.ZipFile:
    """Kept open, since reading a zip's directory for each member would take quadratic time."""
    try:  # Macs write names in UTF-8 without saying so, and Windows in its console's code page.
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path, metadata_encoding="cp850")


def _labelled(found: dict[tuple[Path, str | None], Source]) -> Iterator[Source]:
    """Give each source the shortest label that no other has: stem, then folders, then suffix."""
    pending = {source: PurePosixPath(path.as_posix(), member or "") for (path, member), source in found.items()}
    twins = Counter(path.with_suffix("") for path in pending.values())
    parts = {
        source: (path if twins[path.with_suffix("")] > 1 else path.with_suffix("")).parts
        for source, path in pending.items()
    }
    depth = 0
    while parts:
        depth += 1
        uses = Counter(names[-depth:] for names in parts.values())
        for source, names in list(parts.items()):
            if uses[names[-depth:]] == 1 or depth >= len(names):
                yield replace(source, label=normalize("NFC", "/".join(names[-depth:])), alone=len(found) == 1)
                del parts[source]


def _natural(label: str) -> list[str]:
    """A sort key that puts ``talk2`` before ``talk10``."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", label.lower())]
