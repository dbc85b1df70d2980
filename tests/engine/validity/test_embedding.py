import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.progress import Progress
from explorer.engine.validity import embedding
from explorer.engine.validity.embedding import embed, plane


def test_points_of_full_rank_are_kept_whatever_their_units():
    points = np.random.default_rng(0).normal(size=(30, 3)) * [1e-6, 1, 1e9]
    assert embed(DistanceMatrix(pdist(points)), Progress(), points).coordinates is points


@pytest.mark.parametrize("landmarks", [1000, 40])
def test_flat_points_are_recovered_in_their_true_dimension(landmarks, monkeypatch):
    monkeypatch.setattr(embedding, "LANDMARKS", landmarks)
    rng = np.random.default_rng(0)
    points = rng.normal(size=(300, 3)) @ rng.normal(size=(3, 20))
    points[-1] += 50 * rng.normal(size=20)  # A fourth direction, which a random sample would miss.
    found = embed(DistanceMatrix(pdist(points)), Progress(), points)
    assert found.coordinates.shape == (300, 4)
    np.testing.assert_allclose(pdist(found.coordinates), pdist(points), rtol=1e-6)
    assert "4 dimensions that hold 100%" in found.note and ("landmark" in found.note) == (landmarks < 300)


def test_the_plane_is_classical_scaling():
    distances = pdist(np.random.default_rng(0).normal(size=(40, 6)), "cityblock")
    centring = np.eye(40) - 1 / 40
    values, vectors = np.linalg.eigh(-centring @ squareform(distances) ** 2 @ centring / 2)
    found, share = plane(DistanceMatrix(distances), Progress())
    np.testing.assert_allclose(np.abs(found), np.abs(vectors[:, :-3:-1] * np.sqrt(values[:-3:-1])))
    assert share == pytest.approx(values[-2:].sum() / values[values > 0].sum())
    assert (found.max(axis=0) > -found.min(axis=0)).all()


@pytest.mark.parametrize("distances", [[2.0], [0.0], [3.0, 4, 5], [1.0, 2, 1], [0.0] * 10])
def test_tiny_and_zero_distances(distances):
    found, share = plane(DistanceMatrix(np.array(distances)), Progress())
    assert found.shape[1] == 2 and share == pytest.approx(1)
    assert pdist(found) == pytest.approx(distances)
    assert np.isfinite(embed(DistanceMatrix(np.array(distances)), Progress()).coordinates).all()
