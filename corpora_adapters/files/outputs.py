"""The list of the files that dialogcs wrote in a results folder. Only those are ever replaced, and they are never
taken for input. A file is known by its content: one that someone has changed or put in its place is theirs."""

import hashlib
import re
from pathlib import Path

OUTPUT_LIST = ".dialogcs-outputs"
_HEADER = "Format 2. dialogcs wrote the files below. Its next run here replaces or removes those that are unchanged."
_ENTRY = re.compile(r"(?:(?P<sha256>[0-9a-f]{64})  )?(?P<name>(?:\w+/)?\w[\w.-]*)")

# Format 1 gave names alone, and was written last. A file that is later than it, by more than the seconds in which a
# folder is copied, has been edited. Each of its CSV files has a header in quotation marks, with one of these columns.
_COPYING_SECONDS = 0.25
_FORMAT_1_COLUMN = re.compile(
    rb'"(reason|p|share_[a-z]{3}|first_share|at_risk|stratum|tokens|times|spans|switches|with_pos|prediction)"'
)


def listed_outputs(folder: Path) -> list[str]:
    """The files in ``folder`` that dialogcs wrote, and that are still as it wrote them."""
    if not (folder / OUTPUT_LIST).is_file():
        return []
    lines = (folder / OUTPUT_LIST).read_text(encoding="utf-8", errors="replace").splitlines()
    entries = filter(None, map(_ENTRY.fullmatch, lines[1:]))
    listed_at = (folder / OUTPUT_LIST).stat().st_mtime
    return [entry["name"] for entry in entries if _is_ours(folder / entry["name"], entry["sha256"], listed_at)]


def write_output_list(folder: Path) -> list[str]:
    """List every file in a new ``folder`` of results, and return their names."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    entries = [f"{_checksum(folder / name)}  {name}" for name in names]
    (folder / OUTPUT_LIST).write_text("\n".join([_HEADER, *entries, ""]), encoding="utf-8")
    return names


def _is_ours(path: Path, sha256: str | None, listed_at: float) -> bool:
    if not path.is_file():
        return False
    if sha256:
        return _checksum(path) == sha256
    if path.stat().st_mtime > listed_at + _COPYING_SECONDS:
        return False
    with path.open("rb") as file:
        return path.suffix != ".csv" or bool(_FORMAT_1_COLUMN.search(file.readline()))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
