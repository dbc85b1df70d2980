"""What must be measured in a process of its own: starting, and peak memory."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path


def measure(task: str, *arguments: object, compiled: bool = True) -> dict[str, float]:
    """Run one of the functions below in a new process. Times count from before that starts."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "EXPLORER_HOME": folder}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program has its bytecode.
        environment |= {} if compiled else {"NUMBA_CACHE_DIR": folder}
        command = [sys.executable, "-m", "benchmarks.fresh", task, str(time.time()), *map(str, arguments)]
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def peak() -> float:
    """In GB, on Linux. `getrusage` would count the peak of the parent process too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e9


def start(began: float, sample: str) -> dict[str, float]:
    """The real entry point, and a click on a sample as soon as the window is there."""
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QAbstractButton

    from explorer import cli
    from explorer.ui import app

    found, beats, application = (
        {},
        [],
        app.application(offscreen=os.environ["QT_QPA_PLATFORM"] == "offscreen"),
    )

    def look() -> None:
        window = app._windows[0]
        beats.append(time.time())
        if not found:
            window.repaint()
            found["window"] = time.time() - began
            window.findChild(QAbstractButton, f"sample-{sample}").click()
        elif getattr(window.workspace.cards.canvas.drawing, "pictures", None):
            found["cards"] = time.time() - began
            pulse.stop()
            window.close()
        elif window.document.state.cut:
            found.setdefault("tree", time.time() - began)

    pulse = QTimer(application, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(look)
    pulse.start(5)
    cli.main([])
    return {
        "tree": found["cards"],
        **found,
        "stall": max(b - a for a, b in pairwise(beats[1:])),
    }


def explore(began: float, n: str, options: str) -> dict[str, float]:
    """Cluster in the window, drag and zoom; with few enough series, go on to another metric."""
    from benchmarks.driver import Driver
    from explorer.engine.data.samples import cylinder_bell_funnel

    driver = Driver()
    driver.open(cylinder_bell_funnel())
    data, began = cylinder_bell_funnel(int(n), seed=3), time.time()
    driver.document.opened.connect(lambda: found.update(usable=time.time() - began))
    found: dict[str, float] = {}
    found["stall"] = driver.stall(lambda: driver.open(data, **json.loads(options)))
    found |= {"peak": peak(), "move": driver.drag_cut(), "zoom": driver.typical(driver.wheel, [1] * 20)}
    if int(n) <= 10_000:
        driver.time(lambda: driver.document.clustering.configure(metric="manhattan"))
        found["peak with two"] = peak()
    driver.close()
    return found


def first_cut(began: float, metric: str, n: str, length: str) -> dict[str, float]:
    """From the data to its recommended cut in the window, with any compiling that so many series need."""
    from benchmarks.driver import Driver
    from explorer.engine.data.samples import cylinder_bell_funnel
    from explorer.engine.model.keywords import parse_spec
    from explorer.ui.state import Revision

    driver = Driver()
    driver.open(cylinder_bell_funnel())
    revision = Revision(cylinder_bell_funnel(int(n), int(length), seed=3), parse_spec({"metric": metric}))
    began = time.time()
    used = time.process_time()
    found: dict[str, float] = {}
    driver.document.opened.connect(
        lambda: found.update(usable=time.time() - began, cpu=time.process_time() - used)
    )
    driver.time(driver.window.files.start, revision)
    driver.close()
    return {**found, "peak": peak()}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](float(sys.argv[2]), *sys.argv[3:])))
