"""A copy of unsaved work, kept while the window is open and offered again after a crash."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from explorer.engine.core.errors import InputError
from explorer.engine.core.folders import state_folder
from explorer.engine.core.progress import Progress
from explorer.engine.model.project import SUFFIX, write_project
from explorer.engine.writers.atomic import replacing
from explorer.ui.document import Document

BYTES_A_MILLISECOND = 5000
"""Large data is written less often, so that the disk is not kept busy."""


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Only a lock whose program has ended is stale.
    return lock


class Recovery(QObject):
    def __init__(self, document: Document, unsaved: Callable[[], bool]) -> None:
        super().__init__(document)
        self._document, self._unsaved = document, unsaved
        self._folder = state_folder() / "recovery"
        self.path = self._folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock, self._queue = _lock(self.path), document.jobs.queue()
        self._kept = document.shown
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep)
        document.changed.connect(self._schedule)

    def abandoned(self) -> list[Path]:
        """The copies of windows that did not close properly, newest first."""
        found = []
        for path in self._folder.glob(f"*{SUFFIX}"):
            if (lock := _lock(path)).tryLock(0):
                found.append(path)
                lock.unlock()
        return sorted(found, key=lambda path: -path.stat().st_mtime)

    def take_over(self, path: Path) -> None:
        """Make a recovered copy this window's own, so that it lasts until the work is saved or dropped."""
        self._claim()
        path.replace(self.path)

    def keep(self) -> None:
        document = self._document
        if document.history.in_gesture:
            self._timer.start()
            return
        self._kept = document.shown
        if not self._unsaved() or document.state.cut is None:
            self.discard()
            return
        result = document.state.result()

        def write(progress: Progress) -> None:
            with (
                suppress(InputError),
                replacing(self.path) as file,
            ):  # A full disk must not interrupt the work.
                write_project(file, result, progress, with_distances=False)

        self._claim()
        self._queue.run(write, lambda _: None if self._unsaved() else self.discard(), finish_running=True)

    def discard(self) -> None:
        self._timer.stop()
        self._queue.cancel()
        if self._lock.isLocked():
            self.path.unlink(missing_ok=True)
            self._lock.unlock()

    def _claim(self) -> None:
        if not self._lock.isLocked():
            with suppress(OSError):
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
            self._lock.tryLock(0)

    def _schedule(self) -> None:
        shown = self._document.shown
        if shown and shown is not self._kept and not self._timer.isActive():
            values = shown.data.series.values if shown.data.series else shown.data.distances
            self._timer.start(2000 + (0 if values is None else values.nbytes // BYTES_A_MILLISECOND))
