"""The figures that a result can be saved as, each with the height that it asks for."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from explorer.drawing.base import Drawing, side_by_side
from explorer.drawing.board import plane_figure
from explorer.drawing.calendar import CalendarDrawing
from explorer.drawing.cards import CardsDrawing, summaries_for, with_pictures
from explorer.drawing.column_names import upright_height
from explorer.drawing.explain import ROW_EMS, FindingsDrawing
from explorer.drawing.framing import LINE, WIDE, AxisTitled, Framed, GreyKeyed, Keyed, Panels, frame_height
from explorer.drawing.heat_panel import HeatPanel
from explorer.drawing.k_chart import Charts
from explorer.drawing.k_evidence import rule_charts
from explorer.drawing.kinds import FIGURES
from explorer.drawing.legend import NARROW
from explorer.drawing.map_figure import MapFigure
from explorer.drawing.matrix import MatrixDrawing
from explorer.drawing.outliers import OutliersDrawing
from explorer.drawing.overlay import OverlayDrawing
from explorer.drawing.silhouettes import SilhouetteDrawing, profile_of
from explorer.drawing.tanglegram import Tanglegram
from explorer.drawing.tree_figure import TreeFigure
from explorer.drawing.verdict import VerdictDrawing
from explorer.drawing.view_state import ViewState
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.insight.comparison import Comparison
from explorer.engine.insight.explain import findings
from explorer.engine.insight.second_opinion import Match, saved_second_opinion
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.figure import FigureSettings
from explorer.engine.model.view import Display, Zoom
from explorer.engine.summaries.calendar import calendar_years
from explorer.engine.summaries.column_tree import COLUMN_METHOD, column_tree
from explorer.engine.summaries.labels import telling_labels
from explorer.engine.summaries.map import map_of
from explorer.engine.summaries.matrix import matrix_image
from explorer.engine.summaries.outliers import outliers
from explorer.engine.summaries.strips import Heat, Strip
from explorer.engine.summaries.titles import time_title, value_title
from explorer.engine.summaries.tree_layout import arranged
from explorer.engine.writers.content import Size, with_figure
from explorer.engine.writers.figure_sizes import NAME_UNITS, Page, fixed_height, page_for, tall_page

MOST_CARDS = 200
MOST_FINDINGS = 60
SMALLEST_CARD = 150, 115
SILHOUETTES_HEIGHT = 145
MOST_OVERVIEW_CARDS = 9
MOST_NAMED_LEAVES = 110
"""A tree grows to name up to this many, which a page holds in 5 pt type."""
HEAT_CELLS = 4_000_000
AXES_HEIGHT = 60
KEY_HEIGHT = 80
"""What a key is allowed where it lies beneath."""
VERDICT_HEIGHT = 260
OUTLIERS_HEIGHT = 520
MONTHS_ACROSS = 4
CARD_WIDTH = 230
CARD_LETTERING = 85
"""The height of its heading, two lines of names and its axis."""
OVER_TIME = "prepare", "alignment"
"""The pages, beside the cards, that chart series."""
VIEW_WIDTH = 750
SMALLEST_FONT = 5
"""In points."""


@dataclass(frozen=True)
class Subject:
    """What a figure is made from."""

    cut: Partition
    width: float
    height: float
    """Infinite where it follows the content."""
    progress: Progress

    @property
    def analysis(self) -> Analysis:
        return self.cut.analysis

    @property
    def display(self) -> Display:
        return self.cut.extras.view.display

    @property
    def settings(self) -> FigureSettings:
        return self.display.figure

    @property
    def stage(self) -> str:
        return self.display.stage_of(self.analysis.spec)

    @property
    def state(self) -> ViewState:
        return ViewState(display=self.display)

    @property
    def key_height(self) -> float:
        return KEY_HEIGHT if self.width < NARROW and self.settings.shows("key") else 0

    def titled(self, drawing: Drawing, across: str, upwards: str) -> Drawing:
        return AxisTitled(drawing, self.settings.x_title or across, self.settings.y_title or upwards)

    def over_time(self, drawing: Drawing, stage: str) -> Drawing:
        """With the titles of a chart of the series."""
        return self.titled(drawing, time_title(self.analysis), self.value_title(stage))

    def value_title(self, stage: str) -> str:
        channel = self.display.channel_of(self.analysis.prepared)
        return value_title(self.analysis, stage, channel, self.settings.unit)


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    height: float
    whole: bool = False
    """Whether it takes all that height, even past that of a printed page."""
    note: str = ""
    """For its caption."""


def _strips(subject: Subject) -> list[Strip]:
    """Those chosen in the window. Otherwise the known classes, and the label columns with a few kinds."""
    if not subject.settings.shows("labels"):
        return []
    data = subject.analysis.data
    headings = telling_labels(data) if subject.display.strips is None else subject.display.strips_of(data)
    strips = [Strip.of(each, data.annotations[each], may_ramp=each != data.class_column) for each in headings]
    if flat := saved_second_opinion(subject.cut, subject.progress):
        strips.insert(0, Strip(flat.label, flat.labels, [str(label) for label in range(1, flat.k + 1)]))
    return strips


def _heat(subject: Subject) -> HeatPanel | None:
    analysis = subject.analysis
    if analysis.prepared.scaled is None:
        return None
    channel = subject.display.channel_of(analysis.prepared)
    tree = None
    if subject.settings.shows("columns"):
        tree = column_tree(analysis, channel, subject.progress.quiet())
    columns = tree.n if tree else min(max(HEAT_CELLS // analysis.tree.n, 128), 1200)
    heat = Heat(analysis, channel, columns, arranged(analysis, subject.display).order)
    across = subject.settings.x_title or time_title(analysis)
    return HeatPanel(heat, across, subject.value_title("compared"), tree)


def _around_tree(subject: Subject, drawing: TreeFigure) -> float:
    """About the height of all that lies over and under its leaves."""
    heat = drawing.heat
    axes = max(heat.head + heat.foot(subject.width / 2) + 2 * LINE, AXES_HEIGHT) if heat else AXES_HEIGHT
    return axes + subject.key_height * (1 + len(drawing.strips) / 2)


def _tree_note(heat: HeatPanel | None) -> str:
    return COLUMN_METHOD if heat and heat.column_tree else ""


def _tree(subject: Subject, heat: HeatPanel | None) -> Figure:
    upright = subject.display.upright and not heat
    drawing = TreeFigure(subject.cut, subject.cut.extras.view, _strips(subject), heat, upright)
    count = len(drawing.places)
    height = (0.7 if heat else 0.5) * subject.width
    if not upright and count <= MOST_NAMED_LEAVES:
        row = NAME_UNITS if count > 20 else 1.4 * NAME_UNITS
        height = max(count * row, 0.22 * subject.width)
    return Figure(drawing, height + _around_tree(subject, drawing), note=_tree_note(heat))


def _dendrogram(subject: Subject) -> Figure:
    return _tree(subject, None)


def _heatmap(subject: Subject) -> Figure:
    return _tree(subject, _heat(subject))


def _tall(subject: Subject) -> Figure:
    heat = _heat(subject) if subject.display.heat else None
    drawing = TreeFigure(subject.cut, replace(subject.cut.extras.view, zoom=Zoom()), _strips(subject), heat)
    height = len(drawing.places) * NAME_UNITS + _around_tree(subject, drawing) + AXES_HEIGHT
    return Figure(drawing, height, whole=True, note=_tree_note(heat))


def _curves(subject: Subject, kind: type[CardsDrawing], most: int | None) -> Drawing:
    cut = subject.cut
    progress = subject.progress.quiet()
    stability = None
    if subject.display.stability and cut.k:
        stability = cut.analysis.evidence.stability(cut.leaf_labels, progress)
    drawing = kind(
        subject.state, cut, summaries_for(cut.analysis, subject.display), stability=stability, largest=most
    )
    drawing = with_pictures(drawing, drawing.cards, progress)
    return subject.over_time(drawing, subject.stage)


def _cards_that_fit(subject: Subject) -> int:
    across = max(subject.width // SMALLEST_CARD[0], 1)
    down = int(min(subject.height / SMALLEST_CARD[1], MOST_CARDS))
    return int(min(across * max(down, 1), MOST_CARDS))


def _cards(subject: Subject) -> Figure:
    most = _cards_that_fit(subject)
    count = min(max(subject.cut.k, 1), most)
    card_width = CARD_WIDTH if count <= MOST_OVERVIEW_CARDS else 1.2 * SMALLEST_CARD[0]
    rows = math.ceil(count / max(round(subject.width / card_width), 1))
    card_width = subject.width / math.ceil(count / rows)
    return Figure(
        _curves(subject, CardsDrawing, most), rows * (0.4 * card_width + CARD_LETTERING) + 20, whole=True
    )


def _typical(subject: Subject) -> Figure:
    curves = subject.analysis.prepared.scaled
    assert curves is not None
    height = 0.4 * subject.width + AXES_HEIGHT + upright_height(curves, 0.6 * subject.width)
    return Figure(_curves(subject, OverlayDrawing, OverlayDrawing.largest), height)


def _silhouette_plot(subject: Subject) -> Drawing:
    drawing = SilhouetteDrawing(subject.state, subject.cut, profile_of(subject.cut))
    return subject.titled(drawing, "Series, by cluster", "Silhouette")


def _silhouettes(subject: Subject) -> Figure:
    drawing = Keyed(_silhouette_plot(subject), subject.cut)
    return Figure(drawing, 0.3 * subject.width + AXES_HEIGHT + subject.key_height / 2)


def _overview(subject: Subject) -> Figure:
    """Where the cards would be too small, the typical curves share a chart. The user's axis titles go to these."""
    untitled = replace(subject, cut=with_figure(subject.cut, x_title="", y_title=""))
    tree = _tree(untitled, _heat(untitled) if subject.display.heat else None)
    if subject.width > WIDE * subject.height:
        panel = replace(subject, width=0.46 * subject.width, height=0.6 * subject.height)
    else:
        panel = replace(subject, height=0.33 * subject.height)
    crowded = subject.cut.k > min(_cards_that_fit(panel), MOST_OVERVIEW_CARDS)
    if crowded and subject.analysis.prepared.scaled:
        curves = _typical(panel)
    else:
        curves = _cards(replace(panel, height=min(panel.height, 3 * SMALLEST_CARD[1])))
    parts = [
        (tree.drawing, min(tree.height, 0.62 * subject.width + 2 * subject.key_height)),
        (curves.drawing, curves.height if math.isinf(subject.height) else 2 * SILHOUETTES_HEIGHT),
        (_silhouette_plot(untitled), SILHOUETTES_HEIGHT),
    ]
    return Figure(Panels(parts), sum(height for _, height in parts), note=tree.note)


