import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import explorer
from benchmarks.invented import kinds, meters
from explorer.engine.insight.offers import offers


def dated(values, step):
    return pd.DataFrame(values.T, index=pd.date_range("2020-01-01", periods=values.shape[1], freq=step))


def window(data, **settings):
    return explorer.cluster(data, **settings).spec.metric_values["window"].plain


def repeating(cycle, count):
    random = np.random.default_rng(0)
    return np.sin(2 * np.pi * np.arange(count) / cycle) + random.normal(0, 0.5, (8, count))


def test_hourly_meters_are_told_apart_by_their_time_of_day():
    analysis = explorer.cluster(dated(meters(np.random.default_rng(0)), "h"))
    assert adjusted_rand_score(kinds(15, 15, 15, 15), analysis.cut().labels) == 1
    assert analysis.verdict().groups


@pytest.mark.parametrize(
    ("step", "cycle", "radius"), [("h", 24, 2), ("15min", 96, 9), ("D", 7, 0), ("B", 5, 0), ("MS", 12, 1)]
)
def test_series_that_repeat_warp_by_a_tenth_of_their_cycle(step, cycle, radius):
    assert window(dated(repeating(cycle, 10 * cycle), step)) == radius


@pytest.mark.parametrize("step", ["profile", "split"])
def test_weeks_of_hourly_series_warp_by_a_tenth_of_a_day(step):
    hours = np.tile(repeating(24, 24 * 21), (3, 1))
    assert window(dated(hours, "h"), **{step: "week"}) == 2


def test_other_series_warp_by_a_tenth_of_their_length():
    walks = np.random.default_rng(0).normal(size=(8, 240)).cumsum(axis=1)
    assert window(dated(walks, "h")) == "10%"
    assert window(dated(repeating(24, 48), "h")) == "10%"
    assert window(repeating(24, 240)) == "10%"
    assert window(dated(repeating(24, 240), "h"), split="day") == "10%"


def test_a_chosen_window_and_plain_distances_ignore_the_cycle():
    data = dated(repeating(24, 240), "h")
    assert window(data, window="20%") == "20%"
    assert explorer.distances(data) == pytest.approx(explorer.distances(data, window="10%"))


def test_series_of_many_cycles_are_offered_their_mean_week_once():
    analysis = explorer.cluster(dated(repeating(24, 24 * 28), "h"))
    [offer] = offers(analysis.data, analysis.spec)
    weeks = explorer.cluster(analysis.source, **offer.keywords)
    assert weeks.data.series.longest == 7 * 24
    assert not offers(weeks.data, weeks.spec)


def test_a_missing_first_value_does_not_make_series_dated():
    values = repeating(24, 96).repeat(3, axis=0)
    values[0, 0] = np.nan
    table = pd.DataFrame(values, columns=range(1, 97), index=[f"gene {row}" for row in range(24)])
    assert explorer.cluster(table).spec.metric == "blend"
