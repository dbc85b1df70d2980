import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.model.keywords import parse_spec
from explorer.engine.model.stages import Stages
from explorer.engine.readers import as_dataset

NAN = np.nan
X = np.random.default_rng(0).uniform(1, 5, (6, 12))


def prepared(data, **options):
    return Stages(as_dataset(data), parse_spec({"normalize": "none", **options}), Progress()).prepared


def values(data, **options):
    return prepared(data, **options).scaled.series.block[:, :, 0]


def yearly(*spans, first=2000):
    """Each series covers the positions of one span, and its value is its year."""
    years = np.arange(first, first + max(end for _, end in spans), dtype=float)
    return Dataset(
        names=[f"s{row}" for row in range(len(spans))],
        series=Series.of([years[start:end] for start, end in spans]),
        axis=Axis([f"{year:g}" for year in years], years),
        starts=np.array([start for start, _ in spans]),
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"normalize": "zscore"}, stats.zscore(X, axis=1, ddof=1)),
        ({"normalize": "columns"}, stats.zscore(X, axis=0, ddof=1)),
        ({"normalize": "minmax"}, (X - X.min(1, keepdims=True)) / np.ptp(X, axis=1, keepdims=True)),
        ({"normalize": "center"}, X - X.mean(1, keepdims=True)),
        ({"normalize": "index"}, 100 * X / X[:, :1]),
        ({"normalize": "returns"}, np.diff(np.log(X))),
        ({"detrend": True}, signal.detrend(X)),
        ({"difference": 3}, X[:, 3:] - X[:, :-3]),
        ({"smooth": 5}, pd.DataFrame(X.T).rolling(5, center=True, min_periods=1).mean().to_numpy().T),
        ({"shorten": 5}, X.repeat(5, axis=1).reshape(6, 5, 12).mean(axis=2)),
        ({"start": "3", "end": "7"}, X[:, 2:7]),
        ({"exclude": ["2"]}, X[[0, 2, 3, 4, 5]]),
    ],
)
def test_each_step_matches_its_definition(options, expected):
    assert values(X, **options) == pytest.approx(expected)


def test_unequal_series_are_each_scaled_alone_and_keep_their_order():
    items = [X[0, :5], X[1], X[2, :5], X[3, :9]]
    for found, item in zip(prepared(items, normalize="zscore").scaled.series, items, strict=True):
        assert found[:, 0] == pytest.approx(stats.zscore(item, ddof=1))


def test_undated_series_are_stretched_only_where_the_metric_needs_it():
    items = [np.array([0.0, 2]), np.array([5.0, 6, 7])]
    assert prepared(items, metric="dtw").scaled.series.lengths.tolist() == [2, 3]
    stretched = prepared(items, metric="euclidean")
    assert stretched.scaled.series[0].ravel().tolist() == [0, 1, 2]
    assert str(stretched.notes[0]) == "1 series stretched to 3 points: 1"


def test_a_constant_series_becomes_zeros_and_is_named():
    data = np.array([[1, 2, 3], [3, 2, 1], [0.1 + 0.2, 0.3, 0.3]])
    done = prepared(data, normalize="zscore")
    assert (done.scaled.series[2] == 0).all()
    assert done.notes[0].names == ["3"]
    assert explorer.distances(data, "pearson") == pytest.approx([2, 1, 1])


def test_rounding_error_left_by_a_step_is_not_blown_up_into_a_shape():
    lines = 1e6 + 0.1 * np.arange(30) * np.array([[1], [3]])
    for step in ({"detrend": True}, {"difference": 1}):
        assert (values(lines, normalize="zscore", **step) == 0).all()


@pytest.mark.parametrize(
    ("rule", "filled"), [("interpolate", [1, 2, 3, 4]), ("previous", [1, 1, 1, 4]), ("zero", [1, 0, 0, 4])]
)
def test_gaps_are_filled_counted_and_named(rule, filled):
    done = prepared(np.array([[1, NAN, NAN, 4], [9, 8, 7, 6]]), gaps=rule)
    assert done.scaled.series[0].ravel().tolist() == filled
    assert str(done.notes[0]) == "2 gaps filled in 1 series: 1"


