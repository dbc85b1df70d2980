"""What was filled, stretched or left out: always counted, and named."""

from collections.abc import Sequence
from dataclasses import dataclass


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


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
