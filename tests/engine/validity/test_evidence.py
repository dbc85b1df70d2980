import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import explorer
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.validity import INDICES, RULES, gap
from tests.engine.validity.cases import cut, evidence_for, groups


@pytest.fixture(autouse=True)
def few_references(monkeypatch):
    monkeypatch.setattr(gap, "REFERENCES", 15)


def summary(evidence, k_max=15):
    return evidence.table(k_max, Progress()).attrs["summary"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", range(2, 9))
def test_the_vote_finds_separated_points(k, seed):
    assert evidence_for(groups(k, seed)[0]).pick("vote", Progress()) == k


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", range(2, 9))
def test_the_vote_finds_warped_shapes(k, seed):
    rng, time = np.random.default_rng(seed), np.linspace(0, 1, 64)
    series = [
        np.interp(time ** rng.uniform(0.9, 1.1), np.linspace(0, 1, 10), shape) + rng.normal(0, 0.1, 64)
        for shape in rng.normal(size=(k, 10))
        for _ in range(12)
    ]
    assert explorer.cluster(np.array(series), metric="dtw").evidence.pick("vote", Progress()) == k


def test_rules_find_three_pairs():
    evidence = evidence_for([0, 1, 10, 11, 20, 21], "average")
    for key in ("largest_gap", "acceleration", "silhouette", "vote"):
        assert evidence.pick(key, Progress()) == 3
    with pytest.raises(InputError, match="largest_gap"):
        evidence.pick("best", Progress())


def test_height_rules_follow_their_definitions():
    evidence = evidence_for(np.cumsum([0, 1, 2, 7, 13, 14]), "single")
    assert evidence.pick("largest_gap", Progress()) == 3  # From 7 to 13.
    assert evidence.pick("acceleration", Progress()) == 4  # The steps go from 1 to 5.


def test_the_elbow_is_where_the_sum_of_squares_levels_off():
    evidence = evidence_for(np.repeat(20 * np.eye(5), 10, axis=0) + groups(1, size=50, d=5)[0])
    assert evidence.pick("elbow", Progress()) == 5


def test_picks_never_split_a_many_way_node():
    evidence = evidence_for(groups(3)[0])
    groups_of_merges = np.minimum(np.arange(59), 56)
    tied = replace(evidence.tree, groups=groups_of_merges, heights=evidence.tree.heights[groups_of_merges])
    assessment = list(replace(evidence, tree=tied).assess(8, Progress()))[-1]
    assert not {2, 3} & {*assessment.picks.values(), *(result.k for result in assessment.results.values())}


def test_snapshots_grow_and_the_gap_comes_last():
    snapshots = list(evidence_for(groups(4)[0]).assess(10, Progress()))
    assert all(set(a.results) < set(b.results) for a, b in itertools.pairwise(snapshots))
    assert set(snapshots[0].picks) == {key for key, rule in RULES.items() if rule.quick}
    assert set(INDICES) - set(snapshots[-2].results) == {"Gap"}
    assert [snapshot.done for snapshot in snapshots] == [False] * (len(snapshots) - 1) + [True]


def test_the_summary_counts_the_picks():
    assert summary(evidence_for(groups(4)[0])).startswith("Of the 6 rules, 6 pick k = 4")
    assert "too few" in summary(evidence_for(np.zeros(6)))


def test_no_rule_picks_beyond_the_range():
    twins = np.repeat(np.random.default_rng(0).normal(size=(40, 5)), 2, axis=0)
    picks = evidence_for(twins).table(15, Progress()).attrs["rules"]
    assert max(pick or 0 for pick in picks.values()) <= 15


def test_the_range_widens_for_many_groups_only():
    random = np.random.default_rng(0)
    many = evidence_for(np.repeat(9 * np.eye(24), 5, axis=0) + random.normal(size=(120, 24)))
    assert many.pick("silhouette", Progress()) == many.pick("largest_gap", Progress()) == 24
    assert evidence_for(random.normal(size=(120, 24))).usual_k_max == 15


@pytest.mark.parametrize("seed", range(5))
def test_the_gap_rule_sees_three_equally_distant_groups(seed):
    noise = np.random.default_rng(seed).normal(size=(18, 2))
    corners = np.repeat([[0, 0], [20, 0], [10, 17]], 6, axis=0)
    assert evidence_for(corners + noise).pick("gap", Progress()) == 3
    assert evidence_for(noise).pick("gap", Progress()) == 1


def test_threads_share_one_simulation_and_agree_with_one_thread():
    evidence, calls = evidence_for(groups(3)[0]), []
    counted = replace(evidence, recluster=lambda *given: calls.append(1) or evidence.recluster(*given))
    with ThreadPoolExecutor(3) as pool:
        tables = list(pool.map(lambda k_max: counted.table(k_max, Progress(3)), (6, 6, 9)))
    assert len(calls) == gap.REFERENCES
    assert tables[0].equals(evidence.table(6, Progress(1)))


def test_a_cancelled_run_leaves_nothing_behind():
    evidence, progress = evidence_for(groups(3)[0]), Progress(1)
    cancelling = replace(evidence, recluster=lambda *given: progress.cancel() or evidence.recluster(*given))
    with pytest.raises(Cancelled):
        cancelling.table(6, progress)
    assert cancelling.table(6, Progress()).equals(evidence.table(6, Progress()))


def test_waiting_for_another_thread_can_be_cancelled():
    evidence, waiting = evidence_for([0, 1, 5]), Progress()
    started, finish = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(evidence.remember, "slow", lambda: started.set() or finish.wait(10), Progress())
        started.wait()
        waiting.cancel()
        with pytest.raises(Cancelled):
            evidence.remember("slow", list, waiting)
        finish.set()


def test_stability_is_the_mean_best_jaccard():
    evidence = evidence_for(np.random.default_rng(0).normal(size=(60, 2)))
    labels = cut(evidence, 7)
    found = evidence.stability(labels, Progress())
    scores = {label: [] for label in range(1, 8)}
    for kept, tree in evidence.remember("runs", None, Progress()):
        again = [set(kept[tree.leaves(node)]) for node in tree.nodes_at(len(set(labels[kept])))]
        for label in set(labels[kept]):
            members = set(kept[labels[kept] == label])
            scores[label].append(max(len(members & other) / len(members | other) for other in again))
    assert found == pytest.approx([np.mean(scores[label]) for label in scores])
    assert found.mean() < 0.85


def test_real_groups_are_stable_also_beside_outliers_and_a_split_by_hand():
    points, labels = groups(3)
    evidence = evidence_for(np.concatenate([points, [[500] * 8, [-500] * 8]]))
    labels = np.append(labels, [0, 0])
    assert evidence.stability(labels, Progress()) == pytest.approx([1, 1, 1])
    node = next(node for node in evidence.tree.nodes_at(5) if 0 in evidence.tree.leaves(node))
    labels[evidence.tree.leaves(evidence.tree.children[node - 62, 0])] = 4
    found = evidence.stability(labels, Progress())
    assert found[1:3] == pytest.approx([1, 1]) and found[[0, 3]].max() < 0.95


@pytest.mark.parametrize("n", [2, 3, 6])
def test_stability_of_tiny_and_constant_data(n):
    for evidence in (evidence_for(np.arange(n) ** 2), evidence_for(np.zeros(n))):
        for k in range(1, n + 1):
            found = evidence.stability(cut(evidence, k), Progress())
            assert len(found) == k and ((found > 0) & (found <= 1)).all()
