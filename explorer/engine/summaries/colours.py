"""Which colour each cluster has. It keeps it while the cut moves, and through a change of tree."""

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.cache import memoised
from explorer.engine.data.dataset import rows_by_name
from explorer.engine.insight.second_opinion import FlatPartition, Match
from explorer.engine.model.analysis import Partition
from explorer.engine.model.palette import in_palette, palette_keeping


@memoised
def colours_of(cut: Partition) -> Ints:
    """By label: a place in the palette, and −1 for the unassigned."""
    if isinstance(cut, FlatPartition):
        return partner_colours(cut.match, cut.cut)
    return in_palette(cut.own_colours, cut.extras.palette)


def partner_colours(match: Match, cut: Partition) -> Ints:
    """By the label of the grouping matched with `cut`: its partner's colour, or one that the cut does not use."""
    own = cut.own_colours
    spare = own.max() + 1 + np.arange(max(match.partners.max() - cut.k, 0))
    return in_palette(np.append(own, spare)[match.partners], cut.extras.palette)


def inherited_palette(cut: Partition, earlier: Partition) -> tuple[int, ...]:
    """The order of the palette in which the most series keep the colour that they had in an earlier result."""
    rows = rows_by_name(cut.analysis.data.names, earlier.analysis.data.names)
    before = np.append(colours_of(earlier)[earlier.labels], -1)[rows]
    return palette_keeping(cut.own_colours[cut.labels], before)
