"""The choices made before any distance is computed."""

from dataclasses import dataclass

from explorer.engine.core.registry import Choice, Flag, Names, Number, Param, Text
from explorer.engine.core.text import listed

SPANS = {
    "most": "Dates that most series cover",
    "all": "Dates that all series cover",
    "own": "Each series over its own dates",
    "stretch": "Each series stretched to one length",
}
GAPS = {
    "interpolate": "Fill with a straight line",
    "previous": "Repeat the last value",
    "zero": "Fill with 0",
    "exclude": "Leave the series out",
}

PREPARATION: tuple[Param, ...] = (
    Text(
        "start", "From", "The first time to use: a label of the time axis, or a step number if there is none."
    ),
    Text("end", "To", "The last time to use: a label of the time axis, or a step number if there is none."),
    Choice(
        "span", "Unequal spans", "What to compare when series begin or end at different times.", "most", SPANS
    ),
    Choice("gaps", "Gaps", "What to do about missing values inside a series.", "interpolate", GAPS),
    Flag("detrend", "Remove the trend", "Subtract each series' best straight line."),
    Number("difference", "Difference", "Use the change over this many steps.", 0, 0, 100_000, True, "off"),
    Number(
        "smooth", "Smooth", "Average over a moving window of this many steps.", 0, 0, 100_000, True, "off"
    ),
    Number("shorten", "Shorten", "Average each series down to this many points.", 0, 0, 100_000, True, "off"),
    Names("channels", "Channels", "Use only these channels, or these columns of a feature table."),
    Names("exclude", "Leave out", "Leave out the series with these names."),
    Names("only", "Only", "Cluster only the series with these names."),
)


@dataclass(frozen=True)
class Preparation:
    """The scaling, and a value for each of `PREPARATION`."""

    normalize: str
    start: str
    end: str
    span: str
    gaps: str
    detrend: bool
    difference: int
    smooth: int
    shorten: int
    channels: tuple[str, ...]
    exclude: tuple[str, ...]
    only: tuple[str, ...]

    @property
    def steps(self) -> list[str]:
        """What is done before scaling, in a word or two each."""
        wanted = (
            (self.channels, f"only {listed(self.channels, 3)}"),
            (self.start, f"from {self.start}"),
            (self.end, f"to {self.end}"),
            (self.detrend, "detrended"),
            (self.difference, f"differenced at lag {self.difference}"),
            (self.smooth > 1, f"smoothed over {self.smooth}"),
            (self.shorten, f"shortened to {self.shorten}"),
        )
        return [text for on, text in wanted if on]
