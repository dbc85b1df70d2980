"""The quicker ways that a kernel takes give the same distances as the plain ones."""

import numpy as np
import pytest

from explorer.engine.metrics import elastic, reductions, shifts
from tests.engine.metrics import plain
from tests.engine.metrics.plain import all_pairs, close, distances, walks


def sbd(a, b):
    overlaps = sum(np.correlate(x, y, "full") for x, y in zip(a.T, b.T, strict=True))
    return 1 - overlaps.max() / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("most_in_lanes", [0, shifts.MOST_IN_LANES])
@pytest.mark.parametrize(("length", "channels"), [(1, 1), (2, 1), (3, 2), (64, 1), (65, 3), (300, 1)])
def test_sbd_in_lanes_and_in_batches(monkeypatch, most_in_lanes, length, channels):
    monkeypatch.setattr(shifts, "MOST_IN_LANES", most_in_lanes)
    x = np.random.default_rng(0).normal(size=(21, length, channels))
    x[-3] = 1
    x[-2] = -1
    x[-1] = x[0]
    found = distances(x, "sbd")
    close(found, all_pairs(x, sbd))
    assert found[len(x) - 2] == 0


@pytest.mark.parametrize("cost", [0, 0.05, 0.4, 1, 30])
def test_msm_leaves_out_only_steps_that_cannot_pay(cost):
    spikes = [np.zeros((24, 1)), *(np.eye(24)[:, [at]] for at in range(2, 9)), np.zeros((24, 1))]
    close(
        distances(spikes, "msm", window="100%", cost=cost),
        all_pairs(spikes, lambda a, b: plain.msm(a, b, "100%", cost)),
    )


def test_the_size_of_the_registers_changes_no_bit(monkeypatch):
    def results():
        reductions._kernel.cache_clear()
        shapes = [8] * 19, [9] * 18, [1] * 5, [2] * 5
        warped = [
            distances(walks(shape), "dtw", window=steps) for shape in shapes for steps in (0, 1, 2, 7, 20)
        ]
        return np.concatenate([*warped, distances(walks([140] * 19), "euclidean")])

    monkeypatch.setattr(elastic, "IN_FOURS_FROM", 0)
    usual = results()
    with monkeypatch.context() as patch:
        patch.setattr(elastic, "ROOMY", not elastic.ROOMY)
        patch.setattr(reductions, "HEIGHT", 6 - reductions.HEIGHT)
        other = results()
    assert np.array_equal(other, usual)
    assert np.array_equal(results(), usual)
