import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.core.params import WINDOW
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics import alignment
from explorer.engine.metrics.alignment import align, barycentre, warp_onto, warping_path
from tests.engine.metrics import plain
from tests.engine.metrics.plain import close, distances, walks
from tests.reference import results, table

SERIES = table("series")[..., None]


def test_the_reference_path():
    assert warping_path(SERIES[0], SERIES[1], WINDOW.parse(5)).tolist() == results("dtw")["path_s00_s01_w5"]


@given(st.integers(1, 50), st.integers(1, 50), st.integers(1, 2), st.integers(0, 50))
def test_a_path_is_connected_within_the_band_and_cheapest(n, m, channels, window):
    a, b = (x.round() for x in walks([n, m], channels))
    path = warping_path(a, b, WINDOW.parse(window))
    assert path[[0, -1]].tolist() == [[0, 0], [n - 1, m - 1]]
    assert set(map(tuple, np.diff(path, axis=0))) <= {(0, 1), (1, 0), (1, 1)}
    assert set(map(tuple, path)) <= set(plain.band(n, m, window))
    close(np.linalg.norm(a[path[:, 0]] - b[path[:, 1]]), plain.dtw(a, b, window))


@pytest.mark.parametrize("cells", [1, 3000])
@pytest.mark.parametrize("window", [0, "10%", "100%"])
def test_a_path_traced_from_checkpoints_is_the_same(monkeypatch, cells, window):
    a, b = walks([310, 283])
    whole = warping_path(a, b, WINDOW.parse(window))
    monkeypatch.setattr(alignment, "TABLE_CELLS", cells)
    assert np.array_equal(warping_path(a, b, WINDOW.parse(window)), whole)


def test_an_alignment_agrees_with_the_metrics():
    found, expected = align(SERIES[0], SERIES[1], WINDOW.parse(5), Progress()), results("lower_bounds")["w5"]
    for key in "euclidean", "dtw", "lb_keogh", "lb_hust":
        close(getattr(found, key), distances(SERIES[:2], key, window=5)[0])
    close(np.array(found.envelopes[0])[..., 0], [expected["lower_s00"], expected["upper_s00"]])
    assert set(map(tuple, np.argwhere(np.isfinite(found.costs)))) == set(plain.band(48, 48, 5))
    close(found.costs[3, 7], abs(SERIES[0, 3, 0] - SERIES[1, 7, 0]))


def test_an_alignment_of_long_unequal_series():
    items = walks([6000, 5000], channels=2)
    found = align(*items, WINDOW.default, Progress())
    assert (found.costs.shape, found.radius, found.band) == ((400, 400), 600, (-1600, 600))
    assert found.euclidean is found.lb_keogh is found.lb_hust is None
    close(found.dtw, distances(items, "dtw")[0])


@pytest.mark.parametrize("iterations", [1, 10])
@pytest.mark.parametrize("cells", [1, 15_000, alignment.TABLE_CELLS])
def test_the_reference_barycentre(monkeypatch, iterations, cells):
    monkeypatch.setattr(alignment, "TABLE_CELLS", cells)
    dba = results("dtw")["dba"]
    found = barycentre(
        Series.of(SERIES[dba["members"]]),
        SERIES[dba["initial"]],
        WINDOW.parse("100%"),
        Progress(2),
        iterations,
    )
    close(found[:, 0], dba[f"after_{iterations}"])


def test_the_barycentre_of_shifted_peaks_has_one_full_peak():
    members = Series.of(np.array([[0.0, 1, 0, 0, 0], [0, 0, 0, 1, 0]]))
    close(barycentre(members, members[0], WINDOW.parse(2), Progress()), members[0])


def test_warping_onto_a_target_averages_what_each_point_is_matched_with():
    target, *items = walks([20, 31, 9, 20, 1], channels=2)
    for item, warped in zip(
        items, warp_onto(Series.of(items), target, WINDOW.parse("20%"), Progress()), strict=True
    ):
        i, j = warping_path(item, target, WINDOW.parse("20%")).T
        close(warped, [item[i[j == at]].mean(axis=0) for at in range(20)])


def test_aligning_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        align(SERIES[0], SERIES[1], WINDOW.parse(5), progress)
