"""`scipy.linalg.eigh` for the largest eigenvalues, by the same LAPACK routine but without holding the GIL."""

import ctypes

import numpy as np
from numba.extending import get_cython_function_address
from numpy.typing import NDArray

Singles = NDArray[np.float32]


def leading_eigenpairs(symmetric: Singles, count: int) -> tuple[Singles, Singles]:
    """Up to `count` eigenvalues in ascending order, and their vectors as columns."""
    from scipy.linalg.lapack import ssyevr_lwork

    n = len(symmetric)
    count = min(count, n)
    values = np.empty(n, np.float32)
    vectors = np.empty((n, count), np.float32, order="F")
    reals, wholes, _ = ssyevr_lwork(n, lower=True)
    status = _whole(0)
    arguments = {
        "jobz": np.array(b"V"),
        "range": np.array(b"I"),
        "uplo": np.array(b"L"),
        "n": _whole(n),
        "a": np.array(np.asarray_chkfinite(symmetric), np.float32, order="F"),
        "lda": _whole(n),
        "vl": np.zeros(1, np.float32),
        "vu": np.zeros(1, np.float32),
        "il": _whole(n - count + 1),
        "iu": _whole(n),
        "abstol": np.zeros(1, np.float32),
        "m": _whole(0),
        "w": values,
        "z": vectors,
        "ldz": _whole(n),
        "isuppz": np.empty(2 * n, np.intc),
        "work": np.empty(int(reals), np.float32),
        "lwork": _whole(int(reals)),
        "iwork": np.empty(wholes, np.intc),
        "liwork": _whole(wholes),
        "info": status,
    }
    signature = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arguments))
    ssyevr = signature(get_cython_function_address("scipy.linalg.cython_lapack", "ssyevr"))
    ssyevr(*(each.ctypes.data for each in arguments.values()))
    if status:
        raise np.linalg.LinAlgError(f"LAPACK's ssyevr failed with the code {status}.")
    return values[:count], vectors


def _whole(number: int) -> NDArray[np.intc]:
    return np.array(number, np.intc)