def _matrix(subject: Subject) -> Figure:
    drawing = MatrixDrawing(subject.state, subject.cut, *matrix_image(subject.analysis))
    return Figure(Keyed(drawing, subject.cut), 0.75 * subject.width + subject.key_height)


def _map(subject: Subject) -> Figure:
    points, title = map_of(subject.analysis, subject.progress)
    drawing = subject.titled(
        MapFigure(subject.state, subject.cut, points, title), "Dimension 1", "Dimension 2"
    )
    return Figure(Keyed(drawing, subject.cut, shaped=True), 0.65 * subject.width + subject.key_height)


def _plane(subject: Subject) -> Figure:
    drawing = subject.titled(plane_figure(subject.cut), "", "")
    return Figure(Keyed(drawing, subject.cut), 0.6 * subject.width + subject.key_height)


def _calendar(subject: Subject) -> Figure:
    pieces = subject.analysis.data.pieces
    assert pieces is not None
    years = calendar_years(pieces, subject.cut.labels, None)
    if len(years) > 1:
        height = min(0.15 * len(years) + 0.05, 1.2) * subject.width
    else:
        rows = math.ceil(len(set(years[0].months.tolist())) / MONTHS_ACROSS)
        height = max(rows, 1.4) * (0.12 * subject.width + 56)
    drawing = CalendarDrawing(subject.state, subject.cut, keyed=False)
    return Figure(Keyed(drawing, subject.cut), height + subject.key_height / 2)


