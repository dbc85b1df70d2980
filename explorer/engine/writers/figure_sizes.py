"""How large a figure is, and how large it may be.

A figure is laid out in units that follow its font size, so that the same drawing serves at any size.
"""

from dataclasses import dataclass, field, replace

from explorer.engine.core.errors import InputError
from explorer.engine.model.figure import PRESETS, FigureSettings
from explorer.engine.writers.content import Size

INCH_MM = 25.4
POINT_MM = INCH_MM / 72
LABEL_UNITS = 11
"""The size of a label's type."""
NAME_UNITS = 13
"""The height of a row that has its name beside it."""
SMALLEST_LAYOUT = 200, 120
FLATTEST_LAYOUT = 300
"""Where a size in pixels would leave fewer units of height, the type gets smaller."""
LARGEST_LAYOUT = 20_000
TALLEST_MM = 230
"""Unless asked to be, a figure is no taller than the text on a printed page."""
SMALLEST_PNG = 100
LONGEST_PNG = 32_000
MOST_PIXELS = 150_000_000


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    """In units."""
    unit_mm: float = INCH_MM / 96
    dpi: float = 192
    settings: FigureSettings = field(default_factory=FigureSettings)

    @property
    def pixels(self) -> Size:
        per_unit = self.unit_mm * self.dpi / INCH_MM
        return round(self.width * per_unit), round(self.height * per_unit)

    @property
    def millimetres(self) -> tuple[float, float]:
        return self.width * self.unit_mm, self.height * self.unit_mm

    @property
    def font_size(self) -> float:
        """Of a label, in points."""
        return LABEL_UNITS * self.unit_mm / POINT_MM

    def at_width(self, pixels: float) -> "Page":
        """The same page, at the resolution that makes it so many pixels wide."""
        return replace(self, dpi=pixels * INCH_MM / (self.width * self.unit_mm))

    def require_fit(self, suffix: str) -> None:
        width, height = self.pixels
        if suffix != ".png":
            return
        if min(width, height) < SMALLEST_PNG:
            raise InputError(
                f"A PNG must be at least {SMALLEST_PNG} pixels each way, not {width} × {height}."
            )
        if max(width, height) > LONGEST_PNG or width * height > MOST_PIXELS:
            raise InputError(f"A PNG of {width:,} × {height:,} pixels is too large. Save it as PDF or SVG.")


def fixed_height(settings: FigureSettings, pixels: Size | None) -> bool:
    """Whether the height is given, and so does not follow the content."""
    return bool(pixels or settings.height_mm or PRESETS[settings.preset].height_mm)


def page_for(settings: FigureSettings, wanted_height: float = 0, pixels: Size | None = None) -> Page:
    """`wanted_height` is what the content asks for, in units. A size in `pixels` sets the shape and the dpi."""
    preset = PRESETS[settings.preset]
    font_size = settings.font_size or preset.font_size
    unit_mm = font_size * POINT_MM / LABEL_UNITS
    width = (settings.width_mm or preset.width_mm) / unit_mm
    if pixels:
        shape = max(pixels[1], 1) / max(pixels[0], 1)
        crowding = max(FLATTEST_LAYOUT / (shape * width), 1)
        unit_mm /= crowding
        width *= crowding
        height = shape * width
    elif height_mm := settings.height_mm or preset.height_mm:
        height = height_mm / unit_mm
    else:
        height = max(min(wanted_height, max(TALLEST_MM / unit_mm, width)), SMALLEST_LAYOUT[1])
    page = Page(width, height, unit_mm, settings.dpi, settings)
    if pixels:
        page = page.at_width(max(pixels[0], 1))
    size = "A figure of {:.0f} × {:.0f} mm".format(*page.millimetres)
    if width < SMALLEST_LAYOUT[0] or height < SMALLEST_LAYOUT[1]:
        raise InputError(f"{size} is too small for {font_size:g} pt type. Enlarge it, or use a smaller font.")
    if max(width, height) > LARGEST_LAYOUT:
        raise InputError(f"{size} is too large for {font_size:g} pt type. Shrink it, or use a larger font.")
    return page


def tall_page(settings: FigureSettings, height: float, pixels: Size | None = None) -> Page:
    """As tall as asked, in units. Its dpi falls to fit a PNG, though not below a pixel for each unit."""
    page = replace(page_for(settings, height, pixels), height=height)
    fitting = page.at_width(page.width * max(LONGEST_PNG / (height + 1), 1))
    return page if pixels or page.dpi <= fitting.dpi else fitting
