"""Tiles on the workers of a Dask cluster. Nothing here runs unless the user gives a scheduler's address."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.metrics.tiles import Job, edition

PATIENCE = 5.0
"""Seconds to wait for the scheduler to answer, and for it to have a worker."""

BATCH = 8
"""The most tiles in one task."""

_STARTING = threading.Lock()


class _Shipment:
    """Sent to each worker once. The first task there prepares the series for all that follow."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.edition = edition()
        self.compute: Callable[[int], Floats] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A worker that joins later gets its copy from another, and prepares the series itself."""
        return {**vars(self), "compute": None}


def _work(shipment: _Shipment, batch: Sequence[int]) -> list[Floats]:
    if shipment.edition != edition():
        raise InputError(
            "A Dask worker has another version of Dendrogram Explorer. Install the same one on all."
        )
    with _STARTING:
        if shipment.compute is None:
            shipment.compute = shipment.job.start(Progress(1))
    return [shipment.compute(index) for index in batch]


def compute_on(
    address: str, job: Job, indices: Sequence[int], deliver: Callable[[int, Floats], None], progress: Progress
) -> None:
    """Compute the tiles numbered `indices` and hand each to `deliver`, as the whole of the current stage."""
    try:
        import distributed
    except ImportError:
        raise InputError("A cluster needs Dask. Install it with: pip install distributed") from None

    async def run() -> None:
        trouble = "does not answer. Check the address"
        try:
            client = distributed.Client(address, asynchronous=True, timeout=PATIENCE, set_as_default=False)
            try:
                await client
                trouble = "has no workers. Start one"
                await client.wait_for_workers(1, timeout=PATIENCE)
                trouble = "could not finish the run. Check that its workers run and have Dendrogram Explorer"
                await _feed(client, job, indices, deliver, progress)
            finally:  # Unlike `async with`, this also closes a client that never connected.
                await client.close()
        except InputError:
            raise
        except (Exception, CancelledError) as error:
            progress.check()
            raise InputError(
                f'The Dask scheduler at "{address}" {trouble}, or leave the address out to use this computer.'
            ) from error

    async def watch() -> None:
        task = asyncio.create_task(run())
        while not task.done():
            progress.check()  # Leaving the event loop cancels the task, which closes the client.
            await asyncio.wait([task], timeout=0.03)
        task.result()

    with ThreadPoolExecutor(
        1
    ) as pool:  # The caller's thread may have an event loop already, as in a notebook.
        try:
            pool.submit(asyncio.run, watch()).result()
        except KeyboardInterrupt:
            progress.cancel()
            raise


async def _feed(
    client: Any, job: Job, indices: Sequence[int], deliver: Callable[[int, Floats], None], progress: Progress
) -> None:
    """Keep a few tasks waiting for each thread of the cluster, so that results never pile up there."""
    threads = await client.nthreads()
    depth = 3 * sum(threads.values())
    shipment = await client.scatter(_Shipment(job), broadcast=True, hash=False)
    # Dask keeps only as many copies as there are tasks waiting for them. These tasks wait until the end.
    anchors = client.map(id, [shipment] * len(threads), resources={"never": 1}, pure=False)
    size = min(BATCH, 1 + len(indices) // depth)
    firsts = iter(range(0, len(indices), size))
    done = 0

    async def drain() -> None:
        nonlocal done
        for first in firsts:
            batch = indices[first : first + size]
            for index, block in zip(
                batch, await client.submit(_work, shipment, batch, pure=False), strict=True
            ):
                deliver(index, np.require(block, requirements=("C", "W")))
            done += len(batch)
            progress.update(done / len(indices))

    await asyncio.gather(*(drain() for _ in range(depth)))
    await client.cancel(anchors)
