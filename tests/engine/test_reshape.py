"""Each step of reshaping, against pandas."""

import shlex

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.cli import main
from explorer.engine.core.errors import TooLargeError
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.data.reshape import completed_reshaping, reshape
from explorer.engine.data.reshape.labelling import join
from explorer.engine.data.statistics import series_statistics
from explorer.engine.model.keywords import parse_spec, read_table
from explorer.engine.writers.methods import methods_paragraph
from explorer.engine.writers.scripts import as_command, as_python, needs_project

HOWS = ["sum", "mean", "median", "count"]


def readings(start="2021-01-01", periods=24 * 70, step="h", names="abcde", gaps=0.0):
    rng = np.random.default_rng(1)
    values = rng.normal(10, 3, (periods, len(names))) * np.arange(1, len(names) + 1)
    values[1:-1][rng.random(values[1:-1].shape) < gaps] = np.nan
    return pd.DataFrame(values, pd.date_range(start, periods=periods, freq=step), list(names))


def dataset(frame, **labels):
    days = (frame.index - pd.Timestamp(0)) / pd.Timedelta(days=1)
    axis = Axis([str(time)[:16] for time in frame.index], np.array(days))
    return Dataset(names=list(frame), series=Series.of(frame.to_numpy().T), axis=axis, annotations=labels)


def reshaped(data, **keywords):
    return reshape(data, completed_reshaping(data, parse_spec(keywords).reshaping), Progress())


def notes(data):
    return {note.text: list(note.names) for record in data.history for note in record.notes}


def assert_same(data, frame):
    np.testing.assert_allclose(data.series.block[:, :, 0], frame.to_numpy().T)


@pytest.mark.parametrize("how", HOWS)
def test_groups(how):
    frame = readings(gaps=0.2)
    groups = ["y", "x", "y", "y", "x"]
    data = dataset(frame, group=groups, side=list("lrllr"), own=list("12345"))
    found = reshaped(data, group_by="group", combine=how)
    grouped = frame.T.groupby(groups, sort=False)
    assert_same(found, (grouped.sum(min_count=1) if how == "sum" else grouped.agg(how)).T)
    assert (found.names, found.label_columns) == (["y", "x"], {"side": ["l", "r"]})
    assert any("without a member" in text for text in notes(found)) == (how == "sum")


def test_members_with_their_own_dates_are_summed_date_by_date():
    data = Dataset(
        names=list("abcd"),
        series=Series.of([np.ones(3), np.ones(3), np.ones(2), np.ones(2)]),
        axis=Axis(list("12345")),
        starts=np.array([0, 2, 3, 0]),
        annotations={"group": ["x", "x", "y", ""]},
    )
    found = reshaped(data, group_by="group")
    assert [each[:, 0].tolist() for each in found.series] == [[1, 1, 2, 1, 1], [1, 1]]
    assert found.starts.tolist() == [0, 3]
    assert notes(found)["1 series left out, with no group"] == ["d"]


@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize(
    ("period", "rule"),
    [("hour", "h"), ("day", "D"), ("week", "W"), ("month", "MS"), ("quarter", "QS"), ("year", "YS")],
)
def test_resampling(period, rule, how):
    frame = readings("1969-11-03 05:20", 20_000, "40min", "ab", gaps=0.1)
    periods = frame.resample(rule)
    expected = periods.sum(min_count=1) if how == "sum" else periods.agg(how)
    assert_same(reshaped(dataset(frame), resample=period, combine=how), expected)


def test_one_long_series_is_split_into_days_unasked():
    frame = readings(names="a")
    analysis = explorer.cluster(dataset(frame))
    data = analysis.data
    np.testing.assert_allclose(data.series.block[:, :, 0], frame.to_numpy().reshape(70, 24))
    days = frame.index[::24]
    assert data.names == days.strftime("%Y-%m-%d").tolist()
    assert data.annotations["weekday"] == days.day_name().tolist()
    assert data.annotations["month"] == days.month_name().tolist()
    assert data.axis.labels[:2] == ["00:00", "01:00"]
    assert analysis.notes[0].text == "1 series split into 70 days"
    with pytest.raises(explorer.InputError, match="at least 2 series"):
        explorer.cluster(dataset(frame), split="none")


@pytest.mark.parametrize(
    ("step", "periods", "word"),
    [("D", 200, "week"), ("D", 3000, "year"), ("MS", 60, "year"), ("5min", 900, "day")],
)
def test_the_pieces_follow_the_readings(step, periods, word):
    assert reshaped(dataset(readings(periods=periods, step=step, names="a"))).pieces.period == word


