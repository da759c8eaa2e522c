from functools import cache
from pathlib import Path

from bs4 import BeautifulSoup

SITE = Path(__file__).parents[2] / "_build" / "html"
ON_DISK = f"{SITE.as_uri()}/"


@cache
def parsed(name):
    return BeautifulSoup((SITE / name).read_text(encoding="utf-8"), "html.parser")


def visit(page, address):
    page.goto(address)
    page.evaluate("book.typesetting")
    return page
