"""How a table is read: all that inference decides, and all that building needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.data.dataset import Axis


@dataclass
class Plan:
    """It is filled in as inference goes, so it can be shown even where that stops."""

    layout: str = "rows"
    time: list[int] = field(default_factory=list)
    """The columns that give the time. `names`, `values`, `labels` and `known_class` are columns too."""
    names: list[int] = field(default_factory=list)
    values: list[int] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    known_class: int | None = None
    left_out: set[int] = field(default_factory=set)
    """Rows of the sample, below the headings, that are not data."""
    last_row: int | None = None
    decimal: str = "."
    date_order: str | None = None
    missing: list[str] = field(default_factory=list)
    duplicates: str | None = None
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each guess was made, by the option that overrules it."""
    notes: list[str] = field(default_factory=list)

    axis: Axis | None = None
    positions: Ints | None = None
    """Where time runs down: each row's place on the axis."""
    owners: Ints | None = None
    """Each row's series, where a series has several rows."""
    codes: dict[float, Bools] = field(default_factory=dict)
    """The numbers that mean no value, and the value columns in which they do."""
    factors: Floats | None = None
    """What each value is multiplied by, where some are written on another scale: 0.13 among 12%, or MW among kW."""
    replicated: bool = False
    """Whether a column numbers the replicates of each time."""
    zeros: bool = False
    """Whether a time without a row means 0, as in a log."""
    series_names: Sequence[str] = ()
    channels: Sequence[str] = ("value",)
    annotations: dict[str, list[str]] = field(default_factory=dict)
    class_heading: str | None = None
    prices: bool = False
    unordered: bool = False
    keep_empty: bool = False

    def tell(self, option: str, note: str) -> None:
        """Give a reason that is also worth a note."""
        self.reasons[option] = note
        self.notes.append(note)
