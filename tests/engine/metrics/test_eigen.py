import numpy as np
import pytest
from scipy import linalg

from explorer.engine.metrics.eigen import leading_eigenpairs


@pytest.mark.parametrize("n", [1, 2, 20, 150])
def test_the_leading_pairs_are_those_of_scipy(n):
    rows = np.random.default_rng(n).normal(size=(200, n)).astype(np.float32)
    values, vectors = leading_eigenpairs(rows.T @ rows, 20)
    expected = linalg.eigh(rows.T @ rows, subset_by_index=(max(n - 20, 0), n - 1))
    np.testing.assert_allclose(values, expected[0], rtol=1e-5)
    np.testing.assert_allclose(vectors, expected[1], atol=1e-4)
