"""The methods for a paper, filled in with a study's settings, and the works that it cites."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from importlib.resources import files
from itertools import chain
from typing import Any

import pandas as pd

from corpora_adapters.interface import CORPORA, language_code, language_name
from dialogcs import __version__
from dialogcs.accommodation.masks import EDGE
from dialogcs.accommodation.matched import BLOCK
from dialogcs.accommodation.verdict import Status
from dialogcs.report.blocks import Block, Folded, Text
from dialogcs.report.report import Report, chosen_sides
from dialogcs.report.sections import section_modules
from dialogcs.stats.independence import Level
from dialogcs.stats.inference import Method
from dialogcs.stats.randomisation import DRAWS
from dialogcs.study import Study
from dialogcs.study.anonymous import Anonymiser
from dialogcs.study.subjects import Language, Overall, Subject
from dialogcs.turns.bursts import SILENCE, after_silence
from dialogcs.turns.features import MAIN, OVERALL
from dialogcs.wording import count, listing, percent

TITLE = "Methods"


def blocks(report: Report) -> Iterator[Block]:
    text = methods(report.study, report.record, report.anonymiser)
    yield Text("A text to adapt for a paper, with the settings of this run. Cite the corpus as its makers ask.")
    works = [Text(work, "reference") for work in references(text)]
    paragraphs = [Text(paragraph, "methods") for paragraph in text.split("\n\n")]
    yield Folded("The text and its references", [*paragraphs, Text("References", "heading"), *works])


def automatic_share(words: pd.DataFrame) -> float:
    """The share of the tagged words whose tag is automatic, from a study's table ``words``; NaN if none has one."""
    tagged = words[~words["kind"].isin(["other", "untagged"])]
    total = tagged["tokens"].sum()
    return tagged.loc[tagged["automatic"].astype(bool), "tokens"].sum() / total if total else float("nan")


def _tagged_by(tagging: Mapping[str, Any]) -> str:
    if tagging.get("tagger"):
        return " by a tagger trained on labelled text"
    if not tagging.get("languages"):
        return ""
    from dialogcs.lid import supported_languages

    own = [*(tagging.get("word_list") or ()), *(tagging.get("sample") or ())]
    codes = [language_code(name) for name in tagging["languages"].split(",") if name.strip()]
    built_in = sum(code in supported_languages() for code in codes)
    sources = ["wordfreq (Speer, 2022)"] if built_in and len(own) < len(codes) else []
    if own:
        sources.append("the analyst's own word lists or samples")
    if built_in + len(own) < len(codes):
        sources.append("Unicode's Unilex")
    return (
        f", from their spelling and their frequencies in {listing(sources)}, with a hidden Markov model of the context "
        "that was fitted to this corpus without labelled data"
    )


def tags_in_words(study: Study, record: Mapping[str, Any] | None = None) -> str:
    """A sentence on where the language tags come from."""
    record, share = record or {}, automatic_share(study.corpus.tokens)
    if record.get("simulated"):
        return "The corpus and its language tags were simulated."
    if pd.isna(share):
        return "The words had no language tags."
    tagging = record.get("tagging") or {}
    corrected = ", and corrected by the analyst" if tagging.get("overrides") else ""
    if share == 0:
        return f"Language tags were the transcriber's, as given in the files{corrected}; dialogcs added none."
    how = _tagged_by(tagging)
    if share == 1:
        return f"Words were tagged for language automatically{how}."
    most = "nearly all" if percent(share) == percent(1) else percent(share)
    rest = "were the analyst's corrections or came" if corrected else "came"
    return f"Of the language tags, {most} were given automatically{how}; the rest {rest} with the transcripts."


def methods(study: Study, record: Mapping[str, Any] | None = None, anonymiser: Anonymiser | None = None) -> str:
    """The methods, as paragraphs between blank lines. ``record`` says how the files were tagged, as in ``run.json``."""
    verdict = anonymiser.table("verdict", study.verdict) if anonymiser else study.verdict
    further = [section.method(study) for section in section_modules(study).values() if hasattr(section, "method")]
    paragraphs = [
        chain(_corpus(study, record), _feature(study)),
        chain(_estimate(study), _tests(study, verdict)),
        _rivals(verdict.dropna(subset="test")),
        chain(*further),
    ]
    return "\n\n".join(filter(None, map(" ".join, paragraphs)))


def references(paragraph: str) -> list[str]:
    """The works that a methods paragraph cites, in alphabetical order."""
    works = tomllib.loads(files("dialogcs.report").joinpath("references.toml").read_text(encoding="utf-8"))
    cited = [author for author in sorted(works, key=str.casefold) if re.search(rf"\b{author}\b", paragraph)]
    return [works[author].format(version=__version__) for author in cited]


