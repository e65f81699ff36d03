"""``compare_speakers`` and what it returns."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dialogcs.accommodation import AccommodationResult
from dialogcs.errors import AnalysisError
from dialogcs.result import Result
from dialogcs.social.asymmetry import asymmetry, leaders
from dialogcs.social.convergence import Convergence, convergence
from dialogcs.social.episodes import episodes
from dialogcs.social.fourfold import Fourfold
from dialogcs.social.groups import compare_groups, group_table
from dialogcs.social.heterogeneity import heterogeneity
from dialogcs.social.network import to_graph
from dialogcs.social.reading import read_convergence, read_differences
from dialogcs.social.tables import by_name
from dialogcs.turns.attributes import Attribute, Attributes, Whose

if TYPE_CHECKING:
    import networkx as nx


class SocialResult(Result):
    """Who accommodates to whom, in the next turn. Each table is computed when it is first asked for."""

    figure = "plot_speakers"

    def __init__(
        self, result: AccommodationResult, speakers: pd.DataFrame | None, conversations: pd.DataFrame | None
    ) -> None:
        self.result = result
        self._attributes = Attributes(result.openings.sequence.turns, speakers, conversations)

    @cached_property
    def _fourfold(self) -> Fourfold:
        return Fourfold(self.result.openings)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """For each speaker, their own ``matched`` estimate for the next turn, and their leader-follower ``score``."""
        own = _next_turn(self.result.speakers)
        own = own[["speaker", "estimate", "ci_low", "ci_high", "q", "finding", "shrunken", "reason"]]
        return own.merge(self.leaders[["speaker", "score"]], on="speaker")

    @property
    def plotted(self) -> pd.DataFrame:
        return self.result.speakers

    @property
    def reading(self) -> str:
        """Whether speakers differ, who leads, and how partners' shares move."""
        said = [*read_differences(self.heterogeneity, self.asymmetry), *read_convergence(self.convergence.summary)]
        return " ".join(said) or "These data are too few to compare speakers."

    @cached_property
    def heterogeneity(self) -> pd.DataFrame:
        """One row: whether speakers differ at all in their odds ratios (``p``), and by how much (``sd``)."""
        return heterogeneity(self._fourfold, self.result.seed)

    @cached_property
    def asymmetry(self) -> pd.DataFrame:
        """For each dyad, how much more the ``second`` follows the ``first`` than the reverse."""
        return by_name(asymmetry(self._fourfold, self.result.openings, self.edges))

    @cached_property
    def convergence(self) -> Convergence:
        """Whether partners' shares converge or move together: ``.summary``, ``.dyads`` and ``.shares``."""
        return convergence(self.result.openings, self.result.seed)

    @cached_property
    def leaders(self) -> pd.DataFrame:
        """For each speaker, the leader-follower ``score``: above 0, they are followed more than they follow."""
        return by_name(leaders(self._fourfold))

    @cached_property
    def edges(self) -> pd.DataFrame:
        """The rows of the result's ``dyads`` under ``matched`` at n = 1."""
        return _next_turn(self.result.dyads).drop(columns=["turns", "base_rate"])

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """``leaders``, with each speaker's own accommodation and their attributes.

        An attribute that has the name of a figure gets the prefix ``speaker_``. An age that changes is its median.
        """
        own = _next_turn(self.result.speakers)[["speaker", "estimate", "shrunken", "turns", "base_rate"]]
        nodes = self.leaders.merge(own, on="speaker", how="left")
        sequence = self.result.openings.sequence
        spoke_at = np.unique(sequence.participant, return_index=True)[1]
        speaker = sequence.speaker.names[sequence.speaker.codes[spoke_at]]
        for name in self._attributes.table(Whose.SPEAKER):
            values = self._attributes.values(Whose.SPEAKER, name, spoke_at)
            known = values.groupby(speaker, sort=False).agg("median" if values.dtype == float else "first")
            nodes[f"speaker_{name}" if name in nodes else name] = nodes["speaker"].map(known)
        return nodes

    @cached_property
    def graph(self) -> "nx.DiGraph":
        """``nodes`` and ``edges`` as a networkx graph. An edge runs from the prompter to the responder."""
        return to_graph(self.nodes, self.edges)

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """Each trigger with its answer, latency, file and line. It quotes the transcripts."""
        return episodes(self.result.openings, self._attributes)

    def groups(
        self,
        by: str | Sequence[str],
        *,
        control: str | Sequence[str] = (),
        reference: str | None = None,
        controls: str | Sequence[str] = (),
    ) -> pd.DataFrame:
        """Compare groups' odds ratios, in a model of its own for each attribute in ``by``.

        Args:
            by: A column of the speakers (``sex`` is the responder's; also ``prompter_sex`` and ``same_sex``) or
                of the conversations (``corpus``). ``sex=male`` names its reference. Codes such as 1, 2, 3 are
                groups; ``I(level)`` fits a slope to them.
            control, controls: Attributes to hold fixed. The two are the same.
            reference: The level that the others are compared with; by default the one called ``control``, or
                else the largest that is well measured.

        Returns:
            A row for each other ``level``, or a number's slope ``per unit``. ``ratio`` is its ``odds_ratio``
            over the reference's, with a 95% interval, ``p``, and ``p_holm`` across the rows. ``missing`` counts
            the triggers left out because an attribute is unknown.

        Raises:
            AnalysisError: If an attribute is unknown or constant, or its model does not converge.
        """
        local, held = self._fourfold.other_baseline, self._named(control or controls)
        return group_table(compare_groups(local, one, held, reference) for one in self._named(by))

    def _named(self, names: str | Sequence[str]) -> list[Attribute]:
        prompt, names = self.result.openings.full.prompt, [names] if isinstance(names, str) else names
        return [self._attributes.between(name, prompt, prompt + 1) for name in dict.fromkeys(names)]

    def tables(self, compare: Sequence[str] = (), control: Sequence[str] = ()) -> dict[str, pd.DataFrame]:
        """Every table that quotes no text, by name; with ``groups`` if there are attributes to ``compare``.

        An attribute that does not exist is an error. One that cannot be compared here gets a row with the reason.
        """
        tables = {
            "speakers": self.result.speakers,
            "dyads": self.result.dyads,
            "heterogeneity": self.heterogeneity,
            "asymmetry": self.asymmetry,
            "convergence": self.convergence.summary,
            "convergence_dyads": self.convergence.dyads,
            "convergence_shares": self.convergence.shares,
            "leaders": self.leaders,
        }
        comparisons, held = [], self._named(control)
        for one in self._named(compare):
            try:
                comparisons.append(compare_groups(self._fourfold.other_baseline, one, held))
            except AnalysisError as error:
                comparisons.append(pd.DataFrame([{"attribute": one.name, "of": one.of, "reason": error}]))
        return tables | ({"groups": group_table(comparisons)} if comparisons else {})


