import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.validity import INDICES, gap
from tests.engine.validity.cases import cut, evidence_for, groups
from tests.reference import results, table


@pytest.fixture(autouse=True)
def few_references(monkeypatch):
    monkeypatch.setattr(gap, "REFERENCES", 10)


@pytest.mark.parametrize("scaling", ["raw", "standardized"])
@pytest.mark.parametrize("method", ["ward.D2", "average", "complete"])
def test_values_and_picks_are_the_standard_ones(scaling, method):
    points = table("points")
    if scaling == "standardized":
        points = (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)
    found = evidence_for(points, method.removesuffix(".D2")).table(10, Progress())
    expected = results("indices_standard")[scaling][method]
    assert set(found.columns) == set(INDICES) == {*expected["index"], "Gap"}
    assert (found.index.name, found.index.tolist()) == ("k", list(range(2, 11)))
    for key, values in expected["index"].items():
        np.testing.assert_allclose(found[key], np.array(values, float), rtol=1e-8, atol=1e-10, err_msg=key)
    assert {key: found.attrs["picks"][key] for key in expected["best_k"]} == expected["best_k"]


def test_gap_is_that_of_clusgap(monkeypatch):
    monkeypatch.setattr(gap, "REFERENCES", 500)
    expected = results("gap")["scaledPCA"]
    *_, assessment = evidence_for(table("points")).assess(10, Progress())
    errors = np.array(expected["SE.sim"])
    assert (np.abs(assessment.results["Gap"].values[1:] - expected["gap"]) < 0.35 * errors).all()
    np.testing.assert_allclose(assessment.gap_errors[1:], errors, rtol=0.2)
    np.testing.assert_allclose(np.log(assessment.squares[1:] / 2), expected["logW"])
    assert assessment.picks["gap"] == expected["best_k"]


def test_rank_indices_equal_the_comparison_of_all_pairs_under_ties():
    distances = pdist(np.random.default_rng(0).integers(0, 4, (30, 3)), "cityblock")
    evidence = evidence_for(method="average", distances=distances)
    found = evidence.table(12, Progress())
    couples = len(distances) * (len(distances) - 1) / 2
    for k in found.index:
        together = pdist(cut(evidence, k)[:, None]) == 0
        within, between, ordered = distances[together], distances[~together], np.sort(distances)
        plus, minus = (within[:, None] < between).sum(), (within[:, None] > between).sum()
        least, most = ordered[: len(within)].sum(), ordered[-len(within) :].sum()
        assert found.loc[k, ["Gamma", "Gplus", "Tau", "Cindex", "Dunn"]].tolist() == pytest.approx(
            [
                (plus - minus) / (plus + minus),
                minus / couples,
                (plus - minus) / np.sqrt(len(within) * len(between) * couples),
                (within.sum() - least) / (most - least),
                between.min() / within.max(),
            ]
        )


def test_sampled_indices_are_close_and_say_so(monkeypatch):
    points = groups(3, size=100, d=2)[0]
    exact = evidence_for(points).table(8, Progress())
    for module in ("pairs", "evidence"):
        monkeypatch.setattr(f"explorer.engine.validity.{module}.RANKED_PAIRS", 10_000)
    for module in ("gap", "evidence"):
        monkeypatch.setattr(f"explorer.engine.validity.{module}.GAP_SAMPLE", 150)
    sampled = evidence_for(points).table(8, Progress())
    ranked = ["Cindex", "Gamma", "Gplus", "Tau"]
    assert 0 < np.abs(sampled[ranked] - exact[ranked]).max(axis=None) < 0.02
    assert 0 < np.abs(sampled["Gap"] - exact["Gap"]).max() < 0.3
    assert not any("sample" in note for note in exact.attrs["notes"])
    assert sum("sample" in note for note in sampled.attrs["notes"]) == 2


def test_curves_reach_200_clusters():
    points = np.random.default_rng(0).normal(size=(260, 3))
    evidence = evidence_for(points)
    for key, oracle in (("CH", calinski_harabasz_score), ("DB", davies_bouldin_score)):
        curve = evidence.curve(key, 200, Progress())
        assert len(curve) == 201 and np.isnan(curve[:2]).all()
        assert curve[[2, 77, 200]] == pytest.approx([oracle(points, cut(evidence, k)) for k in (2, 77, 200)])
    with pytest.raises(InputError, match="from 2 to 200"):
        evidence.table(201, Progress())


@pytest.mark.parametrize("scale", [1e-16, 1e16])
def test_picks_do_not_depend_on_the_units(scale):
    points = groups(4, d=30, size=30)[0]
    plain, scaled = (evidence_for(points * factor).table(10, Progress()) for factor in (1, scale))
    assert np.isfinite(scaled).all(axis=None) and (scaled["Marriot"] > 0).all()
    assert "Marriott" in scaled.attrs["notes"][-1] and "Marriott" not in plain.attrs["notes"][-1]
    del plain.attrs["picks"]["SDindex"], scaled.attrs["picks"]["SDindex"]
    assert scaled.attrs["picks"] == plain.attrs["picks"]


def test_long_series_get_every_index():
    found = evidence_for(groups(3, size=10, d=200)[0]).table(8, Progress())
    assert np.isfinite(found).all(axis=None)
    assert "classical scaling" in found.attrs["notes"][0]


def test_determinants_abstain_when_they_would_be_noise():
    found = evidence_for(groups(2, size=12, d=20)[0]).table(8, Progress())
    for key in ("Scott", "Marriot", "Friedman", "Rubin"):
        assert found.attrs["picks"][key] is None
        assert "too few series" in found.attrs["reasons"][key]
        assert "k = 5 to 8" in found.attrs["reasons"][key]


AWKWARD = {
    **{f"{n} objects": np.random.default_rng(n).normal(size=(n, 3)) for n in range(2, 7)},
    "duplicates": np.repeat([[0.1, 3], [5.3, 1], [9.7, 7]], 7, axis=0),
    "two values": np.repeat([0.1, 0.7], 5),
    "constant": np.full((9, 4), 0.3),
    "equidistant": np.eye(9),
    "evenly spaced": np.arange(12.0),
    "constant column": np.column_stack([groups(3, d=2)[0], np.full(60, 0.1)]),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("method", ["ward", "single", "centroid"])
def test_every_missing_value_and_abstention_has_a_reason(name, method):
    evidence = evidence_for(AWKWARD[name], method)
    found = evidence.table(15, Progress())
    assert found.index.tolist() == list(range(2, min(15, evidence.tree.n - 1) + 1))
    assert not np.isinf(found).any(axis=None) and "nan" not in found.attrs["summary"]
    for key in INDICES:
        if found[key].isna().any() or found.attrs["picks"][key] is None:
            assert found.attrs["reasons"][key]
        assert len(evidence.curve(key, 200, Progress())) == evidence.tree.n + 1


@pytest.mark.parametrize("name", ["constant", "equidistant"])
def test_nothing_votes_on_equal_distances(name):
    found = evidence_for(AWKWARD[name]).table(5, Progress())
    assert set(found.attrs["picks"].values()) == set(found.attrs["rules"].values()) == {None}


@pytest.mark.parametrize(("name", "k"), [("duplicates", 3), ("two values", 2)])
def test_duplicates_are_voted_into_their_groups(name, k):
    assert evidence_for(AWKWARD[name]).pick("vote", Progress()) == k
