"""A result with the steps that led to it, and their typesetting."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy as sp
from sympy.printing.latex import LatexPrinter

from pcalib.symbolic.terminal import as_text

#: A longer matrix is shown by its first and last rows.
MOST_ROWS = 12
#: What amsmath would supply, in LaTeX's own terms. Its matrices also stop at ten columns.
_WITHOUT_AMSMATH = {
    r"\begin{vmatrix}": r"\left|\begin{matrix}",
    r"\end{vmatrix}": r"\end{matrix}\right|",
    r"\begin{matrix}": r"\begin{array}{*{64}{c}}",
    r"\end{matrix}": r"\end{array}",
    r"\text{": r"\mbox{",
    r"\operatorname{": r"\mathrm{",
}
#: A formula stands beside its reason. One that is too wide goes below it, and is set smaller.
#: The macro takes no arguments, because a Beamer frame cannot hold a #.
_LAYOUT = r"""\renewcommand{\arraystretch}{1.3}\setlength{\arraycolsep}{4pt}%
\def\step{\par\medskip\noindent\sbox0{$\displaystyle\formula$}%
  \sbox2{\footnotesize$\reason{}$}\ifdim\wd2<0.3\linewidth\wd2=0.3\linewidth\fi
  \ifdim\dimexpr\wd0+\wd2+1em>\linewidth
    \hfill\usebox2\par\nopagebreak\noindent
    \ifdim\wd0>\linewidth\sbox0{\scriptsize$\displaystyle\formula$}\fi\usebox0
  \else\usebox0\hfill\usebox2\fi\par}"""


class Step(NamedTuple):
    """One line of a derivation, both parts in LaTeX."""

    reason: str
    formula: str


@dataclass(frozen=True, repr=False)
class Derivation[Result]:
    """A result and its steps. A notebook typesets it, and ``print`` writes it as plain text."""

    #: The answer, in sympy objects.
    result: Result
    #: Pairs of a reason and a formula, both in LaTeX.
    steps: tuple[Step, ...]

    def latex(self) -> str:
        """The steps for the body of a LaTeX document or a Beamer frame. They need no package."""
        lines = [
            rf"\def\formula{{{formula}}}\def\reason{{{reason}}}\step"
            + r"\nopagebreak" * formula.startswith(r"\textbf")
            for reason, formula in self.steps
        ]
        return plain("\n".join([r"\begingroup", _LAYOUT, *lines, r"\endgroup", ""]))

    def __str__(self) -> str:
        return "\n".join(as_text(formula, reason) for reason, formula in self.steps)

    def __repr__(self) -> str:
        return f"Derivation of {self.result}"

    def _repr_latex_(self) -> str:
        lines = r" \\[6pt] ".join(rf"&{formula} && {reason}" for reason, formula in self.steps)
        return rf"$$\begin{{aligned}} {lines} \end{{aligned}}$$"


def plain(text: str) -> str:
    for old, new in _WITHOUT_AMSMATH.items():
        text = text.replace(old, new)
    return text


def step(words: str, formula: str) -> Step:
    return Step(rf"\text{{{words}}}", formula)


def heading(words: str, formula: str = "") -> Step:
    return Step("", rf"\textbf{{{words} }}{formula}")


def remark(*lines: str) -> list[Step]:
    return [Step("", rf"\text{{{line}}}") for line in lines]


class _Printer(LatexPrinter):
    def _print_Float(self, number: sp.Float) -> str:
        """A decimal that ends within ten digits in full. Others to five, or to the point."""
        value = float(number)
        ends = abs(float(f"{value:.10g}") - value) <= 4e-16 * abs(value)
        text = f"{value:{'.10g' if ends else '.0f' if 1e4 <= abs(value) < 1e9 else '.5g'}}"
        digits, _, power = text.partition("e")
        return rf"{digits} \cdot 10^{{{int(power)}}}" if power else digits

    def _print_Mul(self, product: sp.Mul) -> str:
        size, rest = product.as_coeff_Mul()
        if size.is_Float and abs(float(size)) == 1:
            return self._print(int(sp.sign(size)) * rest)
        return super()._print_Mul(product)


def tex(expression: Any, whole: bool = False, **settings: str) -> str:
    if isinstance(expression, sp.MatrixBase) and expression.rows > MOST_ROWS and not whole:
        dots = sp.Matrix(1, expression.cols, lambda *_: sp.Symbol(r"\vdots"))
        expression = sp.Matrix.vstack(expression[:5, :], dots, expression[-2:, :])
    return _Printer(settings).doprint(sp.sympify(expression, strict=True))


def tex_tuple(entries: Iterable[Any]) -> str:
    """A vector on one line."""
    return r"\left(" + ",".join(map(tex, entries)) + r"\right)"
