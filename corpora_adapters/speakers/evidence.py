"""What the files say of each speaker that bears on who they are."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cache

import numpy as np
import pandas as pd

from corpora_adapters.speakers.names import SEXES, folded

STAFF = {"investigator", "observer", "experimenter", "interviewer", "researcher", "teacher"}
PASSERS_BY = {"unidentified", "unknown", "uncertain", "visitor", "other"}
_PARTS = """target child adult teenager boy girl man woman male female mother father mom mum mommy mummy mama dad daddy
    papa parent sister brother sibling grandmother grandfather aunt uncle friend housekeeper caretaker non participant
    speaker subject informant student doctor patient user assistant bot anonymous spk spa spb xxx"""
_NO_NAMES = {*STAFF, *PASSERS_BY, *_PARTS.split()}
ROLE = re.compile(
    r"(?i)(interview|entrevist|enqu[eê]t|befragt)\w*|int|participant|respondent|informant|child|chi|mother|mot|father|"
    r"fat|parent|teacher|student|doctor|patient|agent|customer|caller|madre|padre|niñ[oa]|user|human|subj(ect)?"
)
NUMBERED = re.compile(r"(?i)(\D*?)[ _#-]?(?:0?([0-9])|(?<![^\W_])([a-h]))")
"""A label such as ``B``, ``S2`` or ``Locuteur 1``. The groups are its word, and its digit or letter."""
CODE = re.compile(r"(?i)[a-z]{1,3}[_-]?\d{2,}")  # Such as P01.


def may_be_role(label: str) -> bool:
    """Whether a label is a word for someone's part, as ``Mamá`` is, or the code for one in a study, as ``PAR``."""
    shortened = label in {word[:3].upper() for word in (*STAFF, "participant")}
    return bool(ROLE.fullmatch(label) or shortened or (label[1:].isalpha() and not _plain_name(label, "", False)))


def may_recur(speakers: pd.DataFrame) -> bool:
    """Whether there is anything to link by. A log of a million chats between ``user`` and ``assistant`` has nothing."""
    names = speakers.get("name", speakers["speaker"])
    names = names[names.duplicated()].astype(str).unique()
    return "code" in speakers or any(_plain_name(name, "", False) or CODE.fullmatch(name) for name in names)


def evidence(speakers: pd.DataFrame, conversations: pd.DataFrame) -> pd.DataFrame:
    """A row for each speaker whose id is ``FILE:CODE``. Unknown text is "", and ``date`` and ``born`` are in years."""
    speakers = speakers[speakers["speaker"].astype(str).str.contains(":")]
    text = speakers.reindex(columns=["speaker", "name", "code", "corpus", "role", "sex"]).astype("string").fillna("")
    known = text[["corpus", "role", "code"]].astype(object).map(cache(folded)).assign(written=text["name"])
    known["file"] = text["speaker"].str.replace(r":[^:]*$", "", regex=True)
    known["sex"] = text["sex"].str.strip().str.casefold().map(SEXES).fillna("")
    known["age"] = pd.to_numeric(speakers.reindex(columns=["age"])["age"], errors="coerce").astype(float)
    known["name"] = list(map(cache(_plain_name), text["name"], text["code"], known["age"].notna()))
    known["is_child"] = (known["role"] == "target_child") | (known["code"] == "chi")

    setting = conversations.reindex(columns=["conversation", "date", "source", "chat"]).astype("string")
    episodes = setting.assign(conversation=setting["conversation"].str.replace(r":\d+$", "", regex=True))
    setting = pd.concat([setting, episodes]).drop_duplicates("conversation").set_index("conversation")
    setting = setting.reindex(known["file"]).set_axis(known.index)
    known["folder"] = setting["source"].fillna("").str.replace(r"[^/\\]*$", "", regex=True)
    known["in_chat"] = setting["chat"].notna()
    date = pd.to_datetime(setting["date"], errors="coerce", format="mixed", utc=True)
    day = date.dt.dayofyear.replace(1, np.nan)  # The first of January stands for an unknown day.
    known["date"] = date.dt.year + day / 365.25
    return known.assign(born=known["date"] - known["age"])


def _plain_name(name: str, code: str, has_age: bool) -> str:
    """The name without case and accents; "" for a label such as Other_Speaker, B or MOT, which names nobody."""
    words = re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(name))))
    if name == code and (not has_age or not code.isalpha() or any(one.startswith(*words) for one in _NO_NAMES)):
        return ""
    stems = [word.rstrip("0123456789") for word in words]
    return "" if all(stem in _NO_NAMES or len(stem.encode()) < 2 for stem in stems) else " ".join(words)


def alike(one: str, other: str) -> bool:
    """Whether two plain names may be one: Tim and Timmy, Kathryn and Kathryn Poon, Claire and Clare."""
    if not (one and other) or re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return one == other
    words = (sorted(pair) for pair in zip(one.split(), other.split(), strict=False))
    return all(long.startswith(short) or SequenceMatcher(None, short, long).ratio() > 0.7 for short, long in words)
