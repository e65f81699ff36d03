import numpy as np

from corpora_adapters.building.document import Coded, joined_columns


def test_a_column_that_a_table_lacks_is_missing_there():
    found = joined_columns(
        [
            {"line": np.array([1, 2]), "age": np.array([30, 40])},
            {"line": np.array([3]), "word": Coded(np.array([1]), np.array(["no", "sí"], dtype=object))},
            {"line": np.array([4]), "word": ["yes"], "age": np.array([0.5])},
        ]
    )
    assert found["line"].dtype == int
    assert {name: column.tolist() for name, column in found.items()} == {
        "line": [1, 2, 3, 4],
        "age": [30, 40, None, 0.5],
        "word": [None, None, "sí", "yes"],
    }
