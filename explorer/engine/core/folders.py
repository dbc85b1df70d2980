"""Where the program keeps its own files."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

NAME = "dendrogram-explorer"


def resource(name: str) -> Path:
    """A shipped file or folder: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parents[2]
    return (package if (package / "resources").is_dir() else package.parent) / "resources" / name


def state_folder() -> Path:
    """For preferences and recovery files."""
    return Path(os.environ.get("EXPLORER_HOME") or platformdirs.user_state_dir(NAME, appauthor=False))


def log_file() -> Path:
    """Where failures are written down, for the user to send."""
    return state_folder() / "failures.log"


def log_failure(details: str) -> None:
    """A full disk must not hide the failure itself."""
    with suppress(OSError):
        state_folder().mkdir(parents=True, exist_ok=True)
        with log_file().open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"{time.ctime()}, {sys.platform}, Python {sys.version}\n{details}\n")


def cache_folder() -> Path:
    """For what can be computed again."""
    return (
        Path(os.environ.get("EXPLORER_HOME") or platformdirs.user_cache_dir(NAME, appauthor=False)) / "cache"
    )


def reachable(path: str | Path) -> bool:
    """Unlike `Path.exists`, it gives False for a path that may not be looked at."""
    return os.path.exists(path)  # noqa: PTH110
