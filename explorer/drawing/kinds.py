"""The figures that there are, and which results have them. Unlike `figures`, which draws them, it loads no Qt."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.engine.core.registry import Method, registry
from explorer.engine.model.analysis import Partition
from explorer.engine.teaching.plane import MOST_POINTS, is_plane


@dataclass(frozen=True, kw_only=True)
class FigureKind(Method):
    parts: tuple[str, ...] = ()
    """Those of `PARTS` that it has, beside the caption."""
    refusal: Callable[[Partition], str] = lambda cut: ""
    """Why a result has no such figure, or nothing if it has."""


def _without_series(cut: Partition) -> str:
    return "" if cut.analysis.prepared.scaled else "A distance matrix has no series to draw."


def _too_few(cut: Partition) -> str:
    return "There are too few series to compare cuts." if cut.analysis.tree.n < 3 else ""


def _unsplit(cut: Partition) -> str:
    return (
        ""
        if cut.analysis.data.pieces
        else "A calendar needs series that are split into days or longer periods."
    )


def _not_points(cut: Partition) -> str:
    return (
        ""
        if is_plane(cut.analysis.data)
        else f"The plane is for up to {MOST_POINTS:,} points with two coordinates each."
    )


def _unpinned(cut: Partition) -> str:
    return "" if cut.extras.pinned else "No result is pinned to compare with."


_TREE = "key", "names", "labels", "cut"
_HEAT = *_TREE, "tree", "columns", "numbers", "grid"
FIGURES = registry(
    FigureKind(
        key="overview",
        label="Tree, clusters and silhouettes",
        summary="The three main figures as lettered panels.",
        parts=(*_HEAT, "members"),
    ),
    FigureKind(
        key="heatmap",
        label="Heat map",
        summary="The series as colours, beside the tree and their labels.",
        parts=_HEAT,
        refusal=_without_series,
    ),
    FigureKind(key="dendrogram", label="Dendrogram", summary="The tree with its cut.", parts=_TREE),
    FigureKind(
        key="tall",
        label="Dendrogram with every name",
        summary="As tall as it takes to name every leaf.",
        parts=_HEAT,
    ),
    FigureKind(
        key="cards",
        label="Cluster cards",
        summary="Each cluster's members and typical curve.",
        parts=("names", "members", "grid"),
    ),
    FigureKind(
        key="typical",
        label="Typical curves on one chart",
        summary="The typical curves, laid over one another.",
        parts=("members", "grid"),
        refusal=_without_series,
    ),
    FigureKind(
        key="calendar",
        label="Calendar",
        summary="Each day in the colour of its cluster.",
        parts=("key",),
        refusal=_unsplit,
    ),
    FigureKind(
        key="findings",
        label="What sets clusters apart",
        summary="Each cluster's curve and labels against the rest's.",
        parts=("key",),
    ),
    FigureKind(
        key="unusual",
        label="Unusual series",
        summary="The most unusual series, over their nearest neighbours.",
        parts=("key",),
        refusal=_without_series,
    ),
    FigureKind(
        key="silhouettes",
        label="Silhouettes",
        summary="How well each series fits its cluster.",
        parts=("key", "grid"),
    ),
    FigureKind(
        key="matrix",
        label="Distance matrix",
        summary="The distances, in leaf order.",
        parts=("key", "names", "numbers"),
    ),
    FigureKind(
        key="map", label="Map", summary="The series as points on a plane.", parts=("key", "names", "grid")
    ),
    FigureKind(
        key="plane",
        label="Plane",
        summary="Points with two coordinates, in the colours of their clusters.",
        refusal=_not_points,
    ),
    FigureKind(
        key="verdict",
        label="Evidence for groups",
        summary="How well the series separate, against data with no groups.",
    ),
    FigureKind(
        key="evidence",
        label="Evidence for the number of clusters",
        summary="A chart for each rule that picks the number of clusters.",
        parts=("grid",),
        refusal=_too_few,
    ),
    FigureKind(
        key="comparison",
        label="Comparison with the pinned result",
        summary="The two trees, face to face.",
        parts=("key", "names"),
        refusal=_unpinned,
    ),
)
