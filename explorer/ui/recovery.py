"""A copy of unsaved work, kept while the window is open and offered again after a crash.

It is a project in two parts. The source is written once, so the rest is quick to keep current.
"""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from explorer.engine.core.errors import InputError
from explorer.engine.core.folders import reachable, state_folder
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.model.analysis import Partition
from explorer.engine.model.archive import opened_archive, write_archive
from explorer.engine.model.project import SUFFIX, read_project, result_part, source_part
from explorer.engine.writers.atomic import remove_abandoned_drafts, replacing
from explorer.ui.document import Document

DELAY_MS = 1500


@dataclass(frozen=True)
class RecoveryCopy:
    path: Path

    @property
    def source_path(self) -> Path:
        return self.path.with_suffix(".source")

    @property
    def description(self) -> str:
        """What it is of, and from when."""
        with suppress(InputError, OSError), opened_archive([self.path], Progress()) as archive:
            when = datetime.fromtimestamp(self.path.stat().st_mtime).strftime("%d %B, %H:%M")
            return f"{archive.described.get('title') or 'Work'}, from {when}"
        return "A damaged copy"

    def open(self, progress: Progress) -> Partition:
        parts = [self.source_path] if reachable(self.source_path) else []
        return read_project(self.path, progress, *parts).run(progress)

    def delete(self) -> None:
        for path in (self.path, self.source_path):
            with suppress(OSError):
                path.unlink()

    def lock(self) -> QLockFile:
        lock = QLockFile(str(self.path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # Only a lock whose program has ended is stale.
        return lock


def abandoned_copies() -> list[RecoveryCopy]:
    """Those of windows that did not close properly, newest first."""
    folder = state_folder() / "recovery"
    remove_abandoned_drafts(folder)
    found = {}
    with suppress(OSError):
        for path in {
            each.with_suffix(SUFFIX) for each in folder.iterdir() if each.suffix in (SUFFIX, ".source")
        }:
            copy = RecoveryCopy(path)
            if (lock := copy.lock()).tryLock(0):
                lock.unlock()
                if path.exists():
                    found[copy] = path.stat().st_mtime
                else:
                    copy.delete()
    return sorted(found, key=lambda copy: -found[copy])


class Recovery(QObject):
    def __init__(self, document: Document, unsaved: Callable[[], bool]) -> None:
        super().__init__(document)
        self._document = document
        self._unsaved = unsaved
        self.copy = RecoveryCopy(state_folder() / "recovery" / f"{uuid.uuid4().hex}{SUFFIX}")
        self._lock = self.copy.lock()
        self._queue = document.jobs.queue()
        self._kept: tuple[object, ...] | None = None
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.keep)
        document.changed.connect(self._schedule)

    def take_over(self, recovered: RecoveryCopy) -> None:
        """Make a recovered copy this window's own, so that it lasts until the work is saved or dropped."""
        self._claim()
        with suppress(OSError):
            recovered.path.replace(self.copy.path)
            recovered.source_path.replace(self.copy.source_path)

    def keep(self) -> None:
        state = self._document.state
        if self._document.history.in_gesture:
            self._timer.start()
            return
        self._kept = state.shown, state.extras, state.display.figure
        if self._unsaved() and state.cut:
            self._claim()
            self._queue.run(partial(self._write, state.result()), lambda _: None, finish_running=True)
        else:
            self.discard()

    def discard(self) -> None:
        self._timer.stop()
        self._queue.cancel()
        self._kept = None
        if self._lock.isLocked():
            self.copy.delete()
            self._lock.unlock()

    def _write(self, cut: Partition, progress: Progress) -> None:
        source = cut.analysis.source
        described, arrays = result_part(cut, with_distances=False)
        try:
            with suppress(InputError):  # A full disk must not interrupt the work.
                if not reachable(self.copy.source_path):
                    with replacing(self.copy.source_path) as file:
                        write_archive(file, *source_part(source), progress)
                with replacing(self.copy.path) as file:
                    write_archive(file, described | {"title": source.title}, arrays, progress)
            progress.check()
        except Cancelled:  # By `discard`, which may have come too early to find these files.
            self.copy.delete()
            raise

    def _claim(self) -> None:
        if not self._lock.isLocked():
            with suppress(OSError):
                self.copy.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._lock.tryLock(0)

    def _schedule(self) -> None:
        state = self._document.state
        changed = self._kept != (state.shown, state.extras, state.display.figure)
        if changed and not self._timer.isActive() and (self._unsaved() or self._lock.isLocked()):
            self._timer.start()
