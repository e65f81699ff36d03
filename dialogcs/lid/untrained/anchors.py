"""A switch needs evidence of its own.

An *anchor* is a word that is ten times commoner in its own language than in the other: *because* against Spanish, *что*
against Ukrainian. Other words are *shared*: *team* is English and German, *мама* Russian and Ukrainian. ``evidence``
gives a shared word to the language that it came from, as transcribers do. That is right in a text that mixes freely.
In any other it finds switches that are not there, so there a shared word follows its context.

The text shows which kind it is, by how many of a guest language's anchors stand in a host language's sentences. The
more words the two languages share, the more anchors it takes.
"""

from functools import lru_cache
from itertools import permutations

import numpy as np

from dialogcs.lid.untrained.evidence import Evidence
from dialogcs.lid.untrained.varieties import Variety

ANCHOR = np.log(10)
# To mix freely, this share of the words must be the guest's anchors, and this multiple of the squared overlap more.
_FREELY, _FREELY_BY_OVERLAP = 0.006, 5
# A short text cannot tell, so it is taken to go on for so many words with so many anchors.
_PRIOR_WORDS, _PRIOR_ANCHORS = 100, 3
# Where a text does not mix freely, a shared word keeps this share of its log odds.
_SHARED_WEIGHT = 0.5
# Where it has hardly any anchors, an anchor gains only this multiple of its log odds beyond the least. So "dude", which
# is Spanish too and only just an anchor, needs the context's help, and "meeting" none.
_ANCHOR_WEIGHT = 8
_MOST_FROM_A_WORD = 4
_OVERLAP_WORDS = 3_000


@lru_cache(maxsize=256)
def _overlap(host: Variety, guest: Variety) -> float:
    """How much of the host's running text the guest has too, in words too long to be alike by chance.

    It is 0.03 for Spanish and English, 0.12 for Ukrainian and Russian, and 0.47 for Danish and Norwegian.
    """
    words = [word for word in dict.fromkeys(host.common[0][:_OVERLAP_WORDS]) if len(word) > 3 and word.isalpha()]
    own = host.frequency(words)
    return float(np.minimum(own, guest.frequency(words)).sum() / max(own.sum(), 1e-9))


def _reached(anchors: int, enough: float) -> float:
    """1 if there are enough anchors, falling to 0 at a quarter as many."""
    return float(np.interp(anchors + _PRIOR_ANCHORS, [enough / 4, enough], [0, 1]))


class Anchors:
    """How freely a text mixes, judged by the words ``form``, which are in the sentences ``sentence``.

    Attributes:
        freedom: For each host variety (row) and guest (column): from 0 to 1, whether the host's sentences have
            enough of the guest's anchors.
        trust: Likewise, whether they have enough for an anchor to count in full. Close languages need no more.
        shown: For each guest, whether the text itself has enough of its anchors. A short one seldom has.
    """

    def __init__(self, evidence: Evidence, form: np.ndarray, sentence: np.ndarray) -> None:
        varieties, self._odds = evidence.varieties, evidence.plain_odds
        votes = np.maximum(self._odds, -_MOST_FROM_A_WORD)
        main = np.argmax([np.bincount(sentence, row[form]) for row in votes], axis=0)[sentence]
        uses = [np.bincount(form[main == host], minlength=votes.shape[1]) for host in range(len(varieties))]
        self.freedom, self.trust = np.ones((2, len(varieties), len(varieties)))
        self.shown = np.zeros(len(varieties), dtype=bool)
        for host, guest in permutations(range(len(varieties)), 2):
            anchor = (votes[guest] == 0) & (votes[host] < -ANCHOR)
            found, size = uses[host][anchor].sum(), uses[host].sum() + _PRIOR_WORDS
            enough = size * (_FREELY + _FREELY_BY_OVERLAP * _overlap(varieties[host], varieties[guest]) ** 2)
            self.shown[guest] |= found >= enough
            self.freedom[host, guest] = _reached(found, enough)
            self.trust[host, guest] = _reached(found, size * _FREELY)

    def levelled(self, scores: np.ndarray) -> np.ndarray:
        """Scores by variety and form, in which a shared word counts little against a host that does not mix freely."""
        levelled = scores.copy()
        for host, guest in np.argwhere(self.freedom < 1):
            odds = self._odds[guest] - self._odds[host]
            lead = _SHARED_WEIGHT * np.minimum(odds, ANCHOR) + _ANCHOR_WEIGHT * np.maximum(odds - ANCHOR, 0)
            gap = scores[guest] - scores[host]
            lift = np.where(gap > 0, np.maximum(gap - lead, 0), 0)
            kept = np.where(odds < ANCHOR, self.freedom[host, guest], self.trust[host, guest])
            levelled[host] = np.maximum(levelled[host], scores[host] + lift * (1 - kept))
        return levelled
