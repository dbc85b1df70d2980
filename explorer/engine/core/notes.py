"""What was filled, stretched or left out: always counted, and named."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.engine.core.text import listed


@dataclass(frozen=True)
class Note:
    text: str
    names: Sequence[str] = ()
    """The series it is about."""
    remedy: tuple[str, str, object] | None = None
    """A way to undo it in one click: what to call that, and the option and value that do it."""

    def __str__(self) -> str:
        return self.naming(100)

    def naming(self, most: int) -> str:
        return f"{self.text}: {listed(self.names, most)}" if self.names else self.text