def _findings(subject: Subject) -> Figure:
    """Where the height is given, they may stand in two columns."""
    row = ROW_EMS * NAME_UNITS
    found = findings(subject.cut, subject.progress)[:MOST_FINDINGS]
    halved = subject.width >= NARROW and len(found) * row / 2 > subject.height
    down = math.ceil(len(found) / 2) if halved else max(len(found), 1)
    if down * row / 3 > subject.height:
        raise InputError(f"The findings on {len(found)} clusters need a taller figure, or a smaller font.")
    columns = [
        (FindingsDrawing(subject.cut, found[at : at + down]), 1.0) for at in range(0, len(found), down)
    ]
    drawing: Drawing = side_by_side(*columns)
    if subject.analysis.prepared.scaled:
        drawing = subject.over_time(GreyKeyed(drawing, "The other clusters"), "compared")
    return Figure(drawing, down * row + 2 * LINE, whole=True)


def _outliers(subject: Subject) -> Figure:
    analysis = subject.analysis
    found = outliers(analysis, subject.display.channel_of(analysis.prepared), subject.progress)
    drawing = GreyKeyed(OutliersDrawing(subject.cut, found), "Nearest neighbours")
    return Figure(
        Keyed(subject.over_time(drawing, "compared"), subject.cut), OUTLIERS_HEIGHT + subject.key_height
    )


