"""What every suite shares: a result row, a timer and seeded inputs."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.engine.core.arrays import Floats

T = TypeVar("T")
ROUNDS = 3


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    """Seconds, unless `unit` says otherwise."""
    peer: str = ""
    theirs: float | None = None
    goal: float | None = None
    """With a peer: the least `theirs / ours` to reach. Without: the most that `ours` may be."""
    unit: str = "s"

    @property
    def shortfall(self) -> float:
        """How many times worse than its goal the row is; at most 1 where the goal is met."""
        if self.goal is None:
            return 0.0
        return self.ours / self.goal if self.theirs is None else self.goal * self.ours / self.theirs


def timed(work: Callable[[], T], budget: float = 1.0) -> tuple[float, T]:
    """The best wall time of the runs that fit in `budget` seconds (one to seven), and the result.

    Call `work` on a small input first, so that no compiling is timed.
    """
    times: list[float] = []
    while True:
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
        if sum(times) > budget or len(times) == 7:
            return min(times), result
        del result


def cpu_timed(work: Callable[[], T]) -> tuple[float, T]:
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def race(
    work: str, ours: Callable[[], Floats], peers: Mapping[str, Callable[[], Floats]], goal: float
) -> Row:
    """Against the quickest of `peers`, whose results must all equal ours.

    The two take turns on one thread, and the median CPU times count, so that a busy machine slows both alike.
    """
    with threadpool_limits(1):
        result = ours()
        trials = {}
        for name, peer in peers.items():
            trials[name], expected = cpu_timed(peer)
            np.testing.assert_allclose(result, expected, rtol=1e-8, atol=1e-10, err_msg=name)
        quickest = min(trials, key=trials.__getitem__)
        rounds = [[cpu_timed(ours)[0], cpu_timed(peers[quickest])[0]] for _ in range(ROUNDS)]
    mine, theirs = np.median(rounds, axis=0)
    return Row(work, mine, quickest, theirs, goal)


def walks(n: int, length: int, seed: int = 0) -> Floats:
    """Z-scored random walks, one a row."""
    x = np.random.default_rng(seed).normal(size=(n, length)).cumsum(axis=1)
    return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, ddof=1, keepdims=True)
