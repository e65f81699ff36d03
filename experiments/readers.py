"""Do the CHAT reader's word languages agree with Bangor's own word tables? ``python -m experiments.readers``."""

import pandas as pd

from corpora_adapters import Transcripts, read
from experiments import DATA


def _tag_sequences(transcripts: Transcripts) -> pd.Series:
    words = transcripts.tokens[transcripts.tokens["kind"] != "other"]
    return words.groupby("utterance")["tag"].agg(" ".join).reindex(transcripts.utterances["utterance"], fill_value="")


def tsv_agreement(chat: Transcripts, tables: Transcripts) -> tuple[int, int]:
    """In how many of the tables' utterances every word has the CHAT file's tag, and how many there are."""
    same = tables.utterances["conversation"] + ":" + tables.utterances["utterance_id"]
    theirs, ours = _tag_sequences(tables), _tag_sequences(chat).reindex(same)
    return int((theirs.to_numpy() == ours.to_numpy()).sum()), len(theirs)


def main() -> None:
    for folder in ("bangor/miami", "bangor/siarad", "chat-valid"):
        print(folder, read(DATA / folder))
    agreeing, compared = tsv_agreement(read(DATA / "bangor/miami"), read(DATA / "bangor/miami-tsv"))
    print(f"The word tables agree in {agreeing:,} of {compared:,} utterances ({agreeing / compared:.2%}).")


if __name__ == "__main__":
    main()
