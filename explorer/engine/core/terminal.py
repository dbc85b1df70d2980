"""What differs between the consoles and shells of Windows, macOS and Linux."""

import glob
import io
import os
import shutil
import sys
from collections.abc import Sequence

from explorer.engine.core.folders import reachable


def prepare_streams() -> None:
    """Printing works whatever the code page, and where there is no stream at all, as under pythonw."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def expand_wildcards(paths: Sequence[str]) -> list[str]:
    """Windows' shells leave this to the program. A name that exists, or that matches nothing, stays as it is."""
    expanded = []
    for path in paths:
        pattern = path.replace("[", "[[]")  # Only * and ? are wildcards there.
        matches = [] if reachable(path) else sorted(glob.glob(pattern))  # noqa: PTH207
        expanded += matches or [path]
    return expanded


def show_status(text: str) -> None:
    """Overwrite the console's last line. It uses no escape codes, which older Windows consoles print."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{text[:width]:{width}}\r", end="", file=sys.stderr, flush=True)
    elif text:
        print(text, file=sys.stderr, flush=True)
