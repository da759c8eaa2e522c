"""Small helpers for the steps that reshape a page's HTML."""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup


def parse(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")


def write_script(path: Path, name: str, value: Any) -> None:
    """Data as a script, since a page that is opened from disk may not fetch files."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    path.write_text(f"window.{name} = {text};", encoding="utf-8")
