"""Pages for a class: a slide for each merge, and a worksheet with its answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt

from explorer.drawing.base import Arranged, Drawing, side_by_side
from explorer.drawing.board import BoardDrawing
from explorer.drawing.growing_tree import GrowingTree
from explorer.drawing.merge_map import SceneMap
from explorer.drawing.merge_matrices import MatricesDrawing, Triangle, tables_of
from explorer.drawing.painter import RIGHT, SMALL, Painter
from explorer.drawing.view_state import ViewState
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.summaries.map import map_of
from explorer.engine.teaching import plane
from explorer.engine.teaching.handouts import (
    answer_of,
    instructions,
    require_slides,
    require_worksheet,
)
from explorer.engine.teaching.playing import Scene, scenes, shows_own_plane

SLIDE = 960, 540
A4 = 794, 1123
"""In pixels, at 96 to the inch."""
MARGIN = 44
SLIDE_MARGIN = 28
MOST_WITH_PLANE = 8
"""The tables of more series need the room that the plane has on a slide."""
LINE = 19
TEXT_LINE = 15
ROW = 26
"""The heights of a line of the heading, a line of prose, and a row of a table."""
LETTERS = 100
"""At least this many fit on a line of the answers."""
TREE_HEIGHTS = 160, 420
"""The least and the most. Between them, the tree takes what is left of its page."""
NAME = "Name: " + "_" * 28
TOP_LEFT = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft


@dataclass
class Prose(Drawing):
    text: str
    size: int = 13

    def paint(self, painter: Painter, rect: QRectF) -> None:
        painter.text(rect, self.text, align=TOP_LEFT, size=self.size, wrap=True)


@dataclass(frozen=True)
class Passage:
    drawing: Drawing
    height: float


@dataclass
class HandoutPage(Drawing):
    """Passages one under another, between a heading and a line that says where they came from."""

    heading: str
    passages: Sequence[Passage]
    analysis: Analysis
    corner: str = ""
    margin: int = MARGIN

    def paint(self, painter: Painter, rect: QRectF) -> None:
        muted = painter.theme.muted
        rect = rect.adjusted(self.margin, self.margin, -self.margin, -self.margin)
        top_line = QRectF(rect.left(), rect.top(), rect.width(), 28)
        painter.text(top_line, self.heading, size=20, bold=True)
        painter.text(top_line, self.corner, muted, RIGHT)
        top = rect.top() + 2 * LINE
        for passage in self.passages:
            passage.drawing.paint(painter, QRectF(rect.left(), top, rect.width(), passage.height))
            top += passage.height
        source = " · ".join(filter(None, [self.analysis.data.title, self.analysis.spec.summary]))
        painter.text(QRectF(rect.left(), rect.bottom(), rect.width(), LINE), source, muted, size=SMALL)


def slides(cut: Partition, progress: Progress) -> list[Drawing]:
    analysis = cut.analysis
    require_slides(analysis.tree.n)
    places = map_of(analysis, progress)
    pages: list[Drawing] = []
    for scene in scenes(analysis, progress):
        points: Drawing = SceneMap(ViewState(), scene.cut, *places, scene)
        if shows_own_plane(analysis):
            points = BoardDrawing(ViewState(), scene.cut, analysis.data, plane.extent(analysis.data), scene)
        body = Passage(step_figure(scene, points), SLIDE[1] - 2 * SLIDE_MARGIN - 2.5 * LINE)
        pages.append(HandoutPage(scene.title, [body], analysis, margin=SLIDE_MARGIN))
    return pages


def captioned(caption: str, drawing: Drawing) -> Drawing:
    return Arranged([(Prose(caption), QRectF(0, 0, 1, 0.15)), (drawing, QRectF(0, 0.15, 1, 0.85))])


def step_figure(scene: Scene, points: Drawing) -> Drawing:
    tree = GrowingTree(scene.cut.analysis, scene.cut.k)
    return captioned(scene.step.caption, _step_body(tree, points, tables_of(scene)))


def _step_body(tree: Drawing, points: Drawing, tables: list[Triangle]) -> Drawing:
    if not tables:
        return side_by_side((tree, 4), (points, 3))
    if tables[0].analysis.tree.n > MOST_WITH_PLANE:
        return side_by_side((tree, 2), (MatricesDrawing(tables), 3))
    return Arranged(
        [
            (tree, QRectF(0, 0, 0.42, 1)),
            (points, QRectF(0.44, 0, 0.56, 0.54)),
            (MatricesDrawing(tables), QRectF(0.44, 0.55, 0.56, 0.45)),
        ]
    )


def worksheet(cut: Partition, progress: Progress) -> list[Drawing]:
    analysis = cut.analysis
    require_worksheet(analysis.tree.n, analysis.linkage)
    merges = scenes(analysis, progress)
    assert merges[0].step.before is not None
    given = Triangle(analysis, merges[0].step.before, "The distances")
    exercise = [
        _prose(instructions(merges)),
        Passage(given, _height(given)),
        *(_blank(number, scene) for number, scene in enumerate(merges, start=1)),
    ]
    answers = [_answer(number, scene) for number, scene in enumerate(merges, start=1)]
    return [
        *_pages(
            "Build the tree",
            exercise,
            GrowingTree(analysis, analysis.tree.n, hinting=False, named=False),
            NAME,
        ),
        *_pages("Answers", answers, GrowingTree(analysis, 1, latest=False)),
    ]


def _height(table: Triangle) -> float:
    return ROW * (len(table.names) + 1.4)


def _blank(number: int, scene: Scene) -> Passage:
    assert scene.step.after is not None
    title = f"{number}.   {'_' * 14} joins {'_' * 14} at height {'_' * 8}"
    table = Triangle(scene.cut.analysis, scene.step.after, title, blank=True)
    return Passage(table, _height(table)) if table.texts else Passage(Title(title), ROW + LINE)


def _answer(number: int, scene: Scene) -> Passage:
    assert scene.step.after is not None
    words = _prose(f"{number}.  {answer_of(scene)}")
    table = Triangle(scene.cut.analysis, scene.step.after, "", tinted=scene.new_rows)
    if not table.texts:
        return words
    above = words.height - ROW - LINE / 2  # The table has no title to leave room for.
    return Passage(Stacked(Passage(words.drawing, above), table), above + _height(table) + LINE / 2)


def _prose(text: str) -> Passage:
    count = sum(1 + len(line) // LETTERS for line in text.splitlines())
    return Passage(Prose(text, 12), count * TEXT_LINE + LINE)


@dataclass
class Title(Drawing):
    text: str

    def paint(self, painter: Painter, rect: QRectF) -> None:
        painter.text(QRectF(rect.left(), rect.top(), rect.width(), ROW), self.text, size=12, bold=True)


@dataclass
class Stacked(Drawing):
    """Two drawings that stay on one page."""

    upper: Passage
    lower: Drawing

    def paint(self, painter: Painter, rect: QRectF) -> None:
        self.upper.drawing.paint(painter, rect)
        self.lower.paint(painter, rect.adjusted(0, self.upper.height, 0, 0))


def _pages(heading: str, passages: list[Passage], tree: GrowingTree, corner: str = "") -> list[Drawing]:
    """The passages, and then the tree."""
    least, most = TREE_HEIGHTS
    pages: list[list[Passage]] = [[]]
    for passage in (*passages, Passage(tree, least)):
        if passage.height > _room_under(pages[-1]):
            pages.append([])
        pages[-1].append(passage)
    pages[-1][-1] = Passage(tree, min(least + _room_under(pages[-1]), most))
    return [
        HandoutPage(
            f"{heading} ({number} of {len(pages)})" if len(pages) > 1 else heading,
            page,
            tree.analysis,
            corner,
        )
        for number, page in enumerate(pages, start=1)
    ]


def _room_under(passages: list[Passage]) -> float:
    return A4[1] - 2 * MARGIN - 2 * LINE - sum(each.height for each in passages)
