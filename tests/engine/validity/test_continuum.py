import numpy as np
import pytest

from benchmarks.invented import blobs, evenly, kinds, noise, overshooting, peaks, shapes, waves
from explorer.engine.validity.continuum import between_steps, is_continuum


@pytest.fixture
def random():
    return np.random.default_rng(11)


def test_lines_and_rings_are_continua_and_blobs_are_not(random):
    angles = evenly(random, 150, 0, 2 * np.pi)
    assert is_continuum(angles, shaped=False)
    assert is_continuum(np.hstack([np.cos(angles), np.sin(angles)]), shaped=False)
    assert not is_continuum(blobs(random, [50] * 3), shaped=False)


def test_a_sheet_of_shapes_is_a_continuum_and_noise_is_not(random):
    assert is_continuum(waves(evenly(random, 150, 1, 5), evenly(random, 150)), shaped=True)
    assert not is_continuum(noise(random, 150), shaped=True)


@pytest.mark.parametrize(("gap", "by_chance"), [(5, True), (15, False)])
def test_a_gap_is_real_if_it_is_wider_than_an_even_spread_leaves(gap, by_chance):
    steps = np.arange(40) + (gap - 1) * kinds(20, 20)
    assert is_continuum(peaks(0.3 + 0.005 * steps[:, None]), shaped=True) == by_chance


def test_several_narrow_gaps_are_real_together(random):
    assert not is_continuum(shapes(random, [8] * 3, 0.5), shaped=True)


def test_a_rare_group_beside_a_range_is_no_part_of_it(random):
    smooth = peaks(evenly(random, 80, 0.3, 0.7))
    assert is_continuum(smooth, shaped=True)
    assert not is_continuum(np.vstack([smooth, waves(3) + noise(random, 6, 0.05)]), shaped=True)


def test_groups_whose_timing_varies_are_no_continuum(random):
    rings = waves(2 + 3 * kinds(15, 15)[:, None], evenly(random, 30))
    assert not is_continuum(rings + noise(random, 30, 0.1), shaped=True)


def test_two_kinds_side_by_side_are_no_continuum(random):
    steps = overshooting(evenly(random, 120, 0.3, 0.7)) + noise(random, 120, 0.03)
    assert is_continuum(steps[::2], shaped=True)
    assert not is_continuum(steps, shaped=True)


@pytest.mark.parametrize(("places", "smooth"), [(4, False), (25, True)])
def test_edges_one_step_apart_are_a_continuum_only_if_there_are_many(places, smooth, random):
    edges = (np.arange(64) > 20 + random.integers(places, size=(250, 1))) + noise(random, 250, 0.02)
    assert not is_continuum(edges, shaped=True)
    assert is_continuum(between_steps(edges[:, :, None]), shaped=True) == smooth
