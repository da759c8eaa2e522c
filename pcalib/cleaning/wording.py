"""Lists in notes and messages, which stay short whatever the table's size."""

from collections.abc import Hashable, Iterable


def listed(items: Iterable[Hashable], most: int = 8) -> str:
    every = list(items)
    shown = [repr(item) if isinstance(item, str) else str(item) for item in every[:most]]
    text = ", ".join(each if len(each) <= 60 else f"{each[:58]}…" for each in shown)
    return text if len(every) <= most else f"{text}, … ({len(every):,} in all)"