def _verdict(subject: Subject) -> Figure:
    drawing = subject.titled(VerdictDrawing(subject.analysis.verdict(subject.progress)), "", "")
    return Figure(drawing, VERDICT_HEIGHT)


def _evidence(subject: Subject) -> Figure:
    evidence = subject.analysis.evidence
    *_, assessment = evidence.assess(evidence.usual_k_max, subject.progress)
    drawing = subject.titled(Charts(rule_charts(assessment), subject.cut.k), "Number of clusters", "")
    return Figure(drawing, (1.2 if subject.width < NARROW else 0.5) * subject.width)


def _comparison(subject: Subject) -> Figure:
    cut = subject.cut
    pinned = cut.extras.pinned
    assert pinned is not None
    comparison = Comparison.of(pinned.analysis, cut.analysis, subject.progress)
    trees = Tanglegram(subject.state, pinned, cut, comparison, Match.of(cut.labels, pinned.labels))
    drawing = subject.titled(trees, "A red line joins a series that changed cluster", "")
    count = len(comparison.rows)
    height = count * NAME_UNITS if count <= MOST_NAMED_LEAVES else 0.6 * subject.width
    return Figure(Keyed(drawing, cut), height + 1.5 * AXES_HEIGHT + subject.key_height / 2)


KINDS: dict[str, Callable[[Subject], Figure]] = {
    "overview": _overview,
    "heatmap": _heatmap,
    "dendrogram": _dendrogram,
    "tall": _tall,
    "cards": _cards,
    "typical": _typical,
    "calendar": _calendar,
    "findings": _findings,
    "unusual": _outliers,
    "silhouettes": _silhouettes,
    "matrix": _matrix,
    "map": _map,
    "plane": _plane,
    "verdict": _verdict,
    "evidence": _evidence,
    "comparison": _comparison,
}


def of_cut(cut: Partition, kind: str, progress: Progress, pixels: Size | None = None) -> tuple[Drawing, Page]:
    """One of the `KINDS`, as the cut's own view and figure settings have it."""
    if refusal := FIGURES[kind].refusal(cut):
        raise InputError(refusal)
    cut.score(progress.quiet())
    settings = cut.extras.view.display.figure
    page = page_for(settings, pixels=pixels)
    fixed = fixed_height(settings, pixels) and kind != "tall"
    room = page.height - frame_height(settings) if fixed else math.inf
    figure = KINDS[kind](Subject(cut, page.width, room, progress))
    paged = tall_page if figure.whole and not fixed else page_for
    page = paged(settings, figure.height + frame_height(settings), pixels)
    return Framed(figure.drawing, cut.analysis, figure.note), page


def of_view(cut: Partition, drawing: Drawing, shape: float) -> tuple[Drawing, Page]:
    """What the open view draws. `shape` is its height over its width.

    A view is laid out for a screen, so that on a narrow page its type is smaller, and it is taller.
    """
    view = cut.extras.view
    settings = view.display.figure
    if page_for(settings).width < NARROW:
        settings = replace(settings, font_size=settings.font_size or SMALLEST_FONT)
    subject = Subject(cut, page_for(settings).width, math.inf, Progress())
    if view.tab in ("", "cards"):  # The window opens on the cards.
        titled = subject.over_time(drawing, subject.stage)
    elif view.tab in OVER_TIME:
        titled = subject.titled(drawing, time_title(cut.analysis), "Value")
    else:
        titled = subject.titled(drawing, "Number of clusters" if view.tab == "indices" else "", "")
    height = shape * max(subject.width, VIEW_WIDTH) + frame_height(settings)
    return Framed(titled, cut.analysis), page_for(settings, height)