def _next_turn(table: pd.DataFrame) -> pd.DataFrame:
    rows = table[(table["n"] == 1) & (table["baseline"] == "matched")]
    return rows.drop(columns=["measure", "n", "baseline"]).reset_index(drop=True)


def compare_speakers(
    result: AccommodationResult, speakers: pd.DataFrame | None = None, conversations: pd.DataFrame | None = None
) -> SocialResult:
    """Compare the speakers, dyads and groups behind a result of ``measure_accommodation``.

    Args:
        result: Its feature and its seed are used throughout.
        speakers: ``transcripts.speakers``, or any table with a column ``speaker``: attributes for groups and nodes.
        conversations: ``transcripts.conversations``: attributes for groups, and the episodes' files.

    Returns:
        ``heterogeneity``, ``asymmetry``, ``convergence``, ``leaders``, ``graph``, ``episodes`` and ``groups(...)``;
        and those that are tables from ``tables()``.

    Raises:
        AnalysisError: If a table has no column of ids, repeats an id, or matches none.

    Example:
        >>> from dialogcs import measure_accommodation
        >>> from dialogcs.simulate import simulate_turns
        >>> turns = simulate_turns(conversations=1, turns=2000, effect=2, one_sided=True)  # s2 follows s1.
        >>> compare_speakers(measure_accommodation(turns, max_n=1)).asymmetry["leader"].tolist()
        ['s1']
    """
    if not isinstance(result, AccommodationResult):
        raise AnalysisError(f"`result=` is what measure_accommodation returns, not a {type(result).__name__}.")
    return SocialResult(result, speakers, conversations)
