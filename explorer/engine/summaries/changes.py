"""Who moved, and where new series were placed, in words."""

from collections.abc import Sequence

from explorer.engine.core.arrays import Ints
from explorer.engine.core.text import number
from explorer.engine.model.analysis import Partition
from explorer.engine.model.placing import Placement
from explorer.engine.model.succession import Moves, Roster


def _clusters(labels: Ints, names: Sequence[str], none: str) -> list[str]:
    return [f"{label}  {names[label]}" if label else none for label in labels.tolist()]


def moves_in_words(moves: Moves, earlier: Roster, cut: Partition) -> tuple[str, dict[str, Sequence[str]]]:
    """A sentence, and columns by heading."""
    return f"Since {earlier.title or 'last time'}: {moves}", {
        "Name": moves.names,
        "Was in": _clusters(moves.before, earlier.cluster_names, "– came"),
        "Is in": _clusters(moves.after, cut.cluster_names, "– went"),
    }


def placement_in_words(placement: Placement, cut: Partition) -> tuple[str, dict[str, Sequence[str]]]:
    return " ".join([str(placement), *(f"{note.text}." for note in placement.notes)]), {
        "Name": placement.names,
        "Cluster": _clusters(placement.clusters, cut.cluster_names, "– fits none"),
        "Distance to the nearest": list(map(number, placement.distances.tolist())),
    }
