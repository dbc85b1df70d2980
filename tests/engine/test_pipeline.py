import gc
import tracemalloc
import weakref

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import explorer
from explorer.engine.core.cache import Cache
from explorer.engine.core.errors import TooLargeError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.samples import SAMPLES, cylinder_bell_funnel, shifted_peaks
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.metrics import METRICS
from explorer.engine.model import pipeline, stages
from explorer.engine.model.keywords import keywords_of, parse_spec, revised
from explorer.engine.model.spec import completed

DATA = cylinder_bell_funnel(40, 32)


@pytest.fixture
def distance_runs(monkeypatch):
    runs, real = [], stages.pairwise
    monkeypatch.setattr(stages, "pairwise", lambda *given, **more: runs.append(1) or real(*given, **more))
    return runs


def run(cache, previous=None, **options):
    return pipeline.run(DATA, parse_spec(options), Progress(), cache=cache, previous=previous).analysis


def resolve(**keywords):
    return completed(parse_spec(keywords), DATA)


def test_a_new_linkage_computes_no_distances_even_when_they_outgrow_the_cache(distance_runs):
    cache = Cache(0)
    first = run(cache)
    assert run(cache, linkage="single").leaf_distances is first.leaf_distances
    assert len(distance_runs) == 1
    run(cache, window=1)
    assert len(distance_runs) == 2


@pytest.mark.parametrize(
    ("options", "runs"),
    [
        ({"metric": "dtw"}, 1),
        ({"metric": "dtw", "normalize": "columns"}, 2),
        ({"metric": "mahalanobis"}, 2),
        ({"metric": "blend"}, 2),
    ],
)
def test_distances_are_reused_for_a_subset_only_where_they_still_hold(distance_runs, options, runs):
    cache, subset = Cache(10**8), {"exclude": DATA.names[5:9], **options}
    fewer = run(cache, run(cache, **options), **subset)
    assert len(distance_runs) == runs
    assert fewer.distances == pytest.approx(explorer.distances(DATA, **subset))


def test_the_cache_keeps_to_its_budget():
    cache = Cache(1000)
    kept = [weakref.ref(cache.get(key, lambda: np.zeros(50), lambda array: array.nbytes)) for key in range(5)]
    gc.collect()
    assert [ref() is not None for ref in kept] == [False, False, False, True, True]


def test_a_job_too_large_is_refused_before_anything_large_is_allocated():
    rows = np.random.default_rng(0).random((1_000_000, 3))
    tracemalloc.start()
    with pytest.raises(TooLargeError, match=r"8,000.0 GB.*`sample=5000`"):
        explorer.cluster(rows, "euclidean", normalize="none")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000_000


def test_a_sample_assigns_the_rest_and_says_so():
    data = shifted_peaks(900, 50)
    analysis = explorer.cluster(data, window="25%", sample=300)
    cut = analysis.cut(k=3)
    assert analysis.tree.n == 300
    assert adjusted_rand_score(data.classes, cut.labels) > 0.99
    assert np.isfinite(cut.silhouettes).sum() == 300
    assert analysis.notes[0].text.startswith("Approximate")


def test_a_sample_under_gower_assigns_by_the_text_columns_too():
    colours = ["red", "blue"] * 50
    numbers = Series.of(np.random.default_rng(0).random((100, 1)))
    data = Dataset(
        names=[*map(str, range(100))], series=numbers, kind="features", annotations={"colour": colours}
    )
    assert adjusted_rand_score(colours, explorer.cluster(data, "gower", sample=30).cut(k=2).labels) == 1


def test_names_stay_with_their_series():
    frame = pd.DataFrame({"x": [0, 10, 1, 11, 50]}, index=list("abcde"))
    for shuffled in (frame, frame.iloc[[3, 4, 0, 2, 1]]):
        cut = explorer.cluster(shuffled, exclude=["e"]).cut(k=2)
        found = {frozenset(cut.analysis.data.names[row] for row in cut.members(label)) for label in (1, 2)}
        assert found == {frozenset("ac"), frozenset("bd")}


def test_a_distance_matrix_is_not_taken_for_data():
    analysis = explorer.cluster(np.array([[0, 1, 5], [1, 0, 4], [5, 4, 0]]), metric="precomputed")
    assert analysis.tree.heights.tolist() == [1, 4.5]


def test_scaling_follows_the_metric_until_it_is_chosen():
    assert resolve(**{"metric": "jaccard"}).scaling == "none"
    assert resolve(**{"metric": "jaccard", "normalize": "minmax"}).scaling == "minmax"


def test_a_parameter_shared_by_metric_and_linkage_goes_to_the_right_one():
    settings = resolve(**{"metric": "minkowski", "p": 3, "linkage": "versatile", "linkage_p": -1})
    assert (settings.metric_values["p"], settings.linkage_values["p"]) == (3, -1)
    assert resolve(**{"linkage": "versatile", "p": 2}).linkage_values["p"] == 2
    assert resolve(**keywords_of(settings)) == settings


def test_choices_that_cannot_go_with_a_change_are_dropped():
    options = {"metric": "euclidean", "linkage": "centroid"}
    assert completed(revised(parse_spec(options), {"metric": "dtw"}), DATA).linkage == "ward"
    with pytest.raises(explorer.InputError, match="needs Euclidean"):
        resolve(**{**options, "metric": "dtw"})
    with pytest.raises(explorer.InputError, match='no setting "widow"'):
        resolve(**{"widow": 3})


@pytest.mark.parametrize(
    "options",
    [{"metric": key} for key in METRICS] + [{"linkage": key, "metric": "euclidean"} for key in LINKAGES],
    ids=str,
)
def test_every_method_runs_on_ragged_channels_with_gaps_or_says_why_not(options):
    rng = np.random.default_rng(1)
    items = [rng.normal(size=(length, 2)) for length in (30, 24, 27, 30, 21, 26)]
    items[1][5, 0], items[2][:] = np.nan, 3
    if options["metric"] in ("precomputed", "gower"):
        with pytest.raises(explorer.InputError):
            explorer.cluster(items, **options)
    else:
        assert np.isfinite(explorer.cluster(items, **options).cut(k=3).silhouettes).all()


def test_results_do_not_depend_on_the_number_of_threads():
    data = cylinder_bell_funnel(400, 40)
    one, three = (explorer.cluster(data, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.linkage_matrix, three.linkage_matrix)
    assert np.array_equal(one.cut(k=300).silhouettes, three.cut(k=300).silhouettes)


def test_cancelled_work_stops():
    progress, done = Progress(2), []
    with pytest.raises(Cancelled):
        progress.map(lambda item: (done.append(item), progress.cancel()), range(100))
    assert len(done) <= 2


@pytest.mark.parametrize("key", ["cbf", "control_charts", "shifted_peaks"])
def test_a_synthetic_sample_shows_its_kinds(key):
    sample = SAMPLES[key]
    cut = explorer.cluster(sample.data(), **sample.settings).cut(k=sample.k)
    assert adjusted_rand_score(cut.analysis.data.classes, cut.labels) > 0.9


def test_the_great_el_nino_years_cluster_together():
    sample = SAMPLES["el_nino"]
    cut = explorer.cluster(sample.data(), **sample.settings).cut(k=sample.k)
    years = cut.analysis.data.names
    assert (
        cut.labels[years.index("1983")] == cut.labels[years.index("1998")] != cut.labels[years.index("1955")]
    )
