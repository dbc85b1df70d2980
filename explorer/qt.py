"""Whether a window can be opened. It is known without loading Qt, which a server may be unable to do."""

import os
import sys

from explorer.engine.core.errors import InputError


def has_display() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def require_display() -> None:
    if not has_display():
        raise InputError(
            "There is no display for a window. `dendrogram-explorer cluster FILE` works without one."
        )
