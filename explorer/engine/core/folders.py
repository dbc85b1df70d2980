"""Where the program keeps its own files."""

import os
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


def cache_folder() -> Path:
    """For what can be computed again."""
    return (
        Path(os.environ.get("EXPLORER_HOME") or platformdirs.user_cache_dir(NAME, appauthor=False)) / "cache"
    )


def reachable(path: str | Path) -> bool:
    """Unlike `Path.exists`, it gives False for a path that may not be looked at."""
    return os.path.exists(path)  # noqa: PTH110
