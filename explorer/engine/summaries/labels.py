"""Which label columns a figure shows when the user has chosen none."""

from explorer.engine.data.dataset import Dataset

MOST_COLUMNS = 3
MOST_KINDS = 12


def telling_labels(data: Dataset) -> list[str]:
    """The known classes; then those that sort most series into a few kinds, each in a way of its own."""
    headings = [data.class_column] if data.class_column else []
    for heading, cells in data.label_columns.items():
        kinds = set(cells) - {""}
        few = 1 < len(kinds) <= min(MOST_KINDS, len(data) // 2)
        if (
            few
            and 2 * sum(map(bool, cells)) > len(data)
            and not any(_alike(data, heading, each) for each in headings)
        ):
            headings.append(heading)
    return headings[:MOST_COLUMNS]


def _alike(data: Dataset, first: str, second: str) -> bool:
    """Whether one only renames the other, as a code does."""
    pairs = set(zip(data.annotations[first], data.annotations[second], strict=True))
    return len(pairs) == len(set(data.annotations[first])) == len(set(data.annotations[second]))
