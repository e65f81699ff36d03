"""Who is one person: the speakers' column ``person``, and a draft of it for the user to correct."""

from dataclasses import replace
from itertools import count

import pandas as pd

from corpora_adapters.building.joining import with_notes
from corpora_adapters.errors import Note
from corpora_adapters.speakers.evidence import CODE, evidence, may_recur
from corpora_adapters.speakers.names import REPLAYED
from corpora_adapters.transcripts import Transcripts

# Doubt matters if it touches this share of the files, and at least so many.
_DOUBTFUL_SHARE, _DOUBTFUL_FILES = 0.2, 4


def with_people(transcripts: Transcripts) -> Transcripts:
    """The transcripts with a ``person`` for each speaker, and notes on who was linked. One that is given stays.

    Only ``speakers`` and ``conversations`` decide. Someone in doubt is taken for a person of their own, unless the
    doubt is wide enough to matter: their ``person`` is then missing, and no test runs until a speaker table gives it.
    """
    speakers = transcripts.speakers
    given = speakers["person"] if "person" in speakers else pd.Series(None, speakers.index, object)
    notes = list[Note]()
    if given.isna().any():
        given, notes = _replayed(given)
        notes += _in_several_tables(transcripts, speakers["speaker"][given.isna()])
    person = given.where(given.notna(), speakers["speaker"])
    if given.isna().any() and may_recur(speakers) and len(known := evidence(speakers, transcripts.conversations)):
        found, more = _linked(known.assign(given=given[known.index]), taken=set(person))
        person.loc[found.index] = found
        notes += more
    with_person = replace(transcripts, speakers=speakers.assign(person=person))
    return with_notes(with_person, [("speakers", note) for note in notes])


def _replayed(given: pd.Series) -> tuple[pd.Series, list[Note]]:
    """The people that were given, less the users of chats that begin as no other does; and a note on the others."""
    by_opening, shared = given.astype(str).str.startswith(REPLAYED), given.duplicated(keep=False)
    users = given[by_opening & shared]
    message = f"{len(users):,} chats begin with the same prompt and answer as another, so their users count as "
    message += f"{users.nunique():,}, one for each dialogue. If not, give a speaker table."
    notes = [Note("people linked", message, times=users.nunique())] if len(users) else []
    return given.where(shared | ~by_opening, None), notes


def _in_several_tables(transcripts: Transcripts, ids: pd.Series) -> list[Note]:
    """A note on those of these speakers who are one person only because several files call them the same."""
    if transcripts.utterances is None or "speaker" not in transcripts.utterances:
        return []
    setting = transcripts.conversations.reindex(columns=["conversation", "source", "chat"])
    if setting["source"].nunique() < 2:
        return []
    present = transcripts.utterances[["conversation", "speaker"]].drop_duplicates()
    present = present[present["speaker"].isin(ids)].merge(setting[setting["chat"].isna()])
    names = present.drop_duplicates(["source", "speaker"])["speaker"].astype(str)
    names = names[names.duplicated(keep=False)]
    message = f"each of these is one person in all the tables: {_most(names)}. If not, give `local_speakers=True`."
    return [Note("people linked", message, times=names.nunique())] if len(names) else []


