"""What the parts of the document share: the state, its history and the workers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.engine.core.errors import InputError
from explorer.engine.insight.wording import by_label
from explorer.ui.document.history import History
from explorer.ui.document.numbering import Numbering
from explorer.ui.jobs import Jobs
from explorer.ui.state import Message, Revision, State


class Store(QObject):
    changed = Signal()
    opened = Signal()
    """A new source is on show."""

    def __init__(self) -> None:
        super().__init__()
        self.state = State()
        self.jobs = Jobs()
        self.jobs.failed.connect(self.report)
        self.history: History[Revision] = History()
        self.shown_history = self.history.copy()
        """As it was for the result on screen, to go back to if a later one fails or is cancelled."""
        self.numbering = Numbering()

    def update(self, **changes: Any) -> None:
        """Publish a new state. Views use this only for what undo does not cover."""
        self.state = replace(self.state, **changes)
        self.changed.emit()

    def restyle(self, **changes: Any) -> None:
        self.update(display=replace(self.state.display, **changes))

    def toggle(self, switch: str) -> None:
        """One of the display's."""
        self.restyle(**{switch: not getattr(self.state.display, switch)})

    def amend(self, change: Callable[[Revision], Revision]) -> None:
        """Make a step of undo that needs no new tree. The next `update` publishes it."""
        revision = self.state.revision
        shown = self.state.shown
        if revision is None or shown is None:
            return
        if revision.source is shown.source and (changed := change(revision)) != revision:
            self.history.record(revision)
            revision = changed
        self.state = replace(self.state, revision=revision, shown=change(shown))
        if not self.state.outdated:
            self.shown_history = self.history.copy()

    def report(self, error: InputError) -> None:
        self.update(message=Message(error.worded(by_label), error=True))
