"""What was filled, stretched, left out or not used: always counted, and named."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from explorer.engine.core.errors import Keyword
from explorer.engine.core.params import NO_VALUES, Values
from explorer.engine.core.text import listed

NoteKind = Literal[
    "left out",
    "span",
    "filled",
    "stretched",
    "constant",
    "approximate",
    "unused",
    "split",
    "unmatched",
    "partial",
    "offer",
]


@dataclass(frozen=True)
class Remedy:
    """A setting that undoes what a note tells of."""

    action: str
    """What that comes to, such as "Include all"."""
    keyword: Keyword


@dataclass(frozen=True)
class Note:
    """One thing that the program did of its own accord. `text` is for reading; logic uses the rest."""

    kind: NoteKind
    text: str
    _: KW_ONLY
    names: Sequence[str] = ()
    """The series it is about."""
    values: Values = NO_VALUES
    remedy: Remedy | None = None
    step: str = ""
    """The key of the step of preparation that it arose in, if any."""

    def __str__(self) -> str:
        return self.naming(100)

    def naming(self, most: int) -> str:
        return f"{self.text}: {listed(self.names, most)}" if self.names else self.text

    def worded(self, spell: Callable[[Keyword], str]) -> str:
        """With its remedy as `spell` gives it, unless that is only to leave a setting out."""
        if self.remedy and self.remedy.keyword.value:
            return f"{self} ({self.remedy.action}: {spell(self.remedy.keyword)})"
        return str(self)


def log_notes(notes: Iterable[Note]) -> None:
    """For scripts, as warnings of the logger "explorer"."""
    for note in notes:
        logging.getLogger("explorer").warning("%s", note.worded(str))