def _linked(known: pd.DataFrame, taken: set[str]) -> tuple[pd.Series, list[Note]]:
    """The person of each speaker who is linked, or ``None`` for one who must be asked about; and notes."""
    from corpora_adapters.speakers.linking import Linking

    linking, notes = Linking(known), []
    person = _labels(known, [sorted(rows) for rows in linking.sets.subsets() if len(rows) > 1], taken)
    if len(person):
        people = f"{person.nunique():,} people" if person.nunique() > 1 else "one person"
        message = f"{len(person):,} speakers of different files are {people}: {_most(person)}."
        notes.append(Note("people linked", message, times=person.nunique()))
    names = known["name"].mask(known["written"].str.fullmatch(CODE.pattern), known["written"])
    bare_names = known.assign(name=names)[(names != "") & (known["corpus"] == "") & known["given"].isna()]
    bare_names = bare_names.drop([*person.index, *linking.in_doubt], errors="ignore")
    if len(namesakes := bare_names[bare_names["name"].duplicated(keep=False)]):
        message = f"each of these is taken for a new person in each file: {_most(namesakes['written'])}."
        notes.append(Note("namesakes apart", f"{message} If not, give a speaker table.", times=len(namesakes)))
    if len(doubtful := known.loc[sorted(linking.in_doubt)]):
        message = f"the files do not settle whether these are one person each: {_most(doubtful['written'])}."
        notes.append(Note("people in doubt", f"{message} A speaker table can say.", times=len(doubtful)))
        if doubtful["file"].nunique() >= max(_DOUBTFUL_FILES, _DOUBTFUL_SHARE * known["file"].nunique()):
            person = pd.Series(person.to_dict() | dict.fromkeys(doubtful.index), dtype=object)
    return person, notes


def draft_speaker_table(transcripts: Transcripts) -> pd.DataFrame:
    """A speaker table to correct and give as ``speakers=``: each speaker's ``person``, with the ``evidence``.

    Args:
        transcripts: As ``read`` gives them.

    Returns:
        A row for each speaker. Those in doubt come first, each as a person of their own.

    Example:
        >>> from corpora_adapters import read
        >>> draft_speaker_table(read("examples/market.csv"))["person"].tolist()
        ['Lupe', 'Nina', 'Omar']
    """
    speakers = transcripts.speakers
    said = speakers.filter(["name", "role", "corpus", "sex", "age"])
    said["born"] = evidence(speakers, transcripts.conversations)["born"].round(2)
    words = [", ".join(f"{name} {value}" for name, value in row.dropna().items()) for _, row in said.iterrows()]
    person = speakers.get("person", speakers["speaker"])
    draft = pd.DataFrame({"speaker": speakers["speaker"], "person": person.fillna(speakers["speaker"])})
    draft = draft.assign(in_doubt=person.isna(), evidence=words)
    return draft.sort_values(["in_doubt", "evidence", "speaker"], ascending=[False, True, True], ignore_index=True)


def _labels(known: pd.DataFrame, people: list[list[int]], taken: set[str]) -> pd.Series:
    """For each speaker of these people, the person's usual name, or ``MOT of Timmy``; with a number if it is taken."""
    person = pd.Series({row: at for at, rows in enumerate(people) for row in rows}, dtype=int)
    rows = known.loc[person.index].assign(person=person, nameless=lambda rows: rows["name"] == "")
    spellings = rows.groupby(["person", "nameless", "written"]).size().rename("uses").reset_index()
    spellings = spellings.sort_values(["nameless", "uses"], ascending=[True, False], kind="stable")
    usual = spellings.groupby("person").first()
    children = known[known["is_child"]]
    child = children["given"].where(children["given"].notna(), person.map(usual["written"]))
    child = child.dropna().groupby(children["file"]).min()
    whose = rows["file"].map(child).where(~rows["is_child"]).dropna().groupby(person).min()
    names = usual["written"] + (" of " + whose.astype(str)).reindex(usual.index).where(usual["nameless"]).fillna("")
    labels = {}
    for at in rows.groupby("person")[["born", "age", "date"]].min().sort_values(["born", "age", "date"]).index:
        numbered = (names[at] if number == 1 else f"{names[at]} {number}" for number in count(1))
        labels[at] = next(label for label in numbered if label not in taken)
        taken.add(labels[at])
    return person.map(labels)


def _most(names: pd.Series) -> str:
    """The commonest names, each with its number of files."""
    files = names.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    more = f" and {len(files) - 6:,} more" if len(files) > 6 else ""
    return ", ".join(f"{name} ({size:,} files)" for name, size in files.head(6).items()) + more
