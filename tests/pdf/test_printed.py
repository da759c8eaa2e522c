"""The PDF has the published numbers, and nothing runs off its pages."""

import re
from pathlib import Path

import catalog

LATEX = Path(__file__).parents[2] / "_build" / "latex"


def read(suffix):
    return (LATEX / f"book.{suffix}").read_text(encoding="utf-8", errors="replace")


def test_equations_and_figures_keep_their_numbers():
    printed = dict(re.findall(r"\\newlabel\{.*?:((?:eq|fig)-[\w-]+)\}\{\{([\d.]+)\}", read("aux")))
    for entry in catalog.entries():
        if entry.kind in ("equation", "figure"):
            assert printed[entry.label.removeprefix("equation-")] == entry.number


def test_results_and_exercises_keep_their_numbers_and_solutions_are_at_the_back():
    source = read("tex")
    titles = re.findall(r"\\begin\{sphinxadmonition\}\{note\}\{([A-Z]\w+ \d+\.\d+)", source)
    entries = [
        each for each in catalog.entries() if each.kind not in ("page", "equation", "figure")
    ]
    assert titles == [entry.title for entry in entries]
    chapters, back = source.split(r"\chapter{Solutions}")
    assert "Solution to" not in chapters
    assert back.count("Solution to") == sum(entry.kind == "exercise" for entry in entries)
    assert "sphinxVerbatim" not in back


def test_nothing_sticks_out_into_the_margin():
    assert not [
        size for size in re.findall(r"Overfull \\hbox \(([\d.]+)", read("log")) if float(size) > 3
    ]
