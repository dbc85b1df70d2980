import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.engine.metrics import elastic
from tests.engine.metrics import plain
from tests.engine.metrics.plain import all_pairs, close, distances, walks

windows = st.integers(0, 12) | st.sampled_from(["0%", "10%", "35%", "100%"])
ragged = st.lists(st.integers(1, 22), min_size=2, max_size=19)
even = st.builds(lambda n, length: [length] * n, st.integers(2, 19), st.integers(1, 22))


@pytest.mark.parametrize("key", ["dtw", "ddtw", "msm"])
@settings(max_examples=30)
@given(lengths=ragged | even, channels=st.integers(1, 3), window=windows)
def test_sweeps_match_the_definition(key, lengths, channels, window):
    items = walks(lengths, channels)
    close(
        distances(items, key, window=window), all_pairs(items, lambda a, b: getattr(plain, key)(a, b, window))
    )


@pytest.mark.parametrize("key", ["dtw", "msm"])
@pytest.mark.parametrize("burst", [1, 5_000, 60_000])
@pytest.mark.parametrize(("channels", "window"), [(1, 0), (1, "10%"), (2, 3), (1, "100%")])
def test_wavefronts_and_split_tiles_give_the_very_same_numbers(monkeypatch, key, burst, channels, window):
    items = walks([1, 2, 70, 70, 70, *range(20, 60, 3)], channels)
    whole = distances(items, key, window=window)
    monkeypatch.setattr(elastic, "BURST", burst)
    assert np.array_equal(distances(items, key, window=window), whole)


@pytest.mark.parametrize("cost", [0, 0.1, 7])
def test_the_price_of_a_split(cost):
    items = walks([12, 15, 15])
    close(
        distances(items, "msm", window=4, cost=cost), all_pairs(items, lambda a, b: plain.msm(a, b, 4, cost))
    )


def test_long_series_never_grow_further_apart_as_the_window_widens():
    items, steps = walks([500] * 3), (0, 1, 10, 15, 20)
    found = [distances(items, "dtw", window=window) for window in steps]
    close(found, [all_pairs(items, lambda a, b, window=window: plain.dtw(a, b, window)) for window in steps])
    close(found[0], distances(items, "euclidean"))
    assert (np.diff(found, axis=0) <= 0).all()


@pytest.mark.parametrize(
    ("a", "b", "window", "expected"),
    [
        ([1, 2, 3], [1, 1, 2, 2, 3, 3, 3, 3], 1, 0),
        ([0, 1, 0, 0, 0], [0, 0, 0, 1, 0], 0, math.sqrt(2)),
        ([0, 1, 0, 0, 0], [0, 0, 0, 1, 0], 1, math.sqrt(2)),
        ([0, 1, 0, 0, 0], [0, 0, 0, 1, 0], 2, 0),
        ([0, 0], [3, 4], 1, 5),
    ],
)
def test_worked_examples(a, b, window, expected):
    close(distances([np.array(a), np.array(b)], "dtw", window=window), [expected])


@given(lengths=even, channels=st.integers(1, 3), window=windows)
def test_the_bounds_are_in_order(lengths, channels, window):
    items = walks(lengths, channels)
    hust, keogh, dtw = (distances(items, key, window=window) for key in ("lb_hust", "lb_keogh", "dtw"))
    assert (hust <= keogh + 1e-12).all()
    assert (keogh <= dtw + 1e-12).all()
