"""Against a real scheduler and worker processes, all on loopback."""

import pickle
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics import METRICS, pairwise, remote, tiles
from tests.engine.metrics.plain import distances, walks

distributed = pytest.importorskip("distributed")

ITEMS = walks([60] * 200)
WORKER = """
import asyncio, sys, distributed

async def serve():
    local = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0", local_directory=sys.argv[2])
    async with distributed.Worker(sys.argv[1], nthreads=1, **local) as worker:
        await worker.finished()

asyncio.run(serve())
"""


def scheduler():
    return distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False}
    )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with scheduler() as cluster:
        command = [sys.executable, "-c", WORKER, cluster.scheduler_address, tmp_path_factory.mktemp("dask")]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(cluster, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
            yield cluster.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture(autouse=True)
def many_tiles(monkeypatch):
    monkeypatch.setattr(tiles, "TILE_PAIRS", 64)


class Meddling(Progress):
    """Calls `act` once part of the run is done."""

    def __init__(self, act):
        super().__init__()
        self.act, self.fractions = act, []

    def update(self, fraction):
        self.fractions.append(fraction)
        if len(self.fractions) == 5:
            self.act(self)
        super().update(fraction)


def run(address, progress):
    return pairwise(Series.of(ITEMS), METRICS["dtw"], METRICS["dtw"].values({}), progress, scheduler=address)


@pytest.mark.parametrize(("key", "items"), [("dtw", walks(range(20, 60))), ("mahalanobis", ITEMS)])
def test_the_same_results(cluster, key, items):
    np.testing.assert_allclose(distances(items, key, scheduler=cluster[0]), distances(items, key), rtol=1e-12)


def test_each_worker_keeps_its_one_copy_of_the_data(cluster):
    def tidy_up_while_idle():
        with distributed.Client(cluster[0], set_as_default=False) as client:
            for _ in range(3):
                time.sleep(0.2)
                client.amm.run_once()
            copies.extend(len(at) for key, at in client.who_has().items() if key.startswith("_Shipment"))

    def in_a_thread(_):
        thread = threading.Thread(target=tidy_up_while_idle)
        thread.start()
        thread.join()

    copies = []
    run(cluster[0], Meddling(in_a_thread))
    assert copies == [2]


def test_data_in_use_can_be_passed_to_another_worker():
    job = tiles.Job(Series.of(ITEMS), "euclidean", {}, None, tiles.Tiles(199, range(1, 200), 1e-8))
    shipment = remote._Shipment(job)
    expected = remote._work(shipment, [0])
    assert np.array_equal(remote._work(pickle.loads(pickle.dumps(shipment)), [0]), expected)


def test_a_refusal_on_a_worker_reaches_the_user(cluster):
    with pytest.raises(InputError, match="at most 1,000 values"):
        distances(walks([1001] * 3), "mahalanobis", scheduler=cluster[0])


def test_workers_with_other_code_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(remote, "edition", lambda: -1)
    with pytest.raises(InputError, match="another version"):
        run(cluster[0], Progress())


def test_cancel(cluster):
    progress = Meddling(Progress.cancel)
    with pytest.raises(Cancelled):
        run(cluster[0], progress)
    assert progress.status.fraction < 1


def test_a_worker_killed_mid_run(cluster):
    address, workers = cluster
    progress = Meddling(lambda _: workers[0].kill())
    assert np.array_equal(run(address, progress), distances(ITEMS, "dtw"))
    assert workers[0].wait(10) != 0
    assert progress.fractions == sorted(progress.fractions)
    assert progress.fractions[-1] == 1


def test_the_last_worker_killed_mid_run(cluster):
    address, workers = cluster
    with pytest.raises(InputError, match="could not finish"):
        run(address, Meddling(lambda _: [worker.kill() for worker in workers]))


def test_a_scheduler_without_workers(monkeypatch):
    monkeypatch.setattr(remote, "PATIENCE", 1)
    with scheduler() as empty, pytest.raises(InputError, match="has no workers"):
        run(empty.scheduler_address, Progress())


def test_a_scheduler_that_is_not_there(closed_port, monkeypatch):
    monkeypatch.setattr(remote, "PATIENCE", 0.3)
    with pytest.raises(InputError, match=f'"{closed_port}" does not answer'):
        run(closed_port, Progress())


def test_waiting_for_a_scheduler_can_be_cancelled(closed_port, monkeypatch):
    monkeypatch.setattr(remote, "PATIENCE", 600)
    progress = Progress()
    threading.Timer(0.2, progress.cancel).start()
    with pytest.raises(Cancelled):
        run(closed_port, progress)
