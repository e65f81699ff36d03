"""How many tagged transcripts are enough? The default model on Bangor Siarad (Deuchar and colleagues).

Fifteen of the 69 conversations are kept for the test. Training sets are drawn from the other 54.
"""

import time

import numpy as np

from corpora_adapters import read
from dialogcs.lid.trained import evaluate_own_labels, train_on_transcripts
from experiments import DATA

TEST_CONVERSATIONS = 15
# The number of training conversations, and how many times it is drawn.
SIZES = {1: 5, 2: 5, 4: 3, 8: 3, 16: 1, 32: 1, 54: 1}
LABELS = ("cym", "eng", "cym&eng", "eng+cym")


def main() -> None:
    siarad, rng = read(DATA / "bangor" / "siarad"), np.random.default_rng(0)
    names = rng.permutation(siarad.conversations["conversation"].to_numpy())
    test, pool = siarad.select(names[:TEST_CONVERSATIONS]), names[TEST_CONVERSATIONS:]
    print(f"{len(test.tokens):,} test words. Means over the draws, with the worst draw for accuracy and English.\n")
    print("| Transcripts | Draws | Words | Accuracy | Welsh F1 | English F1 | Either F1 | Mixed F1 | Training |")
    print("|---" * 9 + "|")
    for size, draws in SIZES.items():
        runs = []
        for _ in range(draws):
            training, start = siarad.select(rng.choice(pool, size, replace=False)), time.process_time()
            tagger = train_on_transcripts(training)
            seconds, result = time.process_time() - start, evaluate_own_labels(tagger, test)
            runs.append([len(training.tokens), seconds, result.accuracy, *result.scores.f1[list(LABELS)]])
        (words, seconds, *means), worst = np.mean(runs, axis=0), np.min(runs, axis=0)[2:]
        cells = [f"{mean:.3f}" for mean in means]
        for at in (0, 2) if draws > 1 else ():
            cells[at] += f" ({worst[at]:.3f})"
        print(f"| {size} | {draws} | {words:,.0f} | {' | '.join(cells)} | {seconds:.0f} s |", flush=True)


if __name__ == "__main__":
    main()
