"""PartsOfSpeech."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from convokit import Corpus

from corpora_adapters.interface import write_tokens
from dialogcs.pos.tagger import Treebanks, add_parts_of_speech
from dialogcs.transformers.base import ReadsTags, Selector, TableTransformer


@dataclass(repr=False, eq=False)
class PartsOfSpeech(ReadsTags, TableTransformer):
    """Give each word that lacks one a part of speech. It follows ``LanguageTagger``.

    It writes the lists ``token_pos``, ``token_gender``, ``token_finite`` and ``token_pos_automatic`` on each utterance.

    Args:
        treebanks, languages, overrides, remap: As in ``add_parts_of_speech``.
        tag_field, token_field, tags: Where the language tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from corpora_adapters import read
        >>> tagger = PartsOfSpeech({"spa": "examples/spanish.conllu", "eng": "examples/english.conllu"})
        >>> next(tagger.transform(read("examples/kitchen.csv").to_corpus()).iter_utterances()).meta["token_pos"][2]
        'DET'
    """

    treebanks: Treebanks | None = None
    _: KW_ONLY
    languages: Sequence[str] = ()
    overrides: Mapping[str, str] | None = None
    remap: Mapping[str, str] | None = None

    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        write_tokens(corpus, add_parts_of_speech(self.transcripts(corpus, selector), **self.options()))
        return corpus
