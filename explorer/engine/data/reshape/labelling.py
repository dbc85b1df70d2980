"""The step that attaches a table of labels to the series."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.engine.core.errors import InputError
from explorer.engine.core.notes import Note
from explorer.engine.core.params import Names, TableParam, TextTable, Values
from explorer.engine.core.text import counted, listed
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape.step import Reshaped, ReshapingStep

MATCH_SIGN = "="
"""Between a name and the table's key for it, in a match made by hand."""


@dataclass(frozen=True, eq=False)
class Join:
    """How the rows of a table belong to the series."""

    table: TextTable
    key: int
    """The table's column that holds the names."""
    names: Sequence[str]
    """For each series, its name or the label that is looked up."""
    rows: Sequence[int]
    """For each series, its row of the table, or −1."""

    @property
    def keys(self) -> Sequence[str]:
        return self.table.columns[self.key]

    @property
    def unmatched(self) -> list[str]:
        return list(
            dict.fromkeys(name for name, row in zip(self.names, self.rows, strict=True) if row < 0 and name)
        )

    def likely_keys(self, name: str) -> list[str]:
        """Keys of unused rows that the name may stand for, the likeliest first."""
        free = sorted(set(range(len(self.keys))) - set(self.rows))
        wanted = _folded(name)
        found = [row for row in free if any(column[row] == name for column in self.table.columns)]
        folded = {_folded(self.keys[row]): row for row in free}
        stem = wanted.partition(" ")[0]
        found = found or [row for key, row in folded.items() if key.startswith(stem) and stem]
        found = found or [folded[key] for key in difflib.get_close_matches(wanted, folded, cutoff=0.8)]
        return list(dict.fromkeys(self.keys[row] for row in found))


def _folded(name: str) -> str:
    """Without case, accents, punctuation or leading zeros, which two tables seldom agree on."""
    if not name.isascii():
        name = "".join(
            each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each)
        )
    words = " ".join(re.findall(r"\w+", name.casefold()))
    return (words.lstrip("0") or "0") if words.isdecimal() else words


def join(data: Dataset, table: TextTable, by_hand: Sequence[str] = ()) -> Join:
    """On the column of the table, and the names or label of the series, that share the most different values."""
    sides = [data.names, *data.label_columns.values()]
    ours = [set(map(_folded, set(side))) - {""} for side in sides]
    theirs = [set(map(_folded, set(column))) for column in table.columns]
    pairs = [(side, key) for side in range(len(sides)) for key in range(len(theirs))]
    side, key = max(pairs, key=lambda pair: len(ours[pair[0]] & theirs[pair[1]]))
    if not ours[side] & theirs[key]:
        raise InputError(
            f"No column of the label table ({listed(table.headings)}) holds the names of the series, "
            f"such as {listed(data.names, 3)}."
        )
    names = sides[side]
    aliases = hand_matches(by_hand, names)
    wanted = [aliases.get(name, name) for name in names]
    return Join(table, key, names, _rows(table, key, wanted))


def hand_matches(entries: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Keys by name. Either may hold the sign itself, and a name that the data lacks is passed over."""
    known = set(names)
    matches = {}
    for entry in entries:
        if MATCH_SIGN not in entry:
            raise InputError(f'Write a match as "name{MATCH_SIGN}key in the table", not as "{entry}".')
        for sign in re.finditer(MATCH_SIGN, entry):
            if (name := entry[: sign.start()].strip()) in known:
                matches[name] = entry[sign.end() :].strip()
    return matches


def _rows(table: TextTable, key: int, wanted: Sequence[str]) -> list[int]:
    """A name that is there exactly is never matched loosely."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for row, cell in enumerate(table.columns[key]):
        if cell:
            exact.setdefault(cell, []).append(row)
            loose.setdefault(_folded(cell), []).append(row)
    rows = []
    for name in wanted:
        first, *others = exact.get(name) or loose.get(_folded(name)) or [-1]
        if any(column[row] != column[first] for row in others for column in table.columns):
            raise InputError(f'The label table has several different rows for "{name}". Keep one of them.')
        rows.append(first)
    return rows


def _attach(data: Dataset, values: Values) -> Reshaped:
    table = values["label_table"]
    if len(table.columns) < 2:
        raise InputError("A label table needs a column of names and at least one of labels.")
    joined = join(data, table, values["label_match"])
    annotations = dict(data.annotations)
    for place, (heading, column) in enumerate(zip(table.headings, table.columns, strict=True)):
        if place != joined.key:
            annotations[_fresh(heading, annotations)] = [
                column[row] if row >= 0 else "" for row in joined.rows
            ]
    unmatched = joined.unmatched
    text = f"{counted(len(unmatched), 'name')} not found in the label table"
    notes = (Note("unmatched", text, names=unmatched),) if unmatched else ()
    outcome = f"{sum(row >= 0 for row in joined.rows):,} labelled"
    return Reshaped(replace(data, annotations=annotations), outcome, notes)


def _fresh(heading: str, taken: Mapping[str, object]) -> str:
    while heading in taken:
        heading += " (table)"
    return heading


LABEL = ReshapingStep(
    key="labels",
    label="Attach labels",
    summary="Add labels, such as regions, from a table that lists the series by name.",
    params=(
        TableParam(
            "label_table", "Label table", "A file, or a DataFrame, of labels. Its column of names is found."
        ),
        Names(
            "label_match", "Matches", 'Match names with the label table by hand, as in "US=United States".'
        ),
    ),
    runs=lambda given: "label_table" in given,
    apply=_attach,
    sentence=lambda values: (
        f"Labels were joined by name from {Path(values['label_table'].path).name or 'a table'}"
    ),
    kinds=("series", "features", "distances"),
)
