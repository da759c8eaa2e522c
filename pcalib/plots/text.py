"""The user's names as text: never read as math, in a font that has their letters, and whole."""

import textwrap
from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib import font_manager, rcParams


def as_typed(names: Iterable[Any]) -> dict[str, Any]:
    """The text options that show these names as they are."""
    families = list(rcParams["font.family"])
    letters = {letter for name in names for letter in str(name) if ord(letter) > 126}
    if letters:
        fonts = font_manager.fontManager.ttflist
        plain = {font.name for font in fonts if (font.weight, font.style) == (400, "normal")}
        letters -= _letters_of(families[0])
        for family in sorted(plain, key=lambda name: ("Sans" not in name, name)):
            if letters and letters & _letters_of(family):
                letters -= _letters_of(family)
                families.append(family)
    return {"parse_math": False, "fontfamily": families}


def wrapped(name: Any, width: int) -> str:
    return "\n".join(textwrap.wrap(str(name), width)) if len(str(name)) > width else str(name)


@cache
def _letters_of(family: str) -> frozenset[str]:
    if "Last Resort" in family:  # It has a box for every letter.
        return frozenset()
    path = font_manager.findfont(font_manager.FontProperties(family=[family]))
    return frozenset(map(chr, font_manager.get_font(path).get_charmap()))
