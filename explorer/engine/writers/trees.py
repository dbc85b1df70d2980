"""The tree, for other programs."""

import io
import re
from typing import BinaryIO

import numpy as np

from explorer.engine.core.text import printable
from explorer.engine.model.analysis import Analysis
from explorer.engine.writers.content import Content, ExportRequest


def _label(name: str) -> str:
    """Quoted only where a reader would stumble, since some keep the quotes."""
    name = " ".join(printable(name).splitlines())
    return "'" + name.replace("'", "''") + "'" if re.search(r"""[\s()\[\]{}'":;,=\\]""", name) else name


def newick(analysis: Analysis) -> str:
    """A branch is as long as the difference of the heights at its ends; lengths are not halved."""
    tree = analysis.tree
    heights = tree.node_heights.tolist()
    parents = tree.parents.tolist()
    parts = []
    waiting: list[int | str] = [tree.root]
    while waiting:
        if isinstance(node := waiting.pop(), str):
            parts.append(node)
            continue
        length = "" if node == tree.root else f":{heights[parents[node]] - heights[node]!r}"
        if node < tree.n:
            parts.append(_label(analysis.leaf_names[node]) + length)
            continue
        first, second = tree.children[node - tree.n].tolist()
        groups = tree.groups
        inner = node != tree.root
        if groups is not None and inner and groups[node - tree.n] == groups[parents[node] - tree.n]:
            waiting += [second, ",", first]  # Ties merged at once are one node with many children.
        else:
            waiting += [")" + length, second, ",", first, "("]
    if analysis.approximate:  # On the root, as the one kind of comment that every reader takes.
        parts.append(f":0[&&NHX:approximate=sample_of_{tree.n}]")
    return "".join(parts) + ";\n"


def _write_linkage(file: BinaryIO, request: ExportRequest) -> None:
    packed = io.BytesIO()  # Given a real file, numpy.save passes over a failed write.
    np.save(packed, request.cut.analysis.linkage_matrix)
    file.write(packed.getbuffer())


NEWICK = Content(
    key="newick",
    label="Newick",
    summary="The tree, for tree viewers and R.",
    family="Tree",
    suffixes=(".nwk", ".newick", ".tre"),
    write=lambda file, request: file.write(newick(request.cut.analysis).encode()),
)
LINKAGE_MATRIX = Content(
    key="linkage",
    label="SciPy linkage matrix",
    summary="The tree as an array for numpy.load.",
    family="Tree",
    suffixes=(".npy",),
    write=_write_linkage,
)
