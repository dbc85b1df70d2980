"""The lessons that come with the program. Listing them builds none of their data."""

import tomllib
from pathlib import Path

from explorer.engine.core.folders import resource


def shipped_lessons() -> list[tuple[str, str, Path]]:
    """The title, summary and file of each, in teaching order."""
    files = {
        path: tomllib.loads(path.read_text("utf-8")) for path in sorted(resource("lessons").glob("*.toml"))
    }
    return [(lesson["title"], lesson["summary"], path) for path, lesson in files.items()]
