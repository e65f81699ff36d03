"""Every word of an input is a token or is counted in a note, and none twice, in every format.

A writer puts each turn's ``said`` where its format has speech, and its ``aside`` and ``extra`` where it has none:
in a remark, a notice, a heading or the like. All three are made of words that nothing else in the file has.
"""

import io
import itertools
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import docx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_adapters import read
from corpora_adapters.building.accounting import losses, lost_speakers
from corpora_adapters.errors import Note
from corpora_adapters.formats import FORMATS
from corpora_adapters.interface import note_table, write_parquet


class Turn(NamedTuple):
    at: int
    name: str
    said: str
    aside: str
    extra: str

    @property
    def remarked(self):
        return f"{self.said} [{self.aside}]"

    @property
    def both(self):
        return f"{self.aside} {self.extra}"


def lines(form, head="", foot=""):
    return lambda turns: head + "".join(form.format(t=turn) for turn in turns) + foot


def messages(make, wrap=lambda found: found):
    return lambda turns: json.dumps(wrap([one for turn in turns for one in make(turn, 1_600_000_000 + 60 * turn.at)]))


def by_speaker(tier, item):
    def write(turns):
        own = {name: [item.format(t=turn) for turn in turns if turn.name == name] for name in ("Ana", "Ben")}
        return "".join(tier.format(name=name, size=len(items), items="".join(items)) for name, items in own.items())

    return write


def elan(turns):
    slots = lines('<TIME_SLOT TIME_SLOT_ID="t{t.at}" TIME_VALUE="{t.at}000"/>')(turns)
    item = '<ANNOTATION><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="t{t.at}" TIME_SLOT_REF2="%s">'
    item += "<ANNOTATION_VALUE>%s</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
    both = item % ("t{t.at}", "{t.remarked}") + item % ("missing", "{t.extra}")
    tiers = by_speaker('<TIER TIER_ID="{name}">{items}</TIER>', both)(turns)
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{tiers}</ANNOTATION_DOCUMENT>"


def praat(turns):
    tiers = by_speaker('"IntervalTier"\n"{name}"\n0\n9\n{size}\n{items}', '{t.at}\n{t.at}.9\n"{t.remarked}"\n')(turns)
    points = f'"TextTier"\n"tones"\n0\n9\n{len(turns)}\n' + lines('{t.at}\n"{t.extra}"\n')(turns)
    return f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n9\n<exists>\n3\n{tiers}{points}'


def exmaralda(turns):
    events = '<event start="T{t.at}" end="T{t.at}">{t.remarked} </event><event start="T" end="T">{t.extra} </event>'
    tiers = by_speaker('<tier speaker="{name}" category="v" type="t">{items}</tier>', events)(turns)
    points = lines('<tli id="T{t.at}" time="{t.at}"/>', "<common-timeline>", "</common-timeline>")(turns)
    return f"<basic-transcription><basic-body>{points}{tiers}</basic-body></basic-transcription>"


def word(turns):
    document = docx.Document()
    for turn in turns:
        document.add_paragraph(f"{turn.name}: {turn.remarked} ").add_run(turn.extra).font.hidden = True
    document.save(file := io.BytesIO())
    return file.getvalue()


def stored(turns):
    rows = pd.DataFrame({"speaker": turn.name, "text": f"{turn.said} (({turn.both}))"} for turn in turns)
    return read(rows)


def tagged(row, head="", end="\n", title="{}\n\n"):
    """Formats with a tag for each word have room for other words only in a title."""

    def write(turns):
        rows = ["".join(row.format(n, word, t=t) for n, word in enumerate(t.said.split(), 1)) + end for t in turns]
        return title.format(" ".join(turn.both for turn in turns)) + head + "".join(rows)

    return write


