"""Parts of speech for bilingual text, learnt from a monolingual treebank of each language."""

from dialogcs.pos.rules import read_pos_rules
from dialogcs.pos.tagger import PosTagger, add_parts_of_speech

__all__ = ["PosTagger", "add_parts_of_speech", "read_pos_rules"]
