"""LanguageTagger."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike

import pandas as pd
from convokit import Corpus

from corpora_adapters import Transcripts
from corpora_adapters.interface import write_tokens
from dialogcs.errors import AnalysisError
from dialogcs.lid import Tagger, read_names, read_overrides, tag_counts, tag_transcripts
from dialogcs.lid.corrections import Overrides
from dialogcs.lid.tagger import Files
from dialogcs.transformers.base import ReadsTags, Selector, TableTransformer


@dataclass(repr=False, eq=False)
class LanguageTagger(ReadsTags, TableTransformer):
    """Give each untagged word a language, so that the other transformers can follow.

    It writes lists of one length on each utterance: ``tokens``, ``token_language``, ``token_kind``,
    ``token_confidence`` and ``token_automatic``. Utterances that the selector leaves out stay as they are.
    In a corpus that has a field ``tokens`` of its own, that stays too, and the words go in ``token_text``.

    Args:
        languages: Two or more codes or names, for the tagger that needs no training data.
        word_lists, samples, check: For that tagger. See ``Tagger.for_languages``.
        tagger: Instead of those, a ``Tagger`` or the folder of a saved one.
        names: Names that count for no language, or a file of them. The speakers' own are always taken.
        overrides: The language or kind of particular words or tokens, or a table of them.
        retag: Replace the transcriber's tags too.
        tag_field, token_field, tags: Where the tags are, in a partly tagged corpus that dialogcs did not make.

    Example:
        >>> from corpora_adapters import read
        >>> corpus = read(pd.DataFrame({"speaker": ["Ana"], "text": ["tengo un meeting"]})).to_corpus()
        >>> next(LanguageTagger(["spa", "eng"]).transform(corpus).iter_utterances()).meta["token_language"]
        ['spa', 'spa', 'eng']
    """

    languages: Sequence[str] | str | None = None
    _: KW_ONLY
    word_lists: Files | None = None
    samples: Files | None = None
    check: bool = True
    tagger: Tagger | str | PathLike[str] | None = None
    names: Sequence[str] | str | PathLike[str] = ()
    overrides: Overrides | str | PathLike[str] | None = None
    retag: bool = False

    def _tagger(self) -> Tagger:
        if self.tagger is None and self.languages is not None:
            return Tagger.for_languages(
                self.languages, word_lists=self.word_lists, samples=self.samples, check=self.check
            )
        if self.tagger is None or self.languages is not None or self.word_lists or self.samples:
            raise AnalysisError("give LanguageTagger either `languages=['hin', 'eng']` or a trained `tagger=`.")
        return self.tagger if isinstance(self.tagger, Tagger) else Tagger.load(self.tagger)

    def _tagged(self, corpus: Corpus, selector: Selector) -> Transcripts:
        tagger, names, overrides = self._tagger(), self.names, self.overrides
        return tag_transcripts(
            self.transcripts(corpus, selector, ("token_confidence", "token_automatic")),
            tagger,
            names=read_names(names) if isinstance(names, str | PathLike) else names,
            overrides=read_overrides(overrides) if isinstance(overrides, str | PathLike) else overrides,
            retag=self.retag,
        )

    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        write_tokens(corpus, self._tagged(corpus, selector))
        return corpus

    def summarize(self, corpus: Corpus, selector: Selector = None) -> pd.DataFrame:
        """A row for each language and kind, as ``tag_counts`` gives it."""
        return tag_counts(self._tagged(corpus, selector))
