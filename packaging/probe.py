"""Run by an installed copy's own Python: starts the window, clicks a sample, and saves a picture once it has cards."""

import sys
import time

began = time.perf_counter()

from PySide6.QtCore import QTimer  # noqa: E402
from PySide6.QtGui import QCloseEvent  # noqa: E402
from PySide6.QtWidgets import QAbstractButton  # noqa: E402

from explorer import cli  # noqa: E402
from explorer.ui import app  # noqa: E402

LARGEST_CARD = 1, 0
"""Cluster 1 and the first channel. It is the last to be drawn."""


def look() -> None:
    [window] = app._windows
    if window.document.state.revision is None:
        window.findChild(QAbstractButton, "sample-el_nino").click()
    elif LARGEST_CARD in getattr(window.workspace.cards.canvas.drawing, "pictures", ()):
        pulse.stop()
        print(
            f"cards after {time.perf_counter() - began:.1f} s, with {time.process_time():.1f} s of processor time"
        )
        window.grab().save(sys.argv[1])
        # Under Wine with no display there is no native window, and so `close` would do nothing.
        app.application().sendEvent(window, QCloseEvent())


pulse = QTimer(app.application(), interval=50)
pulse.timeout.connect(look)
pulse.start()
raise SystemExit(cli.main([]))
