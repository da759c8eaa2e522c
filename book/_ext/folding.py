"""Fold each solution in the browser's own way, with its check inside."""

from typing import Any


def fold_solutions(body: Any) -> None:
    for solution in body.select("div.solution"):
        title = solution.select_one(".admonition-title")
        # A link in the title would compete with the click that unfolds it.
        title.string = title.get_text().split(" (")[0]
        title.name, title.attrs = "summary", {}
        solution.name, solution["class"] = "details", "solution"
        check = solution.find_next_sibling()
        if check and "tag_hide-cell" in check.get("class", []):
            solution.append(check.extract())
