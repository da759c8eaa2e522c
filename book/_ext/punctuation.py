"""Keep a line from starting with the comma or the ending that belongs to a formula."""

import re
from typing import Any

from markup import parse


def tie_to_formulas(body: Any) -> None:
    for formula in body.select("span.math"):
        after = formula.next_sibling
        if isinstance(after, str) and (ending := re.match(r"[.,;:?)’°a-z]+", after)):
            formula.next_sibling.replace_with(after[ending.end() :])
            formula.wrap(parse('<span class="tied"></span>').span).append(ending[0])
