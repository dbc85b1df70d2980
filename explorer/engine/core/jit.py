"""The one way a kernel is compiled.

Its machine code is kept for as long as its own package and `core` are unchanged, so it may call kernels and
use constants from those two only.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])


@cache
def source_stamp(package: Path) -> str:
    """Changes whenever the code in the folder `package`, or in `core`, does."""
    digest = hashlib.sha256()
    for folder in (Path(__file__).parent, package):
        for path in sorted(folder.glob("*.py")):
            digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()


class _KernelCache(FunctionCache):
    """numba's own looks only at a kernel's own file, and raises where one of its files is damaged."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = source_stamp(Path(function.__code__.co_filename).parent)
        self._cache_file = IndexDataCacheFile(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Unlike numba's own, this leaves the compiler unloaded: machine code needs only the runtime."""
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel(**options: Any) -> Callable[[F], F]:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""

    def decorate(function: F) -> F:
        compiled = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
        with suppress(RuntimeError, OSError):  # No folder can hold the cache.
            compiled._cache = _KernelCache(function)
        return cast(F, compiled)

    return decorate
