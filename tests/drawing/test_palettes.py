"""Colours as readers with each kind of colour blindness see them."""

from itertools import combinations, product

import numpy as np
import pytest

from explorer.drawing.theme import DARK, LIGHT, for_print

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "usual": np.eye(3),
    "protanope": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deuteranope": [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritanope": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
# Ottosson's Oklab, in which a distance of 0.02 is just noticeable.
CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
THEMES = pytest.mark.parametrize("theme", [LIGHT, DARK, for_print("muted")], ids=["light", "dark", "muted"])


def seen(colour, eye):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return OKLAB @ np.cbrt(CONES @ np.clip(EYES[eye] @ linear, 0, 1))


def nearest(pairs, eye="usual"):
    return min(np.linalg.norm(seen(a, eye) - seen(b, eye)) for a, b in pairs)


def test_the_simulation_confuses_orange_with_olive():
    assert nearest([("#e08e00", "#8f9a1b")], "protanope") < 0.02 < 0.1 < nearest([("#e08e00", "#8f9a1b")])


@THEMES
@pytest.mark.parametrize("eye", EYES)
def test_eight_clusters_stay_apart_and_stand_out_from_the_panel(theme, eye):
    assert nearest(combinations(theme.clusters[:8], 2), eye) > 0.095
    assert nearest(product(theme.clusters, [theme.panel]), eye) > 0.15


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_classes_are_unlike_clusters_and_each_other(theme):
    assert nearest(product(theme.classes, theme.clusters[:8])) > 0.1
    assert min(nearest(combinations(theme.classes[:8], 2), eye) for eye in EYES) > 0.075
