"""How figures and the report look. Keywords, options and the dialog's controls all come from these."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Choice, Keywords, Names, Number, Param, Text
from explorer.engine.core.registry import Method, find, registry


@dataclass(frozen=True, kw_only=True)
class Preset(Method):
    width_mm: float
    height_mm: float = 0
    """With none, each figure is as tall as its content asks."""
    font_size: float


PRESETS = registry(
    Preset(key="column", label="Journal column", summary="85 mm wide.", width_mm=85, font_size=6),
    Preset(key="page", label="Page", summary="170 mm wide.", width_mm=170, font_size=7),
    Preset(key="slide", label="Slide", summary="16:9.", width_mm=254, height_mm=143, font_size=11),
)
PARTS = registry(
    Method(key="key", label="Key", summary="What the colours stand for."),
    Method(key="names", label="Names", summary="The series' names, where they fit."),
    Method(key="labels", label="Label strips", summary="A strip of colour for each label column."),
    Method(key="tree", label="Tree", summary="The dendrogram beside a heat map."),
    Method(key="columns", label="Column tree", summary="Sorts a heat map's samples or features by a tree."),
    Method(key="numbers", label="Numbers", summary="Each cell's value, where all fit."),
    Method(key="cut", label="Cut line", summary="The height at which the tree is cut."),
    Method(key="members", label="Members", summary="The series behind each typical curve."),
    Method(key="grid", label="Grid", summary="Faint lines at the ticks, and between a heat map's cells."),
    Method(key="caption", label="Caption", summary="One line that names the data and the settings."),
)
PALETTES = {"standard": "Standard", "muted": "Muted", "grey": "Greys, for print"}
FIGURE_PARAMS: Mapping[str, Param] = {
    param.key: param
    for param in (
        Choice(
            "preset",
            "Made for",
            "Sets the size and the font size that are not given.",
            options={key: preset.label for key, preset in PRESETS.items()},
            default="page",
        ),
        Number("width_mm", "Width (mm)", "A figure's width in millimetres.", high=5000, zero_means="auto"),
        Number("height_mm", "Height (mm)", "A figure's height in millimetres.", high=5000, zero_means="auto"),
        Number(
            "dpi", "Dots per inch", "The resolution of a PNG.", default=300, low=30, high=2400, whole=True
        ),
        Number("font_size", "Font size (pt)", "Of a figure's labels, in points.", high=72, zero_means="auto"),
        Text("title", "Title", "Of the figure or the report."),
        Text("x_title", "Horizontal axis", "The title of the horizontal axis."),
        Text("y_title", "Vertical axis", "The title of the vertical axis."),
        Text("unit", "Unit", "Of the values, such as MW. It is shown wherever they are not scaled."),
        Choice("palette", "Palette", "The colours of a figure.", options=PALETTES, default="standard"),
        Names("hide", "Parts", f"Parts to leave out of a figure: {', '.join(PARTS)}."),
        Text("notes", "Notes", "Your own words, for the top of the report."),
    )
}


@dataclass(frozen=True, kw_only=True)
class FigureSettings:
    """A field for each of `FIGURE_PARAMS`. A size of 0 or an empty text leaves the choice to the figure."""

    preset: str = "page"
    width_mm: float = 0
    height_mm: float = 0
    dpi: int = 300
    font_size: float = 0
    title: str = ""
    x_title: str = ""
    y_title: str = ""
    unit: str = ""
    palette: str = "standard"
    hide: tuple[str, ...] = ()
    notes: str = ""

    def shows(self, part: str) -> bool:
        return PARTS[part].key not in self.hide

    @property
    def keywords(self) -> dict[str, Any]:
        """Those that differ from the defaults, as plain JSON values."""
        return {key: value for key, value in vars(self).items() if value != FIGURE_PARAMS[key].default}

    def revised(self, given: Keywords) -> "FigureSettings":
        """With these keywords, each checked. None leaves a setting as it is."""
        changes: dict[str, Any] = {}
        for key, value in given.items():
            if key not in FIGURE_PARAMS:
                raise InputError(f'There is no setting "{key}". Choose from: {", ".join(FIGURE_PARAMS)}.')
            if value is not None:
                changes[key] = FIGURE_PARAMS[key].parse(value)
        for part in changes.get("hide", ()):
            find(PARTS, part, "part")
        return replace(self, **changes)

    @property
    def wordless(self) -> "FigureSettings":
        """The look alone, which suits other data too."""
        return replace(self, title="", x_title="", y_title="", unit="", notes="")

    @classmethod
    def stored(cls, given: object) -> "FigureSettings":
        """From a project. An entry that makes no sense is passed over."""
        settings = cls()
        for key, value in given.items() if isinstance(given, dict) else ():
            with suppress(InputError):
                settings = settings.revised({key: value})
        return settings
