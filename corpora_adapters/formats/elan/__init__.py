"""ELAN files: a tier for each speaker, and perhaps others for words, languages, translations and glosses.

pympi-ling (1.71) is not used to read them. It opens only paths, so nothing in a zip; it keeps no line numbers and
no annotation's ``LANG_REF``; and a file without a schema location, or with an id that has no digit, stops it with a
bare ``KeyError`` or ``ValueError``. What it would replace here is only the walk over the XML.
"""

import re
from collections import defaultdict
from math import isnan, nan
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from corpora_adapters import limits
from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.tiers import Annotation, Tier, XmlFile, tiers_document
from corpora_adapters.formats.tiers.model import covering
from corpora_adapters.options import ReadOptions

__all__ = ["UNTIMED", "read"]

UNTIMED = "times only give the order"
"""The property of a file that was exported from a transcript without times. Linking a recording undoes it."""

_Slots = dict[str | None, tuple[float, float]]
_PER_SECOND = {"milliseconds": 1000, "PAL-frames": 25, "NTSC-frames": 30000 / 1001}


def read(source: Source, options: ReadOptions) -> Document:
    notes: list[Note] = []
    file = XmlFile(source, "ANNOTATION_DOCUMENT", "an ELAN file")
    root = file.root
    timed = root.find(f"HEADER/PROPERTY[@NAME='{UNTIMED}']") is None or root.find("HEADER/MEDIA_DESCRIPTOR") is not None
    document = tiers_document(_tiers(file, notes), source, options, notes, timed=timed)
    document.languages = [language.get("LANG_ID", "") for language in root.iterfind("LANGUAGE")]
    if links := root.findall("HEADER/MEDIA_DESCRIPTOR"):
        link = next((link for link in links if link.get("MIME_TYPE", "").startswith("audio")), links[0])
        path = re.sub(r"^file:(//(?=/))?(/(?=\w:))?", "", link.get("RELATIVE_MEDIA_URL") or link.get("MEDIA_URL", ""))
        document.conversations = {"conversation": [source.label], "media": [unquote(path)]}
        if (origin := link.get("TIME_ORIGIN", "")).isdecimal():
            document.conversations["media_offset"] = [int(origin) / 1000]
    return document


def _tiers(file: XmlFile, notes: list[Note]) -> list[Tier]:
    """The tiers, parents before their children, each with its annotations in order."""
    root, lines, slots = file.root, file.lines, _slots(file)
    kinds = {kind.get("LINGUISTIC_TYPE_ID"): kind.attrib for kind in root.iterfind("LINGUISTIC_TYPE")}
    below = defaultdict(list)
    for element in root.iterfind("TIER"):
        below[element.get("PARENT_REF") or None].append(element)
    tiers: list[Tier] = []
    known: dict[str | None, Annotation] = {}
    pending: list[tuple[Element, Tier | None]] = [(element, None) for element in below.pop(None, [])]
    for element, parent in pending:
        kind = element.get("LINGUISTIC_TYPE_REF", "")
        about = kinds.get(kind, {})
        participant = " ".join(element.get("PARTICIPANT", "").split()) or (parent.participant if parent else "")
        name, constraint = element.get("TIER_ID", ""), about.get("CONSTRAINTS", "")
        is_speech = False if "CONTROLLED_VOCABULARY_REF" in about else None
        tier = Tier(name, participant, kind, constraint, is_speech, parent, element.get("LANG_REF", ""))
        if len(tier.lineage()) > limits.MAX_XML_DEPTH:
            raise file.error(f"tiers are nested deeper than the limit of {limits.MAX_XML_DEPTH}.", element)
        if lost := _fill(tier, element, slots, known, lines):
            message = f"an annotation on {name!r} refers to a time or a parent that is not there, and was left out."
            notes += left_out("broken annotation", message, ["".join(one.itertext()) for one in lost], [lines[lost[0]]])
        tiers.append(tier)
        pending += [(child, tier) for child in below.pop(name, [])]
    for element in (element for orphans in below.values() for element in orphans):
        message = f"the tier {element.get('TIER_ID')!r} has no parent {element.get('PARENT_REF')!r}, and was left out."
        notes += left_out("broken tier", message, [" ".join(element.itertext())], [lines[element]])
    return tiers


def _slots(file: XmlFile) -> _Slots:
    """Each time slot's seconds, and the seconds of the last aligned slot up to it."""
    header = file.root.find("HEADER")
    unit = _PER_SECOND.get("" if header is None else header.get("TIME_UNITS", ""), 1000)
    slots, last = {}, 0.0
    for slot in file.root.iterfind("TIME_ORDER/TIME_SLOT"):
        seconds = file.time(slot, "TIME_VALUE") / unit if slot.get("TIME_VALUE") else nan
        last = last if isnan(seconds) else seconds
        slots[slot.get("TIME_SLOT_ID")] = seconds, last
    return slots


def _fill(
    tier: Tier, element: Element, slots: _Slots, known: dict[str | None, Annotation], lines: dict[Element, int]
) -> list[Element]:
    """Give the tier its annotations. Returns those that cannot be placed."""
    lost, items = [], element.findall("ANNOTATION/*")
    steps = _steps(items)
    for item, step in zip(items, steps, strict=True):
        value = " ".join((item.findtext("ANNOTATION_VALUE") or "").split())
        start, end = slots.get(item.get("TIME_SLOT_REF1", "")), slots.get(item.get("TIME_SLOT_REF2", ""))
        if parent := known.get(item.get("ANNOTATION_REF", "")):
            annotation = Annotation(value, lines[item], parent.start, parent.end, (*parent.place[:50], step), parent)
        elif start and end:
            annotation = Annotation(value, lines[item], start[0], end[0], (start[1], step))
        else:
            lost.append(item)
            continue
        if item.get("LANG_REF", "und") not in ("und", tier.language):
            annotation.stretches = ((0, len(value), item.get("LANG_REF", "")),)
        tier.annotations.append(annotation)
        known[item.get("ANNOTATION_ID")] = annotation
    aligned = [annotation for annotation in tier.annotations if annotation.parent is None]
    if tier.parent is not None and aligned:
        for annotation, parent in zip(aligned, covering(aligned, tier.parent.annotations), strict=True):
            annotation.parent = parent
    tier.annotations.sort(key=lambda annotation: annotation.place)
    return lost


def _steps(items: list[Element]) -> list[int]:
    """Each annotation's rank, by the file's order unless ``PREVIOUS_ANNOTATION`` says otherwise."""
    following = {item.get("PREVIOUS_ANNOTATION"): at for at, item in enumerate(items)}
    following.pop(None, None)
    ranks: dict[int, int] = {}
    for first in sorted(range(len(items)), key=lambda at: "PREVIOUS_ANNOTATION" in items[at].attrib):
        at: int | None = first
        while at is not None and at not in ranks:
            ranks[at] = len(ranks)
            at = following.get(items[at].get("ANNOTATION_ID"))
    return [ranks[at] for at in range(len(items))]
