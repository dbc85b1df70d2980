"""The tree in the Newick format."""

from explorer.engine.model.analysis import Analysis


def newick(analysis: Analysis) -> str:
    """A branch is as long as the difference of the heights at its ends; lengths are not halved."""
    tree = analysis.tree
    heights, parents = tree.node_heights.tolist(), tree.parents.tolist()
    parts = [f"[approximate: a sample of {tree.n} series]"] if analysis.approximate else []
    waiting: list[int | str] = [tree.root]
    while waiting:
        if isinstance(node := waiting.pop(), str):
            parts.append(node)
            continue
        length = "" if node == tree.root else f":{heights[parents[node]] - heights[node]!r}"
        if node < tree.n:
            parts.append(
                "'" + " ".join(analysis.leaf_names[node].splitlines()).replace("'", "''") + "'" + length
            )
            continue
        first, second = tree.children[node - tree.n].tolist()
        groups, inner = tree.groups, node != tree.root
        if groups is not None and inner and groups[node - tree.n] == groups[parents[node] - tree.n]:
            waiting += [second, ",", first]  # Ties merged at once are one node with many children.
        else:
            waiting += [")" + length, second, ",", first, "("]
    return "".join(parts) + ";\n"
