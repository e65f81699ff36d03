"""A saved model: a folder with ``model.json``, which describes it, and ``weights.npz``, which holds numbers."""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from corpora_adapters import InputError
from corpora_adapters.interface import MAX_UNPACKED_BYTES, PathLike, Source, replacing

# Raised whenever features, hashes or networks change so that older weights would mean something else.
FORMAT_VERSION = 1
_FORMAT = "dialogcs tagger"
_CARD, _WEIGHTS = "model.json", "weights.npz"
# The rest of the description may be edited: the labels' meanings and the note.
_SEALED = ("model", "labels", "settings", "fitted")


def damaged(path: PathLike, fault: str) -> InputError:
    """The error for a folder that cannot be used."""
    return InputError(f"the model is damaged: {fault}. Copy the whole folder anew, or train it again.", path)


def check_target(path: PathLike) -> None:
    """Refuse a place where saving would overwrite, or mix with, anything but a model."""
    path = Path(path).expanduser()
    if path.exists() and not path.is_dir():
        raise InputError("this is a file, and a model is a folder. Give another name.", path)
    if path.is_dir() and any(not item.name.startswith(".") for item in path.iterdir()):
        card = path / _CARD
        if not card.is_file() or f'"{_FORMAT}"'.encode() not in Source.of(card).data(200):
            raise InputError("this folder holds other files. Give a new folder, or an earlier model's.", path)


def _checksum(card: dict[str, Any], weights: bytes) -> str:
    return hashlib.sha256(json.dumps([card[key] for key in _SEALED]).encode() + weights).hexdigest()


def write_folder(path: PathLike, card: dict[str, Any], arrays: dict[str, Any]) -> None:
    """Save a description and arrays. An earlier model stays whole until both new files are written."""
    check_target(path)
    path, weights = Path(path).expanduser(), io.BytesIO()
    np.savez_compressed(weights, **arrays)
    card = {"format": _FORMAT, "format_version": FORMAT_VERSION} | card
    card["checksum"] = _checksum(card, weights.getvalue())
    with replacing(path / _CARD) as new_card, replacing(path / _WEIGHTS) as new_weights:
        new_weights.write_bytes(weights.getvalue())
        text = json.dumps(card, indent=2, ensure_ascii=False) + "\n"
        new_card.write_text(text, encoding="utf-8", errors="backslashreplace")


def read_folder(path: PathLike) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The description and the arrays of a saved model. Nothing is unpickled."""
    path = Path(path).expanduser()
    if not path.is_dir():
        fault = "this is a file" if path.exists() else "no such folder"
        raise InputError(f"{fault}. Give the folder that `dialogcs lid train` made.", path)
    missing = [name for name in (_CARD, _WEIGHTS) if not (path / name).is_file()]
    if len(missing) == 2:
        raise InputError(f"not a model: it has no {_CARD}. Give the folder that `dialogcs lid train` made.", path)
    if missing:
        raise damaged(path, f"{missing[0]} is missing")
    try:
        card = json.loads(Source.of(path / _CARD).text())
    except (ValueError, RecursionError) as error:
        raise damaged(path, f"{_CARD} is not valid JSON") from error
    if not isinstance(card, dict) or card.get("format") != _FORMAT:
        raise damaged(path, f"{_CARD} does not describe a dialogcs tagger")
    if card.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"the model has format version {card.get('format_version')!r}, and this dialogcs reads version "
            f"{FORMAT_VERSION}. Use the dialogcs that made it ({card.get('dialogcs')}), or train it again.",
            path,
        )
    if lacking := [key for key in (*_SEALED, "checksum") if key not in card]:
        raise damaged(path, f"{_CARD} has no {lacking[0]!r}")
    weights = Source.of(path / _WEIGHTS).data()
    if card["checksum"] != _checksum(card, weights):
        raise damaged(path, f"{_WEIGHTS} or {_CARD} has changed since it was saved")
    try:
        with np.load(io.BytesIO(weights), allow_pickle=False) as stored:
            if sum(member.file_size for member in stored.zip.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("too large")
            return card, dict(stored)
    except (ValueError, TypeError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(path, f"{_WEIGHTS} does not hold plain arrays") from error
