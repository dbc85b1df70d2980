"""What an export is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method
from explorer.engine.model.analysis import Partition

Size = tuple[int, int]


@dataclass(frozen=True)
class ExportRequest:
    cut: Partition
    suffix: str
    size: Size | None
    """Of a figure, in pixels."""
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class Content(Method):
    """Its `family` is its submenu in the window."""

    suffixes: tuple[str, ...]
    write: Callable[[BinaryIO, ExportRequest], object]
    draws: bool = False
    """Whether it needs Qt."""


def with_figure(cut: Partition, /, **keywords: Any) -> Partition:
    """The cut with these of its figure settings changed."""
    view = cut.extras.view
    display = replace(view.display, figure=view.display.figure.revised(keywords))
    return cut.with_extras(view=replace(view, display=display))
