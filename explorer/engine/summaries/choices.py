"""What the controls of a step can offer from the data."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.engine.data.dataset import Dataset, class_codes, label_numbers
from explorer.engine.data.statistics import series_statistics


def grouping_labels(data: Dataset) -> list[str]:
    """The headings that some series share a value of. Those that label the most series with text come first."""

    def rank(heading: str) -> tuple[bool, int]:
        cells = data.annotations[heading]
        return label_numbers(cells) is not None, sum(not cell for cell in cells)

    shared = [heading for heading, cells in data.label_columns.items() if len(set(cells)) < len(cells)]
    return sorted(shared, key=rank)


def usual_values(data: Dataset, subject: str) -> tuple[list[str], bool]:
    """Values that a condition might compare a label or a statistic with, and whether they are numbers."""
    cells = data.annotations.get(subject)
    numbers = series_statistics(data)[subject] if cells is None else label_numbers(cells)
    if numbers is None:
        return class_codes(cells or ())[0], False
    known = numbers[np.isfinite(numbers)]
    marks = np.quantile(known, [0.1, 0.25, 0.5, 0.75, 0.9]) if len(known) else known
    return list(dict.fromkeys(f"{float(f'{mark:.1g}'):.12g}" for mark in marks)), True


def names_in(text: str, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names that a pasted text holds, in any case, and the words that are none.

    A line that is not itself a name is a list, parted by tabs, commas or semicolons, or else by spaces.
    """
    known = {name.casefold(): name for name in names} | {name: name for name in names}

    def find(word: str) -> str | None:
        return known.get(word) or known.get(word.casefold())

    words: list[str] = []
    for line in map(str.strip, text.splitlines()):
        parts = [part.strip(" \"'") for part in re.split("[\t,;]", line)]
        if len(parts) == 1 and not find(parts[0]) and any(map(find, line.split())):
            parts = line.split()
        words += [line] if find(line) else parts
    words = list(dict.fromkeys(filter(None, words)))
    return [name for name in map(find, words) if name], [word for word in words if not find(word)]
