"""A formula such as ``share + log(age)``, read by formulaic. It can call only ``FUNCTIONS``, and runs no other code."""

import ast
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError

MAX_COLUMNS = 50
FUNCTIONS = "C I Treatment abs bs center exp log log10 np.log1p np.sqrt poly scale".split()  # noqa: SIM905


class FormulaColumn(NamedTuple):
    """One column of a regression, and the ``variables`` that it is made from."""

    name: str
    values: np.ndarray
    variables: set[str]


class Formula:
    """The right side of a model, with the terms ``first`` put before it. ``variables`` are what it names, in order.

    Those that it passes to a function, as ``I(level)`` does, are ``computed`` with.

    Raises:
        AnalysisError: If the text cannot be read.
    """

    def __init__(self, text: str, first: str = "1") -> None:
        import formulaic

        if not isinstance(text, str):
            raise AnalysisError(f"a formula is text, such as 'length + age', not {text!r}.")
        self.text = text
        try:
            self._parsed: Any = formulaic.Formula(f"{first} + {text.strip().removeprefix('~').strip() or 1} + 1")
            if not isinstance(self._parsed, formulaic.SimpleFormula):
                raise AnalysisError("`formula=` lists only covariates, such as 'length + age': leave out ~ and |.")
            named = set().union(*map(_variables, self._parsed))
        except (formulaic.errors.FormulaicError, SyntaxError) as error:
            raise AnalysisError(f"the formula {text!r} cannot be read: {str(error).splitlines()[0]}") from None
        calls = (factor for term in self._parsed for factor in term.factors if factor.eval_method.value == "python")
        self.computed = {name for factor in calls for name in _named_in(factor)}
        self.variables = tuple(sorted(named, key=lambda name: (text.find(name), name)))

    def columns(self, data: pd.DataFrame) -> list[FormulaColumn]:
        """The columns, without the intercept, for ``data`` that have every variable and no missing value."""
        from formulaic.errors import FormulaicError

        try:
            with np.errstate(all="ignore"):
                matrix = self._parsed.get_model_matrix(data, context={}, na_action="ignore")
        except (FormulaicError, AttributeError, TypeError, ValueError) as error:
            raise AnalysisError(f"the formula {self.text!r} cannot be computed: {str(error).splitlines()[0]}") from None
        columns = [
            FormulaColumn(name, matrix[name].to_numpy(float), used)
            for term, places in matrix.model_spec.term_indices.items()
            if (used := _variables(term))
            for name in matrix.columns[places]
        ]
        if len(columns) > MAX_COLUMNS:
            raise AnalysisError(
                f"`formula=` makes {len(columns)} terms; the limit is {MAX_COLUMNS}. Group some values."
            )
        for column in columns:
            if not np.isfinite(column.values).all():
                raise AnalysisError(f"the formula's term {column.name} is infinite or undefined for some rows.")
        return columns


def _variables(term: Any) -> set[str]:
    """What a term names. formulaic's own list misses the arguments of ``scale`` and ``bs``."""
    return {name for factor in term.factors for name in _named_in(factor)}


def _named_in(factor: Any) -> list[str]:
    if factor.eval_method.value == "python":
        return [*re.findall("`([^`]*)`", factor.expr), *_arguments(ast.parse(re.sub("`[^`]*`", "0", factor.expr)))]
    return [factor.expr] if factor.eval_method.value == "lookup" else []


def _arguments(node: ast.AST) -> Iterator[str]:
    """The variables of an expression."""
    children = list(ast.iter_child_nodes(node))
    called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
    if isinstance(node, ast.Name):
        yield node.id
    elif called in FUNCTIONS or called.removeprefix("np.") in FUNCTIONS:
        children = children[1:]
    elif isinstance(node, ast.Call | ast.Attribute):
        raise AnalysisError(f"a formula cannot use {ast.unparse(node)}. Its functions are {', '.join(FUNCTIONS)}.")
    for child in children:
        yield from _arguments(child)
