import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dialogcs.lid.windows import windows

LENGTHS = st.lists(st.integers(0, 70), min_size=1, max_size=12).filter(any).map(np.array)


@given(LENGTHS, st.integers(1, 9), st.integers(0, 4))
def test_each_token_is_answered_for_once_with_its_margins(lengths, core, margin):
    size, ends, answered = core + 2 * margin, np.cumsum(lengths), []
    for batch in windows(lengths, size, margin).batches(20, np.random.default_rng(0)):
        for tokens, real, kept in zip(*batch.padded(), strict=True):
            sentence = np.searchsorted(ends, tokens[0], side="right")
            first, last = ends[sentence] - lengths[sentence], ends[sentence] - 1
            assert real.sum() <= size
            assert tokens[real][0] == max(first, tokens[kept][0] - margin)
            assert tokens[real][-1] == min(last, tokens[kept][-1] + margin)
            answered += tokens[kept].tolist()
    assert sorted(answered) == list(range(ends[-1]))


def test_a_sentence_that_fits_is_one_window():
    assert windows(np.array([10, 0, 3]), 10, 2).lengths.tolist() == [10, 3]
