"""Methods that split the objects without a tree, as a second opinion on the cut."""

from explorer.engine.partitions.catalogue import FLAT_METHODS, flat_labels

__all__ = ["FLAT_METHODS", "flat_labels"]
