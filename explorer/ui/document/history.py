"""Undo and redo."""

from typing import Generic, TypeVar

T = TypeVar("T")


class History(Generic[T]):
    def __init__(self, past: tuple[T, ...] = (), future: tuple[T, ...] = ()) -> None:
        self.past = past
        self.future = future
        self.in_gesture = self._recorded = False

    def copy(self) -> "History[T]":
        return History(self.past, self.future)

    def begin_gesture(self) -> None:
        """Until `end_gesture`, all changes are one step: a drag is undone as a whole."""
        self.in_gesture = True
        self._recorded = False

    def end_gesture(self) -> None:
        self.in_gesture = False

    def record(self, before: T) -> None:
        if not (self.in_gesture and self._recorded):
            self.past = (*self.past[-499:], before)
            self.future = ()
            self._recorded = True

    def undo(self, now: T) -> T:
        step = self.past[-1]
        self.past = self.past[:-1]
        self.future = (*self.future, now)
        return step

    def redo(self, now: T) -> T:
        step = self.future[-1]
        self.future = self.future[:-1]
        self.past = (*self.past, now)
        return step