def _corpus(study: Study, record: Mapping[str, Any] | None) -> Iterator[str]:
    counts = study.counts
    checksums = {file["sha256"] for file in study.inputs}
    known = [corpus.title for corpus in CORPORA.values() if checksums & set(corpus.checksums().values())]
    origin = f" from {listing(known)}, by Deuchar et al. (2014)," if known else ""
    yield f"We read {count(counts['conversations_read'], 'conversation')}{origin} and used dialogcs {__version__}."
    topics = study.corpus.transcripts.notes["topic"]
    if skipped := (topics == "skipped file").sum():
        yield f"We left out {count(skipped, 'file')} that could not be read."
    if copies := (topics == "copy left out").sum():
        yield f"We left out speech in {count(copies, 'file')} that was a copy of another's."
    yield tags_in_words(study, record)
    kept = "without exactly two speakers" if study.settings.dyads_only else "with only one speaker"
    yield (
        "A turn is a run of utterances by one speaker; untranscribed speakers, wordless utterances and "
        f"conversations {kept} were left out."
    )
    if len(study.conversations) != counts["conversations"]:
        yield "Threads were cut into back-and-forth chains of replies between two speakers."
    if after_silence(study.turns, pd.factorize(study.turns["conversation"])[0]).any():
        yield (
            f"Conversations were cut into bursts at silences of over {SILENCE // 60} minutes and ten times the median "
            "wait, and turns were paired and compared only within a burst."
        )
    people = study.data.speakers.reindex(columns=["person"])["person"].value_counts()
    if len(linked := people[people > 1]):
        yield (
            f"We took {count(linked.sum(), 'speaker')} of different files to be "
            f"{count(len(linked), 'person', 'people')}, so that no test counted one person as several."
        )


def _vocalisation(entry: str) -> str:
    sound, _, language = entry.partition("@")
    return f"{language_name(language_code(language))} {sound}" if language else sound


def _feature(study: Study) -> Iterator[str]:
    settings = study.settings
    if study.key == "feature":
        if settings.words:
            rule = f"it held any of these words or phrases: {settings.feature_name}"
        elif settings.pattern:
            rule = f"its text matched the regular expression {settings.pattern}"
        else:
            rule = f"it had the feature “{settings.feature_name}”"
        yield f"Adapting the method of Bawa et al. (2018), a turn counted as marked if {rule}."
        return
    left_out = ["Names", "ambiguous words", "mixed words"]
    if settings.vocalisations:
        left_out.append(f"vocalisations ({', '.join(map(_vocalisation, settings.vocalisations))})")
    yield f"{listing(left_out)} counted for no language."
    if settings.loans:
        listed = [word for word in settings.loans if word != "widespread"]
        loans = [count(len(listed), "listed word")] if listed else []
        loans += ["the corpus's widespread lone words"] if len(listed) < len(settings.loans) else []
        yield f"We counted {listing(loans)} as loans, for the language around them."
    for subject in study.subjects:
        if subject.id == MAIN:
            yield (
                "For the result on main language, a turn of any length counted as full if over half of its words were "
                "in one language, and as marked if that was the conversation’s second most used language; this took "
                f"in {_sample(study, subject)}."
            )
        elif isinstance(subject, Overall):
            yield (
                "For the overall result, the marked code (Myers-Scotton, 2005) of each conversation was its second "
                f"most used language; this took in {_sample(study, subject)}."
            )
    languages = [subject for subject in study.subjects if isinstance(subject, Language)]
    if any(len(study.marked_turns(subject)) for subject in languages):
        samples = "; ".join(f"{subject.name} in {_sample(study, subject)}" for subject in languages)
        yield (
            "Following Bawa et al. (2018), single languages were studied where their share of the words was above 0 "
            f"and at most {100 * settings.threshold:g}%: {samples}."
        )
    taus = settings.taus if "accommodation" in study.tables else settings.taus[:1]
    a_turn = "For all results but that on main language, a turn" if MAIN in set(study.verdict["language"]) else "A turn"
    yield (
        f"{a_turn} was full if it had at least {count(settings.min_words, 'word')} in any language, and marked "
        f"if the marked language's share of them also exceeded τ = {listing((f'{tau:g}' for tau in taus), 'or')}."
    )


def _sample(study: Study, subject: Subject) -> str:
    turns = study.marked_turns(subject)
    if turns.empty:
        return "no conversation"
    sizes = f"{count(len(turns), 'turn')} by {count(turns['speaker'].nunique(), 'speaker')}"
    return f"{count(turns['conversation'].nunique(), 'conversation')} ({sizes})"


