import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.insight.pairing import pair_for
from explorer.engine.insight.second_opinion import Match
from explorer.engine.insight.typical import typical_curve
from explorer.engine.model.view import Display
from explorer.engine.summaries.clusters import IMAGE_ROWS, ClusterSummaries
from explorer.engine.summaries.columns import extremes, traces
from explorer.engine.summaries.strips import Strip


@given(st.integers(0, 100), st.integers(2, 60), st.integers(1, 40))
def test_each_column_holds_the_extremes_of_the_line_through_it(seed, length, columns):
    rng = np.random.default_rng(seed)
    values, times = rng.normal(size=length), rng.uniform(0.5, 2, length).cumsum()
    lows, highs = extremes(Series.of([values]), 0, times, columns)
    edges = np.linspace(times[0], times[-1], columns + 1)
    for column in range(columns):
        inside = times[(times > edges[column]) & (times < edges[column + 1])]
        line = np.interp([*edges[column : column + 2], *inside], times, values)
        assert (lows[0, column], highs[0, column]) == pytest.approx((line.min(), line.max()))


def test_a_long_series_keeps_its_one_spike():
    values = np.zeros(100_000)
    values[31_337] = 9
    x, y = traces(Series.of([values]), 0, np.arange(100_000.0))
    assert len(x) <= 600
    assert x[y[0].argmax()] == pytest.approx(31_337, abs=200)
    assert y.max() == 9


def test_the_density_image_and_the_band_lie_where_the_members_do():
    levels = np.concatenate([np.linspace(0, 1, 101), [10, 10]])
    analysis = explorer.cluster(levels[:, None] * np.ones(8), "euclidean", normalize="none")
    cut = analysis.cut(k=2)
    summary = ClusterSummaries(analysis, Display()).get(cut, cut.labels[0], 0, Progress())
    low, high = summary.y_range
    inked = high - (np.flatnonzero(summary.density.any(axis=1)) + 0.5) * (high - low) / IMAGE_ROWS
    assert (inked.min(), inked.max()) == pytest.approx((0, 1), abs=0.1)
    assert (summary.band[1][0], summary.band[2][0], summary.typical[1][0]) == pytest.approx((0.1, 0.9, 0.5))
    assert summary.nearest(3, 0.251)[0] == 25


@pytest.mark.parametrize(("kind", "peaks"), [("medoid", [1]), ("dba", [1]), ("mean", [0.5, 0.5])])
def test_warping_keeps_a_shifted_peak_whole(kind, peaks):
    analysis = explorer.cluster(np.array([[0, 1, 0, 0, 0], [0, 0, 0, 1, 0]]), window=2, normalize="none")
    curve = typical_curve(analysis.cut(k=1), 1, analysis.prepared.scaled, kind, Progress())
    assert curve[curve > 0].tolist() == peaks


def test_a_strip_sorts_numbers_as_numbers_and_puts_many_on_a_ramp():
    assert Strip.of("", ["10", "", "2"]).codes.tolist() == [2, 0, 1]
    ramp = Strip.of("", [str(value) for value in range(-20, 31)])
    assert (ramp.ramp, ramp.kinds, ramp.codes[0], ramp.codes[-1]) == (True, ["-20", "30"], 1, 256)


def test_a_selection_stands_for_a_pair():
    analysis = explorer.cluster(np.array([[0.0], [1], [3], [20], [22], [23]]))
    assert pair_for(analysis, np.array([0, 4]))[:2] == (0, 4)
    assert pair_for(analysis, np.array([3]))[:2] == (3, 4)
    assert sorted(pair_for(analysis, np.array([], int))[:2]) == [1, 4]


@pytest.mark.parametrize("k", [3, 1500])
def test_renumbering_moves_no_series(k):
    cut = np.arange(3 * k) % k + 1
    other = cut % k + 1
    other[0] = other[1]
    assert Match.of(cut, other).differing.tolist() == [0]
