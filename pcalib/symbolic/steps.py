"""A result with the steps that led to it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import sympy as sp

Result = TypeVar("Result")


class Step(NamedTuple):
    """One line of a derivation, both parts in LaTeX."""

    reason: str
    formula: str


@dataclass(frozen=True, repr=False)
class Derivation(Generic[Result]):
    """An exact result and its steps. In a notebook it displays as typeset mathematics."""

    #: The answer, in sympy objects.
    result: Result
    #: Pairs of a reason and a formula, both in LaTeX.
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        return f"Derivation of {self.result}"

    def _repr_latex_(self) -> str:
        lines = r" \\[6pt] ".join(rf"&{formula} && {reason}" for reason, formula in self.steps)
        return rf"$$\begin{{aligned}} {lines} \end{{aligned}}$$"


def step(words: str, formula: str) -> Step:
    return Step(rf"\text{{{words}}}", formula)


def tex(expression: Any) -> str:
    """LaTeX, in which decimals show five digits."""
    exact = sp.sympify(expression, strict=True)
    return sp.latex(exact.xreplace({x: sp.Float(x, 5) for x in exact.atoms(sp.Float)}))


def tex_tuple(entries: Iterable[Any]) -> str:
    """A vector on one line."""
    return r"\left(" + ",".join(map(tex, entries)) + r"\right)"