CUE = "\n00:0{t.at}.000 --> 00:0{t.at}.900\n"
WRITERS = {
    "chat": ("t.cha", lines("*{t.name}:\t{t.said} [= {t.aside}] [% {t.extra}] .\n", "@Begin\n", "@End\n")),
    "salt": ("t.slt", lines("{t.name[0]} {t.said} {{{t.aside}}}.\n= {t.extra}\n", "$ Ana, Ben\n")),
    "plain": ("t.txt", lines("{t.name}: {t.remarked}\n({t.extra})\n")),
    "otter": (
        "t.txt",
        lambda turns: lines("{t.extra}\n")(turns) + lines("\n{t.name}  0:0{t.at}\n{t.remarked}\n")(turns),
    ),
    "parliament": (
        "t.txt",
        lambda turns: lines("{t.extra}\n")(turns) + lines("Mr. {t.name[0]}OE. {t.remarked}\n")(turns),
    ),
    "noscribe": ("t.txt", lines("{t.name}: [00:00:0{t.at}] {{{t.aside}}} //Cai: {t.said} // (({t.extra}))\n")),
    "subtitles": ("t.vtt", lines(CUE + "<v {t.name}>{t.remarked}\n\nNOTE {t.extra}\n", "WEBVTT\n")),
    "screenplay": ("t.fountain", lines("{t.extra}\n\n@{t.name}\n({t.aside})\n{t.said}\n\n")),
    "elan": ("t.eaf", elan),
    "praat": ("t.TextGrid", praat),
    "exmaralda": ("t.exb", exmaralda),
    "transcriber": (
        "t.trs",
        lines(
            '<Turn speaker="{t.name}" startTime="{t.at}" endTime="9">{t.remarked}<Comment desc="{t.extra}"/></Turn>',
            "<Trans>",
            "</Trans>",
        ),
    ),
    "word": ("t.docx", word),
    "whisper": (
        "t.json",
        messages(lambda t, _: [{"start": t.at, "text": f"{t.said} [{t.both}]"}], lambda found: {"segments": found}),
    ),
    "conll": ("t.txt", tagged("{1}\tes\n")),
    "word-tags": ("t.txt", tagged("{1}/es ", title="")),
    "bangor-tsv": ("t.tsv", tagged("{t.at}\t{1}\t{t.name}\tspa\n", "utterance_id\tsurface\tspeaker\tlangid\n", "", "")),
    "table": ("t.csv", lines("{t.name},{t.remarked}\n,{t.extra}\n", "speaker,text\n")),
    "dialogcs": ("t.parquet", stored),
    "convokit": ("t", stored),
    "whatsapp": ("t.txt", lines("13/05/2021, 10:0{t.at} - {t.name}: {t.said}\n13/05/2021, 10:0{t.at} - {t.both}\n")),
    "messenger": (
        "t.json",
        messages(
            lambda t, time: [
                {"sender_name": t.name, "timestamp_ms": 1000 * time, "content": t.said},
                {"sender_name": t.name, "timestamp_ms": 1000 * time, "content": t.both, "is_unsent": True},
            ],
            lambda found: {"participants": [], "messages": found},
        ),
    ),
    "telegram": (
        "t.json",
        messages(
            lambda t, time: [
                {"from": t.name, "date_unixtime": time, "text": [f"{t.said} ", {"type": "code", "text": t.aside}]},
                {"from": t.name, "date_unixtime": time, "text": t.extra, "forwarded_from": "Cai"},
            ],
            lambda found: {"messages": found},
        ),
    ),
    "discord": (
        "t.json",
        messages(
            lambda t, time: [
                {"author": {"name": t.name}, "timestamp": time, "content": f"{t.said} `{t.aside}`"},
                {"author": {"name": t.name}, "timestamp": time, "content": t.extra, "type": "Call"},
            ],
            lambda found: {"messages": found},
        ),
    ),
    "slack": (
        "t.json",
        messages(
            lambda t, time: [
                {"user": t.name, "ts": f"{time}.1", "text": f"{t.said} `{t.aside}`"},
                {"user": t.name, "ts": f"{time}.2", "text": t.extra, "subtype": "channel_join"},
            ]
        ),
    ),
    "chat-model": (
        "t.json",
        messages(
            lambda t, _: [
                {"role": "system", "content": t.extra},
                {"role": "assistant" if t.at % 2 else "user", "content": f"{t.said} `{t.aside}`"},
            ],
            lambda found: {"messages": found},
        ),
    ),
}
ONLY_SPEECH = ("word-tags", "bangor-tsv")


def written(folder, format, turns):
    name, write = WRITERS[format]
    content, path = write(turns), Path(folder, name)
    if format == "convokit":
        content.to_corpus().dump(name, base_path=folder)
    elif format == "dialogcs":
        write_parquet(content, path)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=5, deadline=None)
@given(sizes=st.lists(st.tuples(st.integers(2, 5), st.integers(1, 4), st.integers(1, 4)), min_size=2, max_size=7))
def test_every_word_is_a_token_or_is_counted_once(format, sizes):
    fresh = ("q" + "".join(letters) for letters in itertools.product("aeñ", "lmrst", "aeiou", "lnd"))
    turns = [
        Turn(at, ("Ana", "Ben")[at % 2], *(" ".join(itertools.islice(fresh, size)) for size in own))
        for at, own in enumerate(sizes)
    ]
    with tempfile.TemporaryDirectory() as folder:
        options = {"blank_speaker": "drop"} if format == "table" else {}
        found = read(written(folder, format, turns), None if format == "convokit" else format, **options)
    spoken = " ".join(turn.said for turn in turns).split()
    assert found.tokens.query("kind != 'other'")["text"].tolist() == spoken
    unspoken = 0 if format in ONLY_SPEECH else sum(aside + extra for _, aside, extra in sizes)
    assert found.notes["words"].sum() == unspoken


def test_what_chat_writes_and_nobody_said_is_counted(tmp_path):
    (tmp_path / "t.cha").write_text(
        "Notes here\n@Begin\n*A:\t&-uh &+pe 0is xxx &=laughs go [: went home] [/] (.) ya .\n"
    )
    found = read(tmp_path / "t.cha")
    assert found.notes.set_index("topic")["words"].to_dict() == {"ignored line": 2, "no @End": 0, "not a word": 7}


@pytest.mark.parametrize("command", ["inspect", "tag", "convert", "explore", "mixing", "analyze"])
def test_a_command_s_first_lines_say_what_was_left_out(cli, tmp_path, command):
    talk = "".join(f"{'AB'[at % 2]}: pues no sé <eng>really</eng> [door slams] {at}\n" for at in range(6))
    (tmp_path / "t.txt").write_text(talk, encoding="utf-8")
    out = {"convert": "o.csv", "explore": "o.html", "analyze": "o"}.get(command)
    flags = {"analyze": ["--tables-only"], "tag": ["--languages", "spa,eng"]}.get(command, [])
    flags += ["--out", tmp_path / out] if out else []
    said = cli(command, tmp_path / "t.txt", "--unmarked", "spa", *flags).out
    assert "Left out in reading: 33% of the words (remark 12)." in "\n".join(said.splitlines()[:4])


def test_a_lost_speaker_is_always_said_and_a_few_words_are_not():
    notes = note_table([("t", Note("remark", "", words=4))])
    assert losses(notes, 96) is None
    assert (
        losses(note_table([("t", note) for note in lost_speakers("AB", "A")]), 96) == "Left out in reading: 1 speaker."
    )
