"""The flags that hold the analyst's choices."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from corpora_adapters import InputError
from dialogcs.cli.common import flag_in, listed

if TYPE_CHECKING:
    from dialogcs.study import Settings


_marking = flag_in("Which languages and turns")
_feature = flag_in("Another feature, in place of language choice")
_flag = flag_in("Analyses")


@dataclass
class TurnFlags:
    """What decides which conversations and turns are analysed."""

    marked: Annotated[
        list[str] | None, _marking("The languages to analyse. Default: each with 1% of the words.", metavar="CODES")
    ] = None
    threshold: Annotated[float | None, _marking("The largest share at which a language is marked. Default: 0.4.")] = (
        None
    )
    vocalisations: Annotated[
        str | None,
        _marking(
            "Words that count for no language, in place of mm, uh, ah and the like; or `none`.",
            metavar="WORDS",
        ),
    ] = None
    dyads_only: Annotated[bool, _marking("Leave out conversations of more than two.", "--dyads-only")] = False

    def _given(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value is not None}
        if self.vocalisations is not None:
            given["vocalisations"] = [] if self.vocalisations.lower() == "none" else listed(self.vocalisations)
        return given | {"marked": listed(",".join(self.marked or ()))}

    def settings(self, **more: Any) -> "Settings":
        from dialogcs.study import Settings

        return Settings(**self._given(), **more)


@dataclass
class StudyFlags(TurnFlags):
    taus: Annotated[
        str | None,
        _marking("Shares of a turn that the language must exceed. Default: 0,0.2,0.5.", "--tau", metavar="SHARES"),
    ] = None
    min_words: Annotated[int | None, _marking("The fewest language words in a marked turn. Default: 5.")] = None
    max_n: Annotated[int | None, _flag("Count answers within up to this many turns. Default: 8.")] = None
    words: Annotated[
        str | None,
        _feature("Study these words instead of language choice: a list with commas, or a file.", metavar="LIST"),
    ] = None
    pattern: Annotated[
        str | None, _feature("Study turns that match this regular expression instead.", metavar="REGEX")
    ] = None
    column: Annotated[str | None, _feature("Study this yes-or-no column instead.", metavar="NAME")] = None
    formula: Annotated[str | None, _flag("Covariates of latency, such as `share + responder_age`.")] = None
    censor_at_trigger: Annotated[bool, _flag("Censor latency at the next trigger.", "--censor-at-trigger")] = False
    compare: Annotated[
        list[str] | None,
        _flag("Compare groups (sex,age, corpus) or labels of utterances (partner).", metavar="ATTRIBUTES"),
    ] = None
    control: Annotated[
        list[str] | None, _flag("Hold these fixed in the comparisons, such as generation.", metavar="ATTRIBUTES")
    ] = None
    loans: Annotated[
        str | None,
        _marking("Words that count for the language around them: a list, a file, or `widespread`.", metavar="LIST"),
    ] = None
    priming_formula: Annotated[
        str | None, _flag("The terms of priming, such as `. + triggers`; the dot is the default.", metavar="FORMULA")
    ] = None
    switch_formula: Annotated[
        str | None, _flag("What may bring a switch between two words: `frequency + pause`.", metavar="FORMULA")
    ] = None
    switch_before: Annotated[
        str | None, _flag("Fit that formula only before this part of speech: NOUN.", metavar="TAG")
    ] = None
    cognates: Annotated[
        str | None, _flag("Words that may trigger a switch: a list with commas, or a file.", metavar="LIST")
    ] = None
    align: Annotated[
        list[str] | None, _flag("Measure the alignment of these numbers too: cmi, or your columns.", metavar="NAMES")
    ] = None
    leave_untagged: Annotated[
        bool, _marking("In a partly tagged corpus, do not tag the rest: it counts for no language.", "--leave-untagged")
    ] = False
    responder: Annotated[
        list[str] | None, _flag("Count only these speakers' answers: role=human, or a name.", metavar="WHO")
    ] = None
    prompter: Annotated[list[str] | None, _flag("Count only answers to these speakers.", metavar="WHO")] = None
    within: Annotated[
        list[str] | None, _flag("Compare only answers that agree in these, such as addressee.", metavar="COLUMNS")
    ] = None
    only: Annotated[
        list[str] | None,
        _flag("Make just these analyses beside the verdict, such as accommodation,latency.", metavar="ANALYSES"),
    ] = None
    keep_labels: Annotated[
        list[str] | None,
        flag_in("Output")("With --anonymous: attributes whose labels name nobody, and stay.", metavar="ATTRIBUTES"),
    ] = None
    seed: Annotated[int | None, _flag("For the randomisation tests. Default: 0.")] = None

    def _given(self) -> dict[str, Any]:
        from dialogcs.mixing import read_loans

        try:
            taus = [float(tau) for tau in listed(self.taus)]
        except ValueError as error:
            raise InputError(f"--tau takes shares such as 0,0.2,0.5, not {self.taus!r}.") from error
        return super()._given() | {
            "taus": taus,
            "words": _word_list("--words", self.words),
            "loans": () if self.loans is None else read_loans(self.loans),
            "cognates": _word_list("--cognates", self.cognates),
            "align": listed(",".join(self.align or ())),
            "keep_labels": listed(",".join(self.keep_labels or ())),
            "within": listed(",".join(self.within or ())),
            "only": listed(",".join(self.only or ())),
            "responder": _people(self.responder),
            "prompter": _people(self.prompter),
            "compare": listed(",".join(self.compare or ())),
            "control": listed(",".join(self.control or ())),
        }

    def files_by_role(self) -> dict[str, Path]:
        """The files that these flags name."""
        given = {"words": self.words, "loans": self.loans, "cognates": self.cognates}
        return {role: Path(text) for role, text in given.items() if text and _is_file(text)}


def _people(given: list[str] | None) -> list[str]:
    """``role=child,parent`` is two values of one attribute, and ``role=child,sex=female`` two attributes."""
    people = []
    for text in given or ():
        attribute = "speaker"
        for item in listed(text):
            attribute, value = item.split("=", 1) if "=" in item else (attribute, item)
            people.append(f"{attribute}={value}")
    return people


def _is_file(text: str) -> bool:
    return Path(text).suffix.lower() in (".txt", ".csv", ".tsv", ".xlsx") or (len(text) < 200 and Path(text).is_file())


def _word_list(flag: str, given: str | None) -> list[str]:
    """The words of a flag that takes a list with commas, or a file."""
    from corpora_adapters.interface import Source

    if given is None:
        return []
    text = Source.of(given).text() if _is_file(given) else given
    words = [word.strip('"') for word in listed(text.translate(dict.fromkeys(b"\n\t;", ",")))]
    if not words:
        raise InputError(f"{flag} has no words.")
    return words
