"""How large each figure is, and how large it may be. All this is known before anything is drawn."""

import math

from explorer.engine.core.errors import InputError
from explorer.engine.writers.content import Size

SHARPNESS = 2
"""Pixels of a PNG for each unit of the layout, unless a size is given."""


LONGEST_SIDE = 32_000
MOST_PIXELS = 150_000_000


MOST_CARDS = 200


def _cards_size(k: int) -> Size:
    columns = max(1, math.ceil(math.sqrt(min(k, MOST_CARDS))))
    width = max(240, 960 // max(columns, 2))
    return columns * width, max(1, math.ceil(min(k, MOST_CARDS) / columns)) * round(0.6 * width) + 30


def natural_size(kind: str, *, leaves: int, k: int) -> Size:
    """The room that a figure needs."""
    sizes = {
        "overview": (1300, 780),
        "dendrogram": (900, min(760, 260 + 26 * leaves)),
        "tall": (900, 220 + 15 * leaves),
        "cards": _cards_size(k),
        "silhouettes": (800, 320),
    }
    return sizes[kind]


def figure_size(kind: str, suffix: str, wanted: Size | None, *, leaves: int, k: int) -> Size:
    """In pixels. The height of a tall figure is set by its names."""
    width, height = natural_size(kind, leaves=leaves, k=k)
    size = wanted or (SHARPNESS * width, SHARPNESS * height)
    if kind == "tall":
        sharpness = wanted[0] / width if wanted else min(SHARPNESS, max(1, LONGEST_SIDE // height))
        size = round(width * sharpness), round(height * sharpness)
    require_size(suffix, size)
    return size


def require_size(suffix: str, size: Size) -> None:
    width, height = size
    if min(size) < 100:
        raise InputError(f"A figure must be at least 100 pixels each way, not {width} × {height}.")
    if suffix == ".png" and (max(size) > LONGEST_SIDE or width * height > MOST_PIXELS):
        raise InputError(f"A PNG of {width:,} × {height:,} pixels is too large. Save it as PDF or SVG.")
