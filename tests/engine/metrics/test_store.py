import errno
import os
from pathlib import Path

import numpy as np
import pytest

from explorer.engine.core.folders import cache_folder
from explorer.engine.core.progress import Cancelled
from explorer.engine.metrics import driver, tile_store, tiles
from tests.engine.metrics.plain import distances, walks

ITEMS = walks(range(20, 80))


class Watch:
    """Notes which tiles are computed, and cancels the run once there are `limit` of them."""

    limit = None

    def __init__(self):
        self.computed = []


@pytest.fixture
def expected():
    return distances(ITEMS, "dtw")


@pytest.fixture
def watch(monkeypatch, expected):
    watch, start = Watch(), tiles.Job.start

    def watched(job, progress):
        compute = start(job, progress)

        def noted(index):
            if len(watch.computed) == watch.limit:
                raise Cancelled
            watch.computed.append(index)
            return compute(index)

        return noted

    monkeypatch.setattr(driver, "STORED_FROM", 0)
    monkeypatch.setattr(tiles, "TILE_PAIRS", 160)
    monkeypatch.setattr(tiles.Job, "start", watched)
    return watch


def files():
    return sorted(cache_folder().rglob("*.tiles"))


def test_short_runs_leave_nothing_on_disk(expected):
    assert not cache_folder().exists()


def test_a_cancelled_run_resumes(watch, expected):
    watch.limit = 5
    with pytest.raises(Cancelled):
        distances(ITEMS, "dtw")
    watch.limit = None
    for _ in range(2):
        assert np.array_equal(distances(ITEMS, "dtw", threads=2), expected)
    assert 5 < len(watch.computed) == len(set(watch.computed))


def test_only_damaged_tiles_are_computed_again(watch, expected):
    distances(ITEMS, "dtw")
    content, last = bytearray(files()[0].read_bytes()), watch.computed[-1]
    content[100] ^= 1
    files()[0].write_bytes(content[:-3])
    watch.computed.clear()
    assert np.array_equal(distances(ITEMS, "dtw"), expected)
    assert watch.computed == [0, last]


def test_other_data_or_settings_are_other_runs(watch):
    distances(ITEMS, "dtw")
    distances(ITEMS, "dtw", window="11%")
    distances(ITEMS, "ddtw")
    distances([*ITEMS[:-1], ITEMS[-1] + 1e-9], "dtw")
    assert len(files()) == 4


def test_the_oldest_runs_make_way(watch, monkeypatch):
    distances(ITEMS, "dtw", window=1)
    (oldest,) = files()
    os.utime(oldest, (0, 0))
    monkeypatch.setattr(tile_store, "LIMIT", int(2.5 * oldest.stat().st_size))
    distances(ITEMS, "dtw", window=2)
    distances(ITEMS, "dtw", window=3)
    assert len(files()) == 2
    assert oldest not in files()


def test_a_run_beyond_the_limit_is_stored_in_part(watch, monkeypatch, expected):
    monkeypatch.setattr(tile_store, "LIMIT", 5000)
    for _ in range(2):
        assert np.array_equal(distances(ITEMS, "dtw"), expected)
    assert 0 < files()[0].stat().st_size <= 5000


@pytest.mark.parametrize("step", ["mkdir", "open"])
def test_a_failing_disk_does_not_fail_the_run(watch, monkeypatch, expected, step):
    def fail(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    tiles.edition()
    monkeypatch.setattr(Path, step, fail)
    assert np.array_equal(distances(ITEMS, "dtw"), expected)


@pytest.mark.skipif(os.name != "posix", reason="File modes are a POSIX matter")
def test_only_the_user_can_read_it(watch):
    distances(ITEMS, "dtw")
    assert files()[0].stat().st_mode & 0o077 == files()[0].parent.stat().st_mode & 0o077 == 0
