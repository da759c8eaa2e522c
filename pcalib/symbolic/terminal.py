"""The LaTeX of a step, as ASCII text that any terminal can print."""

import re

#: Reasons start in this column, unless the formula reaches it.
REASON_COLUMN = 50
_MATRIX = re.compile(r"(?:\\left\[)?\\begin\{(v?)matrix\}(.*)\\end\{v?matrix\}(?:\\right\])?")
#: Commands whose arguments hold no braces, so that the innermost is rewritten first.
_INNERMOST = re.compile(
    r"\\frac\{(?P<top>[^{}]*)\}\{(?P<bottom>[^{}]*)\}"
    r"|(?P<command>\\sqrt(\[\d+\])?|[\^_])\{(?P<argument>[^{}]*)\}"
    r"|\{\((?P<of_function>[^{}]*) \)\}"
)
_SPELLED = {
    r"\\(begin|end)\{array\}(\{l\})?|\\(left|right|quad)\b": "",
    r"\\(?:textbf|text|operatorname)\{([^{}]*)\}": r"\1",
    r" \\\\": ",",
    r"\\leftrightarrow": "<->",
    r"\\gets": "<-",
    r"\\approx": "~",
    r"\\pm": "+/-",
    r"\\cdot": "*",
    r"\\top": "T",
    r"\\vdots": "...",
    r"\\bar x": "mean",
    r",(?=\S)": ", ",
}


def as_text(formula: str, reason: str) -> str:
    """One step. A matrix, which always ends its formula, takes a line for each row."""
    lines = [_inline(formula)]
    if matrix := _MATRIX.search(formula):
        lead = f"{_inline(formula[: matrix.start()])} ".lstrip()
        first, *others = _rows(matrix[2], "||" if matrix[1] else "[]")
        lines = [lead + first, *(" " * len(lead) + row for row in others)]
    lines[0] = f"{lines[0]:{REASON_COLUMN - 3}}   {_inline(reason)}".rstrip()
    return "\n" * formula.startswith(r"\textbf") + "\n".join(lines)


def _rows(body: str, brackets: str) -> list[str]:
    rows = [[_inline(entry) for entry in row.split("&")] for row in body.split(r"\\")]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        brackets[0] + "  ".join(map(str.rjust, row, widths, strict=True)) + brackets[1]
        for row in rows
    ]


def _inline(text: str) -> str:
    for pattern, spelling in _SPELLED.items():
        text = re.sub(pattern, spelling, text)
    while _INNERMOST.search(text):
        text = _INNERMOST.sub(_rewritten, text)
    text = " ".join(re.sub(r"[\\{}]", "", text).split())
    return re.sub(r"(^|\(|, |<- |= )- ", r"\1-", text)


def _rewritten(match: re.Match[str]) -> str:
    if match["of_function"]:
        return f"({match['of_function']})"
    if match["top"]:
        return f"{_grouped(match['top'])}/{_grouped(match['bottom'])}"
    command, argument = match["command"], match["argument"]
    if command in "^_":
        return command + _grouped(argument)
    degree = command.removeprefix(r"\sqrt").strip("[]")
    return f"{_grouped(argument)}^(1/{degree})" if degree else f"sqrt({argument})"


def _grouped(text: str) -> str:
    """In parentheses, unless it is a single number, name, root or bracket."""
    outside = text
    while re.search(r"\([^()]*\)", outside):
        outside = re.sub(r"\([^()]*\)", "", outside)
    return f"({text})" if re.search(r"[ /]", outside) else text
