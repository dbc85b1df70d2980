"""The window under the pointer."""

import time
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtWidgets import QApplication

from benchmarks.driver import COUNTS, Driver
from benchmarks.harness import Row
from benchmarks.peers import orange
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.model.criteria import ByCount
from explorer.ui.pages import PAGES

FRAME = 0.016


def run() -> Iterator[Row]:
    driver = Driver()
    document = driver.document
    driver.open(cylinder_bell_funnel(), metric="dtw")
    for n, goal in ((1000, 10), (5000, 40)):
        data = cylinder_bell_funnel(n, seed=n)
        driver.open(data, metric="euclidean")
        ours, theirs = driver.drag_cut(), orange(data, COUNTS).get("move")
        yield Row(f"Cut move, {n:,} series", ours, "Orange", theirs, goal if theirs else FRAME)
    data = cylinder_bell_funnel(10_000, seed=1)
    yield Row(
        "Longest stall while 10,000 series cluster under DTW",
        driver.stall(lambda: driver.open(data, metric="dtw")),
        goal=0.1,
    )
    yield Row("Cut move, 10,000 series, first drag", driver.drag_cut(), goal=FRAME)
    yield Row("Cut move, 10,000 series, k = 20 to 27", driver.drag_cut(range(20, 28)), goal=FRAME)
    yield Row("Cut move, 10,000 series, k = 200 to 207", driver.drag_cut(range(200, 208)), goal=2 * FRAME)
    yield Row("Cut move, 10,000 series, k = 2,000 to 2,700", driver.drag_cut(range(2000, 2800, 100)))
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
    document.restyle(upright=True)
    yield Row("Cut move, 10,000 series, root on top", driver.drag_cut(), goal=FRAME)
    document.restyle(upright=False, heat_map=True)
    yield Row("Cut move, 10,000 series, wide heat map", driver.drag_cut(), goal=FRAME)
    document.restyle(heat_map=False)
    for key, tab in PAGES.items():
        if not tab.applies(document.state.analysis):
            continue
        yield Row(
            f"Longest stall as {tab.title} opens",
            driver.stall(lambda key=key: document.update(tab=key)),
            goal=0.1,
        )
        yield Row(f"Cut move with {tab.title} open", driver.drag_cut(), goal=0.033)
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
