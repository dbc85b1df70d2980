"""What a maintainer relies on: one specification, and registries that take a new entry whole."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import explorer
from explorer.arguments import as_option
from explorer.cli import main
from explorer.engine.core.distances import Distances
from explorer.engine.core.errors import TooLargeError
from explorer.engine.core.params import Flag, Number, Window
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.prepare import PREPARATION
from explorer.engine.data.prepare.draft import PreparationStep
from explorer.engine.data.reshape import RESHAPING
from explorer.engine.data.reshape.step import Reshaped, ReshapingStep
from explorer.engine.insight.wording import by_label
from explorer.engine.metrics import METRICS, Metric
from explorer.engine.metrics.reductions import euclidean
from explorer.engine.model import pipeline
from explorer.engine.model.criteria import ByHeight, cut_keywords, parse_cut
from explorer.engine.model.keywords import keywords_of, parse_spec
from explorer.engine.summaries.matrix import matrix_image
from explorer.engine.validity.embedding import plane
from explorer.engine.writers.content import Content
from explorer.engine.writers.methods import methods_paragraph
from explorer.export import CONTENTS

BLOCK = np.random.default_rng(0).normal(size=(12, 8))


def printed_labels(capsys, tmp_path, *words):
    np.savetxt(tmp_path / "block.csv", BLOCK, delimiter=",")
    assert main(["cluster", str(tmp_path / "block.csv"), "--k", "3", *words]) == 0
    return [int(line.split(",")[1]) for line in capsys.readouterr().out.splitlines()[1:]]


def reopened(cut, tmp_path):
    explorer.save(cut, tmp_path / "work.dendro")
    return explorer.open_project(tmp_path / "work.dendro")


def test_a_spec_is_a_frozen_value_that_survives_pickling_and_keywords():
    keywords = {"metric": "msm", "window": "5%", "exclude": ["2"], "smooth": "3", "linkage": "flexible"}
    spec = explorer.cluster(BLOCK, **keywords).cut(height=2, min_size=2).spec
    assert (spec.metric_values["window"], spec.cut) == (Window(5, percent=True), ByHeight(2, min_size=2))
    assert len({spec, pickle.loads(pickle.dumps(spec))}) == 1
    assert replace(parse_spec(keywords_of(spec)), cut=parse_cut(cut_keywords(spec.cut))) == spec


def test_an_analysis_and_a_cut_can_be_pickled_after_use():
    analysis = explorer.cluster(explorer.load(Path(__file__).parents[1] / "released/prices.csv"))
    cut = analysis.cut(k="vote")
    again = pickle.loads(pickle.dumps(cut))
    assert np.array_equal(again.silhouettes, cut.silhouettes)
    assert np.array_equal(again.analysis.cut(k="vote").labels, cut.labels)


@pytest.mark.parametrize("text", ["5,000", "5.000", "5 000", "5000", 5000.0])
def test_a_whole_number_may_have_marks_between_its_thousands(text):
    assert parse_spec({"sample": text}).sample == 5000


def test_a_decimal_comma_is_read_unless_it_could_mark_thousands():
    assert [parse_spec({"cost": text}).metric_values["cost"] for text in ("2,5", "0,125", "1.125")] == [
        2.5,
        0.125,
        1.125,
    ]
    with pytest.raises(explorer.InputError, match=r"could be 1125 or 1\.125"):
        parse_spec({"cost": "1,125"})


@pytest.mark.parametrize("call", [explorer.cluster, explorer.distances])
def test_a_parameter_that_has_no_effect_is_said(caplog, call):
    call(BLOCK, "dtw", window=3)
    call(BLOCK, "euclidean", window=3)
    assert caplog.messages == ["`window` has no effect with this metric and linkage"]


def test_a_new_step_of_preparation_is_one_entry(monkeypatch, capsys, tmp_path):
    step = PreparationStep(
        key="cap",
        label="Cap",
        summary="",
        params=(Number("cap", "Cap"),),
        apply=lambda draft, values: draft.transform(lambda block: np.minimum(block, values["cap"])),
        sentence="Values were capped at {cap}".format_map,
    )
    monkeypatch.setitem(PREPARATION, step.key, step)
    cut = reopened(explorer.cluster(BLOCK, cap=0.5).cut(k=3), tmp_path)
    assert np.array_equal(cut.analysis.distances, explorer.distances(np.minimum(BLOCK, 0.5)))
    assert "Values were capped at 0.5." in methods_paragraph(cut)
    assert printed_labels(capsys, tmp_path, "--cap", "0.5") == cut.labels.tolist()


def test_a_step_of_reshaping_makes_new_series_and_the_source_is_kept(monkeypatch, capsys, tmp_path):
    def halve(data, values):
        halves = Dataset(
            names=[name + half for name in data.names for half in "ab"],
            series=Series.of(data.series.block.reshape(24, 4)),
        )
        return Reshaped(halves, "24 halves")

    step = ReshapingStep(
        key="halve", label="Halve", summary="", params=(Flag("halve", "Halve"),), apply=halve
    )
    monkeypatch.setitem(RESHAPING, step.key, step)
    cut = reopened(explorer.cluster(BLOCK, halve=True, exclude=["2b"]).cut(k=3), tmp_path)
    assert (len(cut.analysis.source), cut.analysis.data.names[3], len(cut.labels), cut.labels[3]) == (
        12,
        "2b",
        24,
        0,
    )
    assert printed_labels(capsys, tmp_path, "--halve", "--exclude", "2b") == cut.labels.tolist()


def test_a_metric_registered_later_brings_its_own_parameter(monkeypatch, capsys, tmp_path):
    metric = Metric(
        key="head",
        label="Head",
        summary="",
        params=(Number("first", "First", default=2, low=1, whole=True),),
        prepare=lambda request: euclidean(request.series.block[:, : request.values["first"], 0]),
        scaling="none",
    )
    monkeypatch.setitem(METRICS, metric.key, metric)
    cut = reopened(explorer.cluster(BLOCK, "head", first=5).cut(k=3), tmp_path)
    assert cut.analysis.distances == pytest.approx(pdist(BLOCK[:, :5]))
    assert printed_labels(capsys, tmp_path, "--metric", "head", "--first", "5") == cut.labels.tolist()


def test_a_new_export_is_one_entry(monkeypatch, tmp_path):
    content = Content(
        key="count",
        label="Count",
        summary="",
        suffixes=(".k",),
        write=lambda file, request: file.write(b"%d" % request.cut.k),
    )
    monkeypatch.setitem(CONTENTS, content.key, content)
    explorer.save(explorer.cluster(BLOCK).cut(k=4), tmp_path / "a.k")
    assert (tmp_path / "a.k").read_text() == "4"


class Coordinates(Distances):
    """Distances that are never all held at once."""

    nbytes = 0

    def __init__(self, points):
        self.points, self.n = points, len(points)

    def block(self, rows, columns):
        return cdist(self.points[rows], self.points[columns])

    def pair(self, i, j):
        return self.block([i], [j]).item()

    def cluster_sums(self, labels, objects):
        return (np.arange(labels.max() + 1)[:, None] == labels) @ self.block(slice(None), objects)

    def subset(self, kept, progress):
        return Coordinates(self.points[kept])

    def to_later(self, rows):
        return np.concatenate([self.block([row], slice(row + 1, None))[0] for row in range(self.n)[rows]])

    def condensed(self):
        pytest.fail("The whole matrix was asked for.")


def test_cuts_silhouettes_leaf_orders_and_maps_need_no_stored_matrix():
    exact = explorer.cluster(BLOCK, "euclidean", normalize="none", leaf_order="optimal")
    stored = replace(
        exact.stored,
        spec=replace(exact.spec, leaf_order="similar"),
        distances=Coordinates(BLOCK[exact.leaf_rows]),
    )
    cut = pipeline.run(exact.source, exact.spec, Progress(), stored=stored)
    assert cut.silhouettes == pytest.approx(exact.cut().silhouettes)
    assert np.array_equal(matrix_image(cut.analysis)[0], matrix_image(exact)[0])
    assert plane(stored.distances, Progress())[0] == pytest.approx(plane(exact.leaf_distances, Progress())[0])


def test_each_interface_words_a_remedy_in_its_own_way():
    error = TooLargeError("Too large.", 5000)
    worded = [
        error.worded(spell).removeprefix("Too large. Cluster a sample instead, with ")
        for spell in (str, as_option, by_label)
    ]
    assert worded == ["`sample=5000`.", "--sample 5000.", "“Sample” set to 5000."]
