"""Opens the window of a download, for a user who has no console.

A second, small process listens to the program's standard error. If the program ends badly, for whatever reason, that
process writes the log and says so. It uses Tk, since Qt may be what failed.
"""

import faulthandler
import os
import runpy
import subprocess
import sys
import sysconfig
from pathlib import Path

STDERR = 2
MESSAGE = "Dendrogram Explorer stopped unexpectedly."
ADVICE = "Start it again, and it offers any unsaved work.\n\nTo help get it fixed, send this file:\n{}"


def run() -> None:
    watcher = subprocess.Popen([sys.executable, "-I", __file__, "--watch"], stdin=subprocess.PIPE)
    os.dup2(watcher.stdin.fileno(), STDERR)
    sys.stderr = os.fdopen(STDERR, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)
    faulthandler.enable()
    from explorer.cli import main  # Only now, as this too may fail.

    code = main()
    if code == 0:
        watcher.kill()
    raise SystemExit(code)


def watch() -> None:
    last_words = sys.stdin.buffer.read().decode(errors="replace")
    # Importing it would load the whole package, which may be what failed.
    folders = runpy.run_path(str(Path(sysconfig.get_path("purelib"), "explorer/engine/core/folders.py")))
    folders["log_failure"](f"{MESSAGE}\n{last_words}")
    from tkinter import Tk, messagebox

    Tk().withdraw()
    messagebox.showerror("Dendrogram Explorer", MESSAGE, detail=ADVICE.format(folders["log_file"]()))


if __name__ == "__main__":
    if sys.argv[1:] == ["--watch"]:
        watch()
    else:
        run()
