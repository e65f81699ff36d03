"""Published corpora, downloaded from fixed commits and checked against the checksums beside this file."""

import hashlib
from collections.abc import Collection
from http.client import HTTPException
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from platformdirs import user_cache_path

from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import PathLike
from corpora_adapters.files.writing import replacing
from corpora_adapters.progress import Progress, quietly

__all__ = ["CORPORA", "Published", "download"]

_MAX_BYTES = 2**27
_BANGOR_METHODS = (
    "Deuchar, M., Davies, P., Herring, J. R., Parafita Couto, M. C., & Carter, D. (2014). Building bilingual corpora. "
    "In E. M. Thomas & I. Mennen (Eds.), Advances in the study of bilingualism (pp. 93–110). Multilingual Matters."
)


class Published(NamedTuple):
    name: str
    title: str
    url: str
    licence: str
    citation: str

    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each file, by its name. For the largest word lists it is the id that git gives the file."""
        lines = files(__name__).joinpath(f"{self.name}.sha256").read_text(encoding="ascii").splitlines()
        return {name: checksum for checksum, name in map(str.split, lines)}

    def cache(self) -> Path:
        """Its folder in the user's cache."""
        return user_cache_path("dialogcs", appauthor=False) / self.name


CORPORA = {
    "miami": Published(
        "miami",
        "Bangor Miami (Spanish-English)",
        "https://raw.githubusercontent.com/donnekgit/miami/155cbd257afd2b842e35d0a2c010d9cf5f71b729/beta",
        "GPL-3.0 or later, or CC BY.",
        "Deuchar, M., and colleagues. The Bangor Miami corpus. ESRC Centre for Research on Bilingualism, "
        f"Bangor University. http://bangortalk.org.uk. {_BANGOR_METHODS}",
    ),
    "siarad": Published(
        "siarad",
        "Bangor Siarad (Welsh-English)",
        "https://raw.githubusercontent.com/donnekgit/siarad2/5a73f1e203c0fd88619cea2ef7a10a0abebdd62c/beta",
        "GPL-3.0 or later.",
        "Deuchar, M., and colleagues. The Bangor Siarad corpus. ESRC Centre for Research on Bilingualism, "
        f"Bangor University. http://bangortalk.org.uk. {_BANGOR_METHODS}",
    ),
}


def download(
    corpus: Published,
    folder: PathLike | None = None,
    mirror: str | None = None,
    progress: Progress = quietly,
    only: Collection[str] = (),
) -> Path:
    """Download the files that ``folder`` lacks, and return it. By default it is in the user's cache.

    ``only`` names the files that are wanted, if not all. A damaged file in the cache is fetched again.
    In a folder of the user's it may be their edit, and is an error.
    """
    target = corpus.cache() if folder is None else Path(folder)
    checksums = {name: checksum for name, checksum in corpus.checksums().items() if name in only or not only}
    for name, checksum in progress(checksums.items(), "Downloading", len(checksums)):
        path = target / name
        if path.is_file() and _fits(path.read_bytes(), checksum):
            continue
        if path.exists() and folder is not None:
            raise InputError("it differs from the published file. Move it, or give another folder.", path)
        url = f"{(mirror or corpus.url).rstrip('/')}/{name}"
        try:
            with urlopen(url, timeout=60) as response:
                data = response.read(_MAX_BYTES)
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(f"could not be downloaded ({error}). Try again: what has arrived is kept.", url) from error
        if not _fits(data, checksum):
            raise InputError("its checksum is wrong, so it was not kept. Try again, or use another `mirror=`.", url)
        with replacing(path) as scratch:
            scratch.write_bytes(data)
    return target


def _fits(data: bytes, checksum: str) -> bool:
    digest = hashlib.sha256(data) if len(checksum) == 64 else hashlib.sha1(b"blob %d\0" % len(data) + data)
    return digest.hexdigest() == checksum