@given(st.integers(0, 1000))
def test_gaps_never_borrow_from_a_neighbouring_series(seed):
    rng = np.random.default_rng(seed)
    block = rng.normal(size=(4, 9, 2))
    block[:, :, 1][rng.random((4, 9)) < 0.4] = NAN
    block[:, 4, 1] = 1
    for found, item in zip(prepared(block).scaled.series, block[:, :, 1], strict=True):
        known = np.flatnonzero(~np.isnan(item))
        assert found[:, 1] == pytest.approx(np.interp(np.arange(9), known, item[known]))


def test_gaps_are_filled_by_real_time():
    series = Series.of(np.array([[0, NAN, 10], [1, 1, 2]]))
    data = Dataset(
        names=["a", "b"], series=series, axis=Axis(["1900", "1990", "2000"], np.array([1900.0, 1990, 2000]))
    )
    assert values(data)[0].tolist() == [0, 9, 10]


def test_a_series_with_too_few_values_does_not_stop_the_others():
    cut = explorer.cluster([X[0], X[1], np.array([4.0]), X[2]]).cut(k=2)
    assert cut.labels[2] == 0
    assert np.isnan(cut.silhouettes[2])
    assert cut.analysis.notes[0].names == ["3"]


def test_dated_series_are_compared_over_the_span_that_most_cover():
    data = yearly((0, 20), (0, 20), (2, 20), (0, 18), (12, 20))
    done = prepared(data)
    assert done.rows.tolist() == [0, 1, 2, 3]
    assert (done.scaled.series.block[:, :, 0] == np.arange(2002, 2018)).all()
    assert done.notes[1].names == ["s4"]
    remedy = done.notes[1].remedy.keyword
    assert (values(data, **{remedy.key: remedy.value}) == np.tile(np.arange(2012, 2018), (5, 1))).all()


def test_one_missing_first_value_costs_a_date_and_not_the_series():
    assert values(yearly(*[(0, 16)] * 5, (1, 16))).shape == (6, 15)


def test_dated_series_with_no_useful_span_keep_their_own_dates():
    done = prepared(yearly((0, 10), (10, 22), (22, 30)))
    assert done.scaled.series.lengths.tolist() == [10, 12, 8]
    assert "no useful span" in done.notes[0].text


def test_a_year_stands_for_all_its_dates():
    labels = ["2019-11", "2019-12", "2020-01", "2020-02", "2020-12", "2021-01"]
    data = Dataset(names=["a", "b"], series=Series.of(X[:2, :6]), axis=Axis(labels, np.arange(6.0) + 50))
    assert list(prepared(data, start="2020", end="2020").scaled.axis.labels) == labels[2:5]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"normalize": "returns"}, "1 series have others: 2"),
        ({"exclude": ["9"]}, 'no series named "9"'),
        ({"exclude": ["1", "2"]}, "at least 2 series"),
        ({"start": "May"}, "runs from 1 to 3"),
        ({"start": "3", "end": "2"}, "no times"),
        ({"channels": ["volume"]}, 'no channel named "volume"'),
        ({"difference": 5}, "too few values"),
    ],
)
def test_what_cannot_be_prepared_says_why(options, words):
    with pytest.raises(explorer.InputError, match=words):
        prepared(np.array([[1, 2, 3], [1, 0, 2], [2, 2, 5]]), **options)


def test_real_files_are_compared_over_sensible_spans(corpus):
    lives = explorer.cluster(explorer.load(corpus / "wild/owid_life_expectancy.csv"))
    assert (lives.tree.n, lives.notes[0].text) == (256, "Compared from 1950 to 2021")
    stocks = explorer.cluster(
        explorer.load(corpus / "wild/stock_prices_by_column.csv"), "pearson", normalize="returns"
    )
    assert stocks.tree.n == 16
    assert {stocks.leaf_names[leaf] for leaf in stocks.tree.children[0]} == {"BAC", "JPM"}
