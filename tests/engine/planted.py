"""Series in groups that are known."""

import numpy as np


def planted(sizes, noise=0.1, length=64):
    """Noisy copies of one smooth random curve for each group, and each series' group."""
    rng = np.random.default_rng(0)
    waves = np.arange(1, 9)[:, None] * np.linspace(0, np.pi, length)
    curves = np.array([rng.normal(size=8) @ np.sin(waves + rng.uniform(0, 7, (8, 1))) for _ in sizes])
    kinds = np.repeat(np.arange(len(sizes)), sizes)
    shapes = curves / curves.std(axis=1, keepdims=True)
    return shapes[kinds] + noise * rng.normal(size=(len(kinds), length)), kinds
