"""After the clustering: explaining it, finding outliers, and going on to new data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import explorer
from explorer.cli import main
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.data.samples import control_charts
from explorer.engine.insight.explain import findings
from explorer.engine.insight.offers import offers
from explorer.engine.model.spec import Spec
from explorer.engine.summaries.calendar import calendar_years
from explorer.engine.summaries.colours import colours_of

TIME = np.arange(48)
SHAPES = np.array([3 * np.exp(-(((TIME - peak) / 3) ** 2)) for peak in (8, 24, 40)])


def meters(kinds, seed=0, names=None, **labels):
    values = SHAPES[kinds] + np.random.default_rng(seed).normal(0, 0.15, (len(kinds), len(TIME)))
    names = names or [f"m{row}" for row in range(len(kinds))]
    return Dataset(names=names, series=Series.of(values), annotations=labels)


KINDS = np.repeat([0, 1, 2], [30, 20, 10])


def named(cut, *texts):
    names = ()
    for label, text in enumerate(texts, 1):
        names = cut.grouping.renamed(names, label, text)
    return cut.with_extras(names=names)


def test_labels_are_tested_exactly_and_corrected():
    zone = ["north"] * 27 + ["south"] * 21 + [""] * 2 + ["south"] * 10
    area = [str(value) for value in np.random.default_rng(0).normal(50 + 30 * (KINDS == 1), 3)]
    cut = explorer.cluster(meters(KINDS, zone=zone, area=area, code=[f"c{row}" for row in range(60)])).cut(
        k=3
    )
    table = cut.explain()
    assert set(table.label) == {"zone", "area"}
    (row,) = table[(table.cluster == cut.labels[0]) & (table.label == "zone")].itertuples()
    assert (row.value, row.share, row.share_elsewhere) == ("north", 0.9, 0)
    assert row.p_value == pytest.approx(12 * fisher_exact([[27, 3], [0, 28]], "greater").pvalue)

    told = {finding.label: finding.sentence for finding in findings(cut, Progress())}
    assert "zone is north for 90%, against 0% elsewhere" in told[cut.labels[0]]
    assert "above the rest from step 8 to step 10" in told[cut.labels[0]]
    assert "median area is 8" in told[cut.labels[30]]
    assert "(2 unlabelled)" in told[cut.labels[30]]


def test_random_labels_seldom_seem_to_matter():
    analysis = explorer.cluster(meters(KINDS))
    rng = np.random.default_rng(0)
    claims = 0
    for _ in range(60):
        labels = {heading: rng.choice(list("abcde"), 60).tolist() for heading in "wxyz"}
        cut = replace(analysis, data=replace(analysis.data, annotations=labels)).cut(k=3)
        claims += (cut.explain().p_value < 0.05).any()
    assert claims <= 4


@pytest.mark.parametrize("period", [2.5, 4, 5, 7.5])
@pytest.mark.parametrize("metric", [None, "dtw", "euclidean"])
def test_a_fast_sine_wave_among_control_charts_comes_first(period, metric):
    charts = control_charts(seed=3).series.block[:, :, 0]
    sine = 30 + 8 * np.sin(2 * np.pi * np.arange(60) / period)
    assert explorer.cluster(np.vstack([charts[:50], sine, charts[50:]]), metric).outlier_scores.argmax() == 50


def test_outliers_follow_the_rows_of_any_data():
    points = np.vstack([np.random.default_rng(0).normal(size=(40, 2)), [[9, 9]], [[np.nan, np.nan]]])
    for analysis in (explorer.cluster(points), explorer.cluster(points, sample=20)):
        scores = analysis.outlier_scores
        assert (np.nanargmax(scores), np.isnan(scores[41])) == (40, True)
    assert explorer.cluster(explorer.distances(points), "precomputed").outlier_scores.argmax() == 40


def test_a_series_among_those_of_another_class_is_flagged():
    classes = [str(kind) for kind in KINDS]
    classes[4] = "2"
    classes[5] = ""
    analysis = explorer.cluster(replace(meters(KINDS, kind=classes), class_column="kind"))
    assert np.flatnonzero(analysis.unusual(Progress()).misfits).tolist() == [4]


@pytest.mark.parametrize("metric", [None, "euclidean", "pearson"])
def test_new_series_are_placed_or_marked(metric):
    cut = explorer.cluster(meters(KINDS), metric).cut(k=3)
    assert cut.assign(cut.analysis.data).cluster.tolist() == cut.labels.tolist()
    new = [*meters([2, 0, 1], seed=5).series.block[:, :, 0], np.sin(TIME * 1.3), np.full(48, np.nan)]
    placed = cut.assign(new)
    assert placed.cluster.tolist() == [cut.labels[59], cut.labels[0], cut.labels[30], 0, 0]
    assert list(placed) == ["name", "cluster", "distance"]
    assert cut.assign(new[:1]).distance[0] == pytest.approx(placed.distance[0])


def test_new_rows_take_the_old_columns_and_their_scale():
    block = np.random.default_rng(0).normal(size=(40, 3)) * [1, 100, 1] + np.repeat(
        [[0, 0, 0], [9, 900, 9]], 20, 0
    )
    table = Dataset(
        names=list(map(str, range(40))), series=Series.of(block), kind="features", axis=Axis("abc")
    )
    cut = explorer.cluster(table).cut(k=2)
    new = replace(table, names=["p", "q"], series=Series.of(block[[30, 31], ::-1]), axis=Axis("cba"))
    placed = cut.assign(new)
    assert placed.cluster.tolist() == [cut.labels[30]] * 2
    assert placed.distance.max() < 1e-9
    with pytest.raises(explorer.InputError, match="lacks these columns: a"):
        cut.assign(replace(new, axis=Axis("cbz")))


def next_month():
    kinds = [*KINDS[2:], 2, 1]
    kinds[0] = 2
    names = [f"m{row}" for row in range(2, 62)]
    return meters(kinds, seed=9, names=names).take(np.arange(60)[::-1])


def test_clusters_keep_their_numbers_names_and_colours(tmp_path):
    cut = named(explorer.cluster(meters(KINDS), exclude=["m0"]).cut(k=3), "one", "two", "three")
    later = cut.repeat(next_month())
    first, second, third = cut.labels[[1, 30, 59]]
    expected = [["m2", first, third], ["m61", 0, second], ["m60", 0, third], ["m1", first, 0]]
    assert sorted(later.moves(cut).values.tolist()) == sorted(expected)
    explorer.save(later, tmp_path / "later.dendro")
    for each in (later, explorer.open_project(tmp_path / "later.dendro")):
        assert each.labels.tolist() == later.labels.tolist()
        assert each.cluster_names == cut.cluster_names
        assert colours_of(each).tolist() == colours_of(cut).tolist()
        assert each.extras.earlier.labels.tolist() == cut.labels.tolist()
        assert each.silhouettes.min() > 0
        assert each.labels[each.medoid(2)] == 2


def load(year):
    times = pd.date_range(f"{year}-01-01", f"{year}-03-31 23:00", freq="h")
    peaks = np.where(times.day_of_week < 5, 7, 17)
    values = np.exp(-(((times.hour - peaks) / 3) ** 2)) + np.random.default_rng(year).normal(
        0, 0.02, len(times)
    )
    return pd.DataFrame({"time": times, "load": values})


def test_other_days_are_matched_by_their_shape(tmp_path, capsys):
    for year in (2020, 2022):
        load(year).to_csv(tmp_path / f"{year}.csv", index=False)
    cut = explorer.cluster(explorer.load(tmp_path / "2020.csv")).cut(k=2)
    weekend = cut.labels[3]
    explorer.save(cut, tmp_path / "work.dendro")
    expected = (pd.date_range("2022-01-01", "2022-03-31").day_of_week > 4).tolist()
    for words in ([], ["--assign"]):
        assert main(["cluster", str(tmp_path / "work.dendro"), str(tmp_path / "2022.csv"), *words]) == 0
        rows = [line.split(",") for line in capsys.readouterr().out.splitlines()[1:]]
        assert [row[1] == str(weekend) for row in rows] == expected
    assert main(["cluster", str(tmp_path / "2022.csv"), "--assign"]) == 1

    (year,) = calendar_years(cut.analysis.data.pieces, cut.labels)
    assert (year.year, len(year.days), year.name(3)) == (2020, 91, "Saturday 2020-01-04")
    assert year.rows.tolist() == [*range(91)]


def test_running_totals_are_offered_their_changes():
    counts = np.random.default_rng(0).poisson(3, (8, 40)).astype(float)
    totals, plain = (
        Dataset(names=list("abcdefgh"), series=Series.of(each)) for each in (counts.cumsum(1), counts)
    )
    assert [offer.keywords for offer in offers(totals, Spec())] == [{"difference": 1}]
    assert offers(plain, Spec()) == []
