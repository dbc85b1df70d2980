"""The lessons that come with the program. Listing them builds none of their data."""

import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path

from explorer.engine.core.folders import resource


@dataclass(frozen=True)
class Listing:
    title: str
    summary: str
    path: Path
    fingerprint: str
    questions: int


def fingerprint(text: str) -> str:
    """What a student's progress is kept under. It follows a lesson that is moved, but not one that is rewritten."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def shipped_lessons() -> list[Listing]:
    """In teaching order."""
    return [_listing(path) for path in sorted(resource("lessons").glob("*.toml"))]


def _listing(path: Path) -> Listing:
    text = path.read_text("utf-8")
    lesson = tomllib.loads(text)
    questions = sum("question" in step for step in lesson["step"])
    return Listing(lesson["title"], lesson["summary"], path, fingerprint(text), questions)
