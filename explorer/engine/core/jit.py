"""The one way a kernel is compiled.

Keep a kernel and the kernels it calls in one module: numba's cache does not notice changes in other files.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""

    def decorate(function: F) -> F:
        settings = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
        try:
            return cast(F, njit(cache=True, **settings)(function))
        except RuntimeError:  # No folder can hold the cache.
            return cast(F, njit(**settings)(function))

    return decorate