@pytest.mark.parametrize(
    ("period", "rule", "step", "periods"),
    [
        ("week", "W", "h", 24 * 70),
        ("month", "M", "D", 365),
        ("year", "Y", "D", 1461),
        ("year", "Y", "QS", 20),
    ],
)
def test_pieces_hold_the_readings_of_their_period(period, rule, step, periods):
    frame = readings("2018-01-01", periods, step, "ab")
    found = reshaped(dataset(frame, kind=["p", "q"]), split=period)
    expected = [
        part.to_numpy() for name in frame for _, part in frame[name].groupby(frame.index.to_period(rule))
    ]
    assert [piece[:, 0].tolist() for piece in found.series] == [part.tolist() for part in expected]
    assert found.names[-1].startswith("b / 20")
    assert (found.annotations["source"][-1], found.annotations["kind"][-1]) == ("b", "q")
    assert len(set(found.axis.labels)) == found.series.longest


def test_odd_days_are_handled_and_named():
    frame = readings("2021-03-01 17:00", names="a")
    twice = pd.DataFrame({"a": [0.0]}, [pd.Timestamp("2021-04-04 02:00:00.001")])
    odd = pd.concat([frame.drop(pd.Timestamp("2021-03-28 02:00")), twice]).sort_index()
    found = reshaped(dataset(odd[odd.index.date != pd.Timestamp("2021-04-20").date()]))
    said = notes(found)
    assert said["2 days left out as incomplete"] == ["2021-03-01", "2021-05-10"]
    assert said["1 day left out, with no readings"] == ["2021-04-20"]
    assert said["1 day an hour short, as when clocks go forward"] == ["2021-03-28"]
    assert [names for text, names in said.items() if "clocks go back" in text] == [["2021-04-04"]]
    assert found.series[found.names.index("2021-04-04")][2, 0] == frame.a["2021-04-04 02:00"] / 2


def test_a_logger_that_jitters_gives_the_same_days():
    frame = readings(names="a")
    jitter = pd.to_timedelta(np.random.default_rng(0).integers(-4, 5, len(frame)), "s")
    found = reshaped(dataset(frame.set_index(frame.index + jitter)))
    np.testing.assert_allclose(found.series.block[:, :, 0], frame.to_numpy().reshape(70, 24))
    assert found.axis.labels[0] == "00:00"


def test_weeks_of_working_days_have_five():
    found = reshaped(dataset(readings("2021-01-04", 100, "B", "a")))
    assert (len(found), found.axis.labels) == (20, ["Mon", "Tue", "Wed", "Thu", "Fri"])


def test_pieces_of_some_steps():
    analysis = explorer.cluster([np.arange(43.0) ** 2], split=10)
    assert analysis.data.names == ["1–10", "11–20", "21–30", "31–40"]
    assert analysis.data.series[3][:, 0].tolist() == (np.arange(30, 40) ** 2).tolist()
    assert [note.names for note in analysis.notes if note.kind == "left out"] == [["41–50"]]


@pytest.mark.parametrize(
    ("period", "step", "slots"),
    [("day", "h", ["hour"]), ("week", "h", ["day_of_week", "hour"]), ("year", "MS", ["month"])],
)
def test_profiles(period, step, slots):
    frame = readings("2021-03-01", 500, step, gaps=0.1)
    expected = frame.groupby([getattr(frame.index, slot) for slot in slots]).mean()
    assert_same(reshaped(dataset(frame), profile=period), expected)


def test_statistics():
    frame = readings(gaps=0.1)
    found = series_statistics(dataset(frame))
    for key, name in {"total": "sum", "mean": "mean", "sd": "std", "min": "min", "max": "max"}.items():
        np.testing.assert_allclose(found[key], frame.agg(name))
    np.testing.assert_allclose(found["missing"], frame.isna().mean())


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("mean > 25", "cde"),
        ("MEAN≤25", "ab"),
        ("total > 20,000", "bcde"),
        ("missing < 50% and mean < 45", "abcd"),
        ("Land/Region = trinidad and tobago", "ac"),
        ("Land/Region != 'Trinidad and Tobago' and size >= 3 or name == a", "ade"),
    ],
)
def test_conditions(condition, kept):
    lands = ["Trinidad and Tobago", "Peru", "Trinidad and Tobago", "Peru", ""]
    data = dataset(readings(), **{"Land/Region": lands, "size": ["1", "2", "", "10", "3"]})
    assert "".join(reshaped(data, keep=condition).names) == kept


