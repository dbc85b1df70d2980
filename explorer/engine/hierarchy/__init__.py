"""Linkages, the trees they build, and the order of the leaves."""

from explorer.engine.hierarchy.leaf_order import LEAF_ORDERS, order_leaves
from explorer.engine.hierarchy.linkage import TIE_RULE, Linkage, build_tree
from explorer.engine.hierarchy.linkages import LINKAGES

__all__ = ["LEAF_ORDERS", "LINKAGES", "TIE_RULE", "Linkage", "build_tree", "order_leaves"]
