"""The recording of each conversation, as a link from the page. It is never copied."""

import os
import re
from collections import defaultdict
from functools import cache
from itertools import islice
from pathlib import Path, PureWindowsPath
from urllib.parse import quote

import pandas as pd

from corpora_adapters.interface import PathLike
from dialogcs.errors import InputError
from dialogcs.wording import printable

# Those that browsers play, with sound before video.
_SUFFIXES = (".wav", ".flac", ".mp3", ".m4a", ".ogg", ".oga", ".opus", ".aac", ".mp4", ".webm", ".mov")


def _recordings_in(folder: Path, most_folders: int | None = 1) -> dict[str, list[Path]]:
    """The recordings by their names, without the suffix and in lower case."""
    named = defaultdict(list)
    for path in (Path(root, name) for root, _, names in islice(os.walk(folder), most_folders) for name in names):
        if path.suffix.lower() in _SUFFIXES:
            named[path.stem.casefold()].append(path)
    return named


def _best(namesakes: list[Path], source: Path) -> Path | None:
    """The one whose folders are named most like the transcript's, as a child's are; none if that leaves a doubt."""
    likeness = {path.parent: len(set(path.parent.parts) & set(source.parts)) for path in namesakes}
    best = [path for path in namesakes if likeness[path.parent] == max(likeness.values())]
    best.sort(key=lambda path: _SUFFIXES.index(path.suffix.lower()))
    return best[0] if len({path.parent for path in best}) == 1 else None


def _link(recording: Path, home: Path) -> str:
    """A relative link, which still holds when the page and the recordings are moved together."""
    if recording.resolve().drive != home.resolve().drive:
        return recording.resolve().as_uri()
    return quote(os.fsencode(os.path.relpath(recording.resolve(), home.resolve()).replace(os.sep, "/")))


def recording_links(conversations: pd.DataFrame, home: PathLike, media: PathLike | None = None) -> dict[str, str]:
    """For each conversation whose recording is found, its address from a page in the folder ``home``.

    The recording has the name that the transcript links to, or else the transcript's or conversation's. It is sought
    in ``media`` and below, then where the link leads, beside the transcript, and in a folder ``media`` there.
    """
    if media is not None and not Path(media).is_dir():
        raise InputError("there is no such folder of recordings.", media)
    given = {} if media is None else _recordings_in(Path(media), most_folders=None)
    listed = cache(_recordings_in)
    links = {}
    table = conversations.reindex(columns=["conversation", "source", "media", "media_offset"]).fillna("").astype(str)
    for conversation, source, link, offset in table.itertuples(index=False):
        linked = PureWindowsPath(re.sub(r",\s*(audio|video).*", "", printable(link)))  # It knows both kinds of slash.
        name = linked.stem if linked.suffix.lower() in (*_SUFFIXES, ".mpg", ".avi", ".aif") else linked.name
        beside = Path(source).parent
        # A link to another machine is not followed.
        folders = [beside] if linked.anchor.startswith("\\\\") else [beside / linked.parent.as_posix(), beside]
        places = [given, *(listed(folder) for folder in (*folders, beside / "media"))]
        names = [one.casefold() for one in (name or Path(source).stem, conversation)]
        if found := [best for place in places for one in names if (best := _best(place.get(one, []), Path(source)))]:
            links[conversation] = _link(found[0], Path(home)) + (f"#t={offset}" if offset else "")
    return links
