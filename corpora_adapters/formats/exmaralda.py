"""EXMARaLDA's basic transcriptions. Their events are cut wherever speakers overlap, even within a word."""

from xml.etree.ElementTree import Element

import numpy as np

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.tiers import Annotation, Tier, XmlFile, tiers_document
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.names import SEXES


def recognises(source: Source, options: ReadOptions) -> bool:
    return "<basic-transcription" in source.head(options.encoding)


def read(source: Source, options: ReadOptions) -> Document:
    file = XmlFile(source, "basic-transcription", "an EXMARaLDA transcription")
    names, people = _speakers(file.root)
    times, timed = _timeline(file)
    tiers, lost = [], {}
    for element in file.root.iterfind("basic-body/tier"):
        name, category = names.get(element.get("speaker", ""), element.get("speaker", "")), element.get("category", "")
        speech = element.get("type") == "t" and category != "nv"
        tier = Tier(f"{category}@{name}" if name else category, name, is_speech=speech, cut_at_overlaps=True)
        events = [(event, "".join(event.itertext())) for event in element.iterfind("event")]
        # By convention an event brings its own space, so one without it ends within a word. Not everyone keeps to it.
        spaced = 2 * sum(text[-1:].isspace() for _, text in events) >= len(events)
        for (event, text), (following, more) in zip(events, [*events[1:], (element, " ")], strict=False):
            start, end = times.get(event.get("start")), times.get(event.get("end"))
            if start is None or end is None:
                lost[event] = text
                continue
            touching = following.get("start") == event.get("end")
            runs_on = spaced and touching and not (text[-1:].isspace() or more[:1].isspace())
            value = " ".join(text.split())
            tier.annotations.append(Annotation(value, file.lines[event], start, end, (start, 0), runs_on=runs_on))
        tier.annotations.sort(key=lambda annotation: annotation.place)
        tiers.append(tier)
    message = "an event at a point that is not on the timeline was left out."
    notes = left_out("broken annotation", message, lost.values(), [file.lines[event] for event in lost])
    return tiers_document(tiers, source, options, notes, people=people, timed=timed)


def _speakers(root: Element) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """The name for each speaker's id, and the attributes for each name."""
    names: dict[str, str] = {}
    people: dict[str, dict[str, str]] = {}
    for speaker in root.iterfind("head/speakertable/speaker"):
        name = " ".join((speaker.findtext("abbreviation") or "").split())
        name = names[speaker.get("id", "")] = name if name and name not in people else speaker.get("id", "")
        sex = speaker.find("sex")
        people[name] = {"sex": SEXES[value]} if sex is not None and (value := sex.get("value", "")) in SEXES else {}
        if first := [language.get("lang", "") for language in speaker.iterfind("l1/language")]:
            people[name]["l1"] = ", ".join(first)
    return names, people


def _timeline(file: XmlFile) -> tuple[dict[str | None, float], bool]:
    """Each point's seconds, and whether they are real. Points without a time lie evenly between those with one."""
    points = file.root.findall("basic-body/common-timeline/tli")
    known = {at: file.time(point, "time") for at, point in enumerate(points) if point.get("time")}
    timed = bool(known) and 2 * (max(known) - min(known) + 1) > len(points)
    order = np.arange(len(points))
    # Before the first time and after the last, points a millisecond apart keep their order.
    outside = (order - order.clip(min(known), max(known))) / 1000 if timed else 0
    seconds_of = np.interp(order, list(known), list(known.values())) + outside if timed else order.astype(float)
    return dict(zip((point.get("id") for point in points), seconds_of.tolist(), strict=True)), timed
