"""The window under the pointer."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

import numpy as np
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtWidgets import QApplication

from benchmarks.driver import COUNTS, FRAME, Driver
from benchmarks.harness import Row
from benchmarks.peers import orange
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.model.criteria import ByCount
from explorer.ui.pages import PAGES

SCREENS = (1366, 768, 1), (1920, 1080, 1), (1366, 768, 2), (1920, 1080, 2)
"""Width, height and scale."""
SLOWEST_MOVE = 0.033
LONGEST_STALL = 0.1


def run() -> Iterator[Row]:
    yield from gestures()
    for screen in SCREENS:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # Qt takes its scale once, as it starts.
            yield from fresh.submit(cut_moves, *screen).result()


def cut_moves(width: int, height: int, scale: int) -> list[Row]:
    """Drags through 2 to 29 clusters of 10,000 series, beside every page and with the tree either way up."""
    os.environ["QT_SCALE_FACTOR"] = str(scale)
    driver = Driver((width, height))
    document = driver.document
    driver.open(cylinder_bell_funnel(10_000, seed=1), metric="dtw")
    drags = {"first drag": driver.follow_cut(range(2, 16)), "k = 16 to 29": driver.follow_cut(range(16, 30))}
    document.restyle(upright=True)
    drags["root on top"] = driver.follow_cut(range(2, 30))
    document.restyle(upright=False, heat_map=True)
    drags["wide heat map"] = driver.follow_cut(range(2, 30))
    document.restyle(heat_map=False)
    document.cutting.pin(document.state.cut)
    driver.time(lambda: document.clustering.configure(linkage="complete"))
    beside = {}
    for key in offered_pages(driver):
        document.update(tab=key)
        beside[f"beside {PAGES[key].title}"] = driver.follow_cut(range(2, 30))
    driver.close()
    dearest = max(beside, key=lambda page: median(beside[page]))
    every = drags | beside
    slowest = max(every, key=lambda drag: max(every[drag]))
    drags[f"{dearest}, the dearest page"] = beside[dearest]
    title = f"Cut move, 10,000 series, {width} × {height} at scale {scale}"
    return [
        *(Row(f"{title}: {drag}", median(lags), goal=FRAME) for drag, lags in drags.items()),
        Row(f"{title}: the slowest of all ({slowest})", max(every[slowest]), goal=SLOWEST_MOVE),
    ]


def offered_pages(driver: Driver) -> list[str]:
    return [key for key, page in PAGES.items() if page.applies(driver.document.state.analysis)]


def gestures() -> Iterator[Row]:
    driver = Driver()
    document = driver.document
    driver.open(cylinder_bell_funnel(), metric="dtw")
    for n, goal in ((1000, 10), (5000, 40)):
        data = cylinder_bell_funnel(n, seed=n)
        driver.open(data, metric="euclidean")
        ours, theirs = driver.drag_cut(), orange(data, COUNTS).get("move")
        yield Row(f"Cut move, {n:,} series", ours, "Orange", theirs, goal if theirs else FRAME)
    data = cylinder_bell_funnel(10_000, seed=1)
    for metric, name in ("blend", "the blend"), ("dtw", "DTW"):
        yield Row(
            f"Longest stall while 10,000 series cluster under {name}",
            driver.stall(lambda metric=metric: driver.open(data, metric=metric)),
            goal=LONGEST_STALL,
        )
    for counts in (range(2, 9), range(20, 28), range(200, 208), range(2000, 2800, 100)):
        title = f"Cut move, 10,000 series, k = {counts[0]:,} to {counts[-1]:,}"
        yield Row(f"{title}, until the cards have caught up", driver.drag_cut(counts))
    driver.time(lambda: document.cutting.cut_at(ByCount(5)))
    leaves = [driver.point(1, step / 20) + QPointF(60, 1) for step in range(20)]
    yield Row(
        "Hover, 10,000 series",
        driver.typical(lambda at: driver.mouse(QEvent.Type.MouseMove, at, False), leaves),
        goal=FRAME,
    )
    branches = [document.state.analysis.tree.leaves(2 * len(data) - step) for step in range(3, 23)]
    yield Row(
        "Select a branch, 10,000 series", driver.typical(document.selection.select, branches), goal=FRAME
    )
    document.update(selection=branches[0][:0], hover=branches[0][:0])
    yield Row("Zoom step, 10,000 series", driver.typical(driver.wheel, [1] * 26), goal=FRAME)
    yield Row("Pan step, 10,000 series", driver.pan(), goal=FRAME)
    driver.plot.zoom_to(None)
    document.cutting.pin(document.state.cut)
    driver.time(lambda: document.clustering.configure(linkage="complete"))
    for key in offered_pages(driver):
        yield Row(
            f"Longest stall as {PAGES[key].title} opens",
            driver.stall(lambda key=key: document.update(tab=key)),
            goal=LONGEST_STALL,
        )
    document.update(tab="")
    document.cutting.pin(None)
    yield Row("Cancel, until the workers have stopped", cancel(driver), goal=0.2)
    driver.open(
        Dataset(names=data.names, series=Series.of(np.arange(10_000.0)[:, None] ** 2)), linkage="single"
    )
    yield Row("Cut move, a chain of 10,000", driver.drag_cut(), goal=FRAME)
    yield Row("Zoom step, a chain of 10,000", driver.typical(driver.wheel, [1] * 10), goal=FRAME)
    driver.open(cylinder_bell_funnel(300, seed=2), metric="dtw")
    document.cutting.cut_at(ByCount(3))
    yield Row("Window slider step, 300 series, to the painted result", slide(driver), goal=0.1)
    driver.close()


def cancel(driver: Driver) -> float:
    driver.document.clustering.configure(window="50%")
    until = time.perf_counter() + 1.5
    while time.perf_counter() < until:
        QApplication.processEvents()
        time.sleep(0.005)
    began = time.perf_counter()
    driver.document.cancel()
    while driver.document.clustering.queue.running:
        QApplication.processEvents()
    return time.perf_counter() - began


def slide(driver: Driver) -> float:
    document, times = driver.document, []
    document.history.begin_gesture()
    for percent in range(5, 20):
        began = time.perf_counter()
        document.clustering.configure(window=f"{percent}%")
        while document.state.outdated:
            QApplication.processEvents()
            time.sleep(0.001)
        QApplication.processEvents()
        times.append(time.perf_counter() - began)
    document.history.end_gesture()
    driver.settle()
    return float(np.median(times))
