"""Results kept for reuse, within a budget of bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

T = TypeVar("T")


class Cache:
    """Keeps the latest results that fit its budget, and finds any other that is still in use elsewhere."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._used = 0
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._alive: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def peek(self, key: Hashable) -> Any:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._alive.get(key)

    def get(self, key: Hashable, compute: Callable[[], T], size: Callable[[T], int]) -> T:
        value: T | None = self.peek(key)
        if value is None:
            value = compute()
            self._keep(key, value, size(value))
        return value

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
            self._used = 0

    def _keep(self, key: Hashable, value: object, size: int) -> None:
        with self._lock:
            self._alive[key] = value
            if size <= self._budget and key not in self._kept:
                self._kept[key] = value, size
                self._used += size
            while self._used > self._budget:
                self._used -= self._kept.popitem(last=False)[1][1]


Owner = TypeVar("Owner")


def memoised(function: Callable[[Owner], T]) -> Callable[[Owner], T]:
    """Keep the result on the one argument, which is immutable, so that it lasts just as long as that does."""
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembering(owner: Owner) -> T:
        kept = vars(owner)
        if name not in kept:
            kept.setdefault(name, function(owner))
        return cast(T, kept[name])

    return remembering


@memoised
def token(owner: object) -> object:
    """Stands for `owner` in a key, without keeping it alive."""
    return object()
