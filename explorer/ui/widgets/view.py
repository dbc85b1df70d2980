"""What every view has in common."""

from collections.abc import Hashable
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from explorer.drawing.base import Arranged, Drawing
from explorer.ui.document import Document
from explorer.ui.jobs import JobQueue
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas


class View(QFrame):
    """Draws the state when a part that it `watches` has changed, and only while it is visible."""

    watches: ClassVar[tuple[str, ...]] = ()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._queues: list[JobQueue] = []
        self._drawn: dict[str, object] = {}
        self._keys: dict[str, Hashable] = {}
        document.changed.connect(self.refresh)

    def draw(self, state: State) -> None:
        raise NotImplementedError

    def redraw(self, *_: object) -> None:
        """For a change in the view's own controls."""
        if self.isVisible():
            self.draw(self.document.state)

    def queue(self) -> JobQueue:
        """For the view's slow work, which is cancelled when the view is hidden."""
        self._queues.append(self.document.jobs.queue())
        return self._queues[-1]

    def is_new(self, name: str, *inputs: Hashable) -> bool:
        """Whether the inputs differ from those last given under this name, so that work must start again."""
        new = self._keys.get(name) != inputs
        self._keys[name] = inputs
        return new

    def forget(self) -> None:
        """Called when the view is hidden. Let go of results here, or an old distance matrix stays in memory."""
        for canvas in self.findChildren(Canvas):
            canvas.clear()

    def figure(self) -> Drawing | None:
        """What the view shows, for export: its visible canvases, laid out as they are on screen."""
        canvases = [canvas for canvas in self.findChildren(Canvas) if canvas.isVisible()]
        places = [QRectF(canvas.mapTo(self, QPointF()), canvas.size().toSizeF()) for canvas in canvases]
        whole = QRectF()
        for place in places:
            whole |= place
        width = whole.width()
        height = whole.height()
        shares = [
            QRectF(
                (p.x() - whole.x()) / width,
                (p.y() - whole.y()) / height,
                p.width() / width,
                p.height() / height,
            )
            for p in places
        ]
        return (
            Arranged([(c.drawing, share) for c, share in zip(canvases, shares, strict=True)])
            if shares
            else None
        )

    def refresh(self) -> None:
        state = self.document.state
        drawn = self._drawn
        if self.isVisible() and (
            not drawn or any(getattr(state, name) is not drawn[name] for name in self.watches)
        ):
            self._drawn = {name: getattr(state, name) for name in self.watches}
            self.draw(state)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            for queue in self._queues:
                queue.cancel()
            self._drawn = {}
            self._keys = {}
            self.forget()