def _estimate(study: Study) -> Iterator[str]:
    full = "full " if study.key == "language" else ""
    max_n = study.settings.max_n if "accommodation" in study.tables else 1
    alike = f", the answer’s {listing(study.settings.within)}," if study.settings.within else ""
    within = "at once" if max_n == 1 else f"within n = 1 to {max_n} of their own {full}turns"
    both = ", wherever both turns were full" if full else ""
    yield f"At each change of speaker{both}, we recorded whether the responder gave a marked turn {within}."
    if study.verdict["test"].isna().all():
        return
    yield (
        "Marked prompts (triggers) were compared with unmarked ones by least squares (the matched baseline), with a "
        "fixed effect for each combination of conversation, prompter, responder, the markedness of the responder's "
        f"last {full}turn{alike} and the prompt's length to a factor of two."
    )
    yield (
        "The controls, fitted to odd and even turns apart, were the lengths of prompt and answer, the position in the "
        "conversation and, where conversations followed one script, how often that turn was marked."
    )


def _test(row: pd.Series) -> str:
    if row["test"] == Method.SHIFTS:
        return (
            "shifting the triggers circularly within conversations and flipping the signs of stretches of talk, with "
            "further controls for the responder's recent marks, since there were too few conversations for a test "
            "across them"
        )
    units = (
        "circles of speakers who were linked by conversations" if row["clusters"] == Level.CIRCLES else "conversations"
    )
    return (
        f"flipping the signs of the contributions of {units}, in every possible way for up to {DRAWS.bit_length()} "
        f"and otherwise {DRAWS:,} times at random"
    )


def _tests(study: Study, verdict: pd.DataFrame) -> Iterator[str]:
    settings, lead = study.settings, verdict.iloc[0]
    if sides := chosen_sides(lead):
        yield f"Only answers where {sides} were counted."
    tested = verdict.assign(title=[subject.title for subject in study.subjects]).dropna(subset="test")
    if tested.empty:
        yield "The data were too few for a test."
        return
    tests = tested.apply(_test, axis=1)
    for test, rows in tested.groupby(tests, sort=False):
        whose = f"({listing(rows['title'])}) " if tests.nunique() > 1 else ""
        yield f"Two-sided p-values and 95% intervals {whose}came from {test} (seed {settings.seed})."
    tau = f" and τ = {settings.taus[0]:g}" if "taus" in study.subjects[0].varied else ""
    yield (
        f"The conclusion rests on the test at n = 1{tau}, at the 5% level, which drew on "
        f"{count(lead['informative'], 'trigger')} in {count(lead['conversations'], 'conversation')}; other tests of "
        "an effect are exploratory."
    )
    if sum(isinstance(study.subjects[at], Language) for at in tested.index) > 1:
        yield "The tests of single languages were corrected for their number by Holm's (1979) method."
    if study.subjects[0].id != MAIN and {OVERALL, MAIN} <= {study.subjects[at].id for at in tested.index}:
        yield "The test of main language was corrected together with the overall one, by Holm's (1979) method."


def _rivals(tested: pd.DataFrame) -> Iterator[str]:
    if tested.empty:
        return
    masked = ", and still held when the prompt's own marked words were not counted" if tested["has_words"].any() else ""
    yield (
        f"An effect was called accommodation only if it held within blocks of {BLOCK} of the responder's turns (the "
        f"local baseline, against slow drift){masked}."
    )
    if masked:
        yield f"To allow for words given to the wrong speaker, {EDGE} words each side of a change were masked."
    if (tested["topics"] != Status.NO_EFFECT).any() and tested["topic_length"].count():
        yield (
            "The mean length of topics was estimated from how fast turns ceased to share content words. Topics were "
            "ruled out as the whole explanation if partners' covariance fell faster, from one turn apart to three, "
            "than topics at the lower 95% limit of that length allow."
        )
    if tested["e_value"].count():
        yield "The E-value (VanderWeele & Ding, 2017) was computed from the ratio of the observed and expected rates."
    if tested["general_p"].count():
        yield (
            "As the test spoke only for these speakers, the effects of the separate pairs or groups of people were "
            "also averaged, each counting once, and tested by Student's t."
        )
    if tested["logistic_odds_ratio"].count():
        yield (
            "For comparison we fitted a plain logistic model of the answer on the prompt, the responder's last turn "
            "and both turns' lengths, with an intercept for each directed pair in each conversation."
        )
    yield "Bawa et al.'s analytic baseline is given for comparison."
