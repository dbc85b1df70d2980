"""Linkages, the trees they build, and the order of the leaves."""

from explorer.engine.hierarchy.leaf_order import LEAF_ORDERS, order_leaves
from explorer.engine.hierarchy.linkages import LINKAGES, Linkage, build_tree

__all__ = ["LEAF_ORDERS", "LINKAGES", "Linkage", "build_tree", "order_leaves"]