@pytest.mark.parametrize("by", ["sd", "total"])
def test_the_top_stay_in_their_order(by):
    frame = readings().iloc[:, [3, 0, 4, 1, 2]]
    assert reshaped(dataset(frame), top=3, top_by=by).names == ["d", "e", "c"]
    assert len(reshaped(dataset(frame), top=200)) == 5


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [
        ({"keep": "__import__('os').getcwd()"}, "not understood"),
        ({"keep": "max > 1 and height > 2"}, "not understood"),
        ({"keep": "max > 1 + 1"}, "must be a number"),
        ({"keep": "max > 1e9"}, "No series meets"),
        ({"keep": "missing < 5"}, "is a share"),
        ({"group_by": "land"}, 'no label "land"'),
        ({"resample": "hour"}, "1 day apart"),
        ({"split": "day"}, "too few"),
        ({"split": 9999}, "fewer than one piece"),
        ({"split": "fortnight"}, "must be one of"),
        ({"split": "week", "profile": "week"}, "not both"),
        ({"label_table": pd.DataFrame({"x": ["p"], "y": ["q"]})}, "No column"),
        ({"label_table": pd.DataFrame({"x": ["a", "a"], "y": ["p", "q"]})}, "several different rows"),
        ({"label_table": "no such file.csv"}, "no such file"),
    ],
)
def test_a_step_that_cannot_apply_says_why(keywords, reason):
    with pytest.raises(explorer.InputError, match=reason):
        reshaped(dataset(readings(periods=100, step="D")), **keywords)


def test_undated_series_have_no_days():
    with pytest.raises(explorer.InputError, match="number of steps"):
        explorer.cluster(np.eye(30), split="day")


TABLE = pd.DataFrame(
    {
        "code": ["CI", "NA", "US", "KR"],
        "land": ["Côte d'Ivoire", "Namibia", "United States", "Korea, Republic of"],
        "region": ["Africa", "Africa", "Americas", "Asia"],
    }
)


def lands():
    return dataset(readings(), Country=["Cote d'Ivoire", "namibia*", "namibia*", "US", "Korea"])


def test_the_key_is_found_and_the_rest_can_be_matched_by_hand():
    found = reshaped(lands(), label_table=TABLE)
    assert found.annotations["region"] == ["Africa", "Africa", "Africa", "", ""]
    assert notes(found) == {"2 names not found in the label table": ["US", "Korea"]}
    joined = join(lands(), read_table(TABLE))
    assert [joined.likely_keys(name)[0] for name in joined.unmatched] == [
        "United States",
        "Korea, Republic of",
    ]
    found = reshaped(lands(), label_table=TABLE, label_match="US=United States", group_by="Country")
    assert found.annotations["code"] == ["CI", "NA", "US", ""]


def test_steps_are_saved_described_and_copied(tmp_path, capsys):
    readings(names=["Namibia", "United States", "Peru"]).rename_axis("time").to_csv(tmp_path / "load.csv")
    TABLE.to_csv(tmp_path / "regions.csv", index=False)
    data = explorer.load(tmp_path / "load.csv")
    steps = {"group_by": "region", "resample": "day", "split": "week", "keep": "max > 1", "top": 12}
    cut = explorer.cluster(data, label_table=tmp_path / "regions.csv", **steps).cut(k=3)
    assert all(word in methods_paragraph(cut) for word in ("regions.csv", "same region", "weeks", "12 most"))

    copied = {}
    exec(as_python(cut), copied)
    assert copied["cut"].labels.tolist() == cut.labels.tolist()
    capsys.readouterr()
    assert main(shlex.split(as_command(cut))[1:]) == 0
    assert [
        int(line.split(",")[1]) for line in capsys.readouterr().out.splitlines()[1:]
    ] == cut.labels.tolist()
    assert needs_project(explorer.cluster(data, label_table=TABLE).cut())

    explorer.save(cut, tmp_path / "work.dendro")
    (tmp_path / "regions.csv").unlink()
    again = explorer.open_project(tmp_path / "work.dendro")
    assert (again.spec, again.analysis.data.annotations) == (cut.spec, cut.analysis.data.annotations)


def test_too_many_pieces_are_offered_a_profile_or_a_sample(monkeypatch):
    monkeypatch.setattr("explorer.engine.model.stages.memory_refusal", lambda size, job: "Too large.")
    with pytest.raises(TooLargeError, match=r"sample=.*profile='day'"):
        explorer.cluster(dataset(readings()), "dtw", split="day")
