"""The ways in which a word can be cut into a prefix, a stem and a suffix of some languages."""

import re
from functools import lru_cache

from dialogcs.lid.untrained.affixes import LONGEST_PREFIX, WHOLE_WORD, affixes_of
from dialogcs.lid.untrained.varieties import Variety

Cut = tuple[str, str, str, float]
"""A prefix, a stem, a suffix, and the odds of the stem so spelt."""

# So short a stem must be this common. Only affixes with this share come at both ends at once.
_SHORTEST_STEM, _COMMON, _USUAL = 3, 1e-5, 0.003
_JOINT = re.compile("[-‐‑_']")
# The odds of a stem that is very short, and of one that is changed before a consonant, as in "gemanag-t".
_SHORT, _CHANGED = 0.03, 0.2


class Cutter:
    """Cuts words by the stems and affixes of all these varieties. A compound's other word counts as an affix."""

    def __init__(self, varieties: tuple[Variety, ...]) -> None:
        tables = list(map(affixes_of, varieties))
        self._prefixes = {prefix for table in tables for prefix in table.prefixes}
        self._usual_prefixes = {a for table in tables for a, share in table.prefixes.items() if share > _USUAL}
        self._usual_suffixes = {a for table in tables for a, share in table.suffixes.items() if share > _USUAL}
        self._stems = {
            stem
            for table in tables
            for stem, share in table.stems.items()
            if len(stem) >= WHOLE_WORD or (len(stem) == _SHORTEST_STEM and share > _COMMON)
        }
        self._whole = {stem for stem in self._stems if len(stem) >= WHOLE_WORD}
        self._endings = self._whole.union(*(table.suffixes for table in tables))
        # For each spelling of a stem before a suffix, the stems that it may be.
        self._spellings: dict[str, tuple[str, ...]] = {stem: (stem,) for stem in self._stems}
        for stem in sorted(self._stems):
            if stem[-1] not in "aeiou" or (stem[-1] in "aeo" and len(stem) > WHOLE_WORD):
                changed = stem[:-1] if stem[-1] in "aeo" else stem + stem[-1]
                self._spellings[changed] = (*self._spellings.get(changed, ()), stem)

    def cuts(self, word: str) -> list[Cut]:
        """Each way to spell the word. A hashtag has none."""
        if not word.isalpha():
            return [] if word.startswith("#") else self._at_joints(_JOINT.split(word))
        found = self._suffixed("", word, self._endings)
        for start in range(1, min(LONGEST_PREFIX, len(word) - _SHORTEST_STEM) + 1):
            if (prefix := word[:start]) in self._prefixes:
                if (rest := word[start:]) in self._stems:
                    found.append((prefix, rest, "", _odds(rest)))
                if prefix in self._usual_prefixes:
                    found += self._suffixed(prefix, rest, self._usual_suffixes)
        return found

    def _suffixed(self, prefix: str, rest: str, endings: set[str]) -> list[Cut]:
        found: list[Cut] = []
        for end in range(_SHORTEST_STEM, len(rest)):
            if (suffix := rest[end:]) in endings and (spelt := rest[:end]) in self._spellings:
                for stem in self._spellings[spelt]:
                    regular = stem == spelt or suffix[0] in "aeiou"
                    found.append((prefix, stem, suffix, _odds(stem) * (1 if regular else _CHANGED)))
                if not prefix and suffix in self._whole and spelt in self._whole and spelt not in self._prefixes:
                    found.append((spelt, suffix, "", 1))
        return found

    def _at_joints(self, parts: list[str]) -> list[Cut]:
        """The writer has cut the word already: *Berlin'de*, *di-download*, *text_io*."""
        if len(parts) < 2 or not all(parts):
            return []
        ways = [("", parts[-2], parts[-1]), (parts[0], parts[1], "")]
        return [(prefix, stem, suffix, _odds(stem)) for prefix, stem, suffix in ways if stem in self._stems]


def _odds(stem: str) -> float:
    return 1 if len(stem) >= WHOLE_WORD else _SHORT


cutter = lru_cache(maxsize=8)(Cutter)
