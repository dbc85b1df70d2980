import re
from dataclasses import fields, replace
from itertools import combinations, groupby
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import explorer
from explorer.drawing import figures
from explorer.drawing.kinds import FIGURES
from explorer.drawing.painter import CENTRE, LEFT, RIGHT, Painter
from explorer.drawing.rendering import picture
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Axis
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.model.figure import FIGURE_PARAMS, PALETTES, PARTS, PRESETS, FigureSettings
from explorer.engine.model.view import Display, SavedView
from explorer.engine.readers import as_dataset
from explorer.engine.writers.content import with_figure
from explorer.export import CONTENTS, save

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module")
def days(tmp_path_factory):
    times = pd.date_range("2024-01-01", periods=24 * 120, freq="h")
    peaks = np.where(times.day_of_week < 5, 8, 15) + 2 * times.month
    load = np.exp(-((times.hour - peaks) ** 2) / 9) + np.random.default_rng(0).normal(0, 0.05, len(times))
    path = tmp_path_factory.mktemp("days") / "load.csv"
    pd.DataFrame({"time": times, "load": load}).to_csv(path, index=False)
    analysis = explorer.cluster(explorer.load(path), "euclidean", split="day")
    cut = analysis.cut(k=4)
    return cut.with_extras(names=cut.grouping.renamed((), 1, "Working days"), pinned=analysis.cut(k=3))


@pytest.fixture(scope="module")
def few():
    names = [f"<{'long ' * (row % 4)}name {row}>" for row in range(14)]
    return explorer.cluster(replace(cylinder_bell_funnel(14, 24), names=names)).cut(k=3)


@pytest.fixture(scope="module")
def samples():
    """Treated and untreated samples in turn, which the column tree must sort."""
    rng = np.random.default_rng(0)
    values = rng.normal(0, 3, (12, 2))[:, [0, 1, 0, 1, 0, 1]] + rng.normal(0, 0.1, (12, 6))
    axis = Axis([f"{('treated', 'untreated')[at % 2]} sample {at}" for at in range(6)])
    data = replace(
        as_dataset(values),
        names=[f"gene {row}" for row in range(12)],
        axis=axis,
        unordered=True,
        annotations={"half": [*"aaaaaabbbbbb"]},
    )
    return explorer.cluster(data, "euclidean", normalize="none").cut(k=3)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()]


def lettering(cut, kind, **settings):
    """Each line of text with the box of its letters, and the page's box."""
    drawing, page = figures.of_cut(with_figure(cut, **settings), kind, Progress())
    found = []
    write = Painter.text

    def record(painter, rect, text, colour="", align=LEFT, size=13, bold=False, wrap=False):
        if text and not wrap:
            width = min(painter.width(text, size, bold) - 1, rect.width())
            left = rect.left() + (rect.width() - width) * {RIGHT: 1, CENTRE: 0.5}.get(align, 0)
            box = QRectF(left, rect.center().y() - 0.36 * size, width, 0.72 * size)
            found.append((text, painter.qt.transform().mapRect(box)))
        write(painter, rect, text, colour, align, size, bold, wrap)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Painter, "text", record)
        image = picture(drawing, page.at_width(page.width))
    return found, QRectF(image.rect())


def texts(cut, kind, **settings):
    return {text for text, _ in lettering(cut, kind, **settings)[0]}


def test_every_kind_is_drawn_and_every_setting_is_declared():
    assert figures.KINDS.keys() == FIGURES.keys()
    assert {each.name: each.default for each in fields(FigureSettings)} == {
        key: param.default for key, param in FIGURE_PARAMS.items()
    }


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("kind", sorted(FIGURES.keys() - {"evidence"}))  # There a badge covers a tick.
def test_no_text_is_overprinted_or_off_the_page(days, few, samples, kind, preset):
    upright = few.with_extras(view=SavedView(Display(upright=True)))
    for cut in (days, few, samples, upright)[: 4 if kind == "dendrogram" else 3]:
        if not FIGURES[kind].refusal(cut):
            found, page = lettering(cut, kind, preset=preset, title="A title")
            assert [text for text, box in found if not page.contains(box)] == []
            assert [(a, b) for (a, one), (b, other) in combinations(found, 2) if one.intersects(other)] == []


@pytest.mark.parametrize("kind", ["overview", "heatmap", "typical", "map"])
def test_a_figure_is_the_same_as_png_and_svg(few, tmp_path, kind):
    for suffix in ("png", "svg"):
        explorer.save(with_figure(few, dpi=200), tmp_path / f"a.{suffix}", kind)
    png = QImage(str(tmp_path / "a.png"))
    svg = QImage(png.size(), QImage.Format.Format_RGB32)
    svg.fill("white")
    with QPainter(svg) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
    inked = pixels(png) < 250
    assert inked.mean() > 0.02
    assert not (inked[[0, -1]].any() or inked[:, [0, -1]].any())
    assert np.abs(pixels(png).astype(int) - pixels(svg)).mean() < 4


def test_a_heat_map_has_axes_keys_and_cluster_names(days):
    found = texts(days, "heatmap")
    assert {"Height", "Time of day", "12:00", "z-score", "0", "weekday", "Sat", "month", "Medoid"} <= found
    assert f"1 Working days (n = {days.sizes[1]})" in found
    assert {days.analysis.data.names[days.medoid(label)] for label in range(1, 5)} <= found


def along(found, wanted):
    """Those of the texts wanted that were drawn, from the left."""
    return [text for text, box in sorted(found, key=lambda each: each[1].center().x()) if text in wanted]


def test_samples_are_sorted_by_a_tree_and_each_number_stands_under_its_name(samples):
    data = samples.analysis.data
    found, _ = lettering(samples, "heatmap")
    names = along(found, data.axis.labels)
    assert len(list(groupby(name.split()[0] for name in names))) == 2
    boxes = dict(found)
    for name, values in zip(data.names, data.series.block[:, :, 0], strict=True):
        level = boxes[name].center().y()
        cells = [each for each in found if abs(each[1].center().y() - level) < 1]
        wanted = [f"{values[data.axis.labels.index(column)]:z.2f}".replace("-", "−") for column in names]
        assert along(cells, wanted) == wanted
    assert any("columns: Euclidean, Ward" in text for text, _ in found)
    assert along(lettering(samples, "heatmap", hide="columns")[0], names) == data.axis.labels


def test_times_keep_their_order(few):
    assert texts(few, "heatmap") == texts(few, "heatmap", hide="columns")


def test_a_small_matrix_has_its_distances_in_the_cells(samples):
    assert f"{samples.analysis.distances.max():.1f}" in texts(samples, "matrix")


def test_a_calendar_has_only_the_months_with_data(days):
    found = texts(days, "calendar")
    assert {"January 2024", "April"} <= found
    assert "May" not in found


def test_facing_trees_are_titled_by_what_differs(few):
    pinned = explorer.cluster(few.analysis.data, linkage="single").cut(k=2)
    assert {"Pinned: Single, 2 clusters", "Height"} <= texts(few.with_extras(pinned=pinned), "comparison")


def test_returns_are_shown_as_growth_unless_a_stage_is_chosen():
    prices = np.exp(np.random.default_rng(0).normal(0, 0.02, (8, 60)).cumsum(axis=1))
    cut = explorer.cluster(prices, "pearson", normalize="returns").cut(k=2)
    assert {"Index (start = 100)", "100"} <= texts(cut, "typical")
    assert "Log return" in texts(cut.with_extras(view=SavedView(Display(stage="compared"))), "typical")


def test_axis_titles_follow_the_stage_and_the_unit_unless_given(days):
    as_read = days.with_extras(view=SavedView(Display(stage="read")))
    assert "Value (MW)" in texts(as_read, "cards", unit="MW")
    assert "z-score" in texts(days, "cards", unit="MW")
    found = texts(days, "typical", x_title="Hour", y_title="Shape")
    assert {"Hour", "Shape"} <= found
    assert not {"Time of day", "z-score"} & found


@pytest.mark.parametrize(
    "kind", ["overview", "heatmap", "dendrogram", "tall", "cards", "typical", "matrix", "map"]
)
def test_each_part_and_palette_changes_the_figure(few, samples, kind):
    cut = (
        samples.with_extras(view=SavedView(Display(strips=("half",))))
        if "numbers" in FIGURES[kind].parts
        else few
    )

    def drawn(**settings):
        return picture(*figures.of_cut(with_figure(cut, dpi=60, **settings), kind, Progress()))

    for part in ("caption", *FIGURES[kind].parts):
        assert drawn(hide=part) != drawn(), part
    assert [drawn(palette=palette) == drawn() for palette in PALETTES] == [True, False, False]


def test_each_format_has_the_size_asked_for(few, tmp_path):
    cut = with_figure(few, width_mm=170, height_mm=120, font_size=8, dpi=254)
    for suffix in ("png", "svg", "pdf"):
        explorer.save(cut, tmp_path / f"a.{suffix}", "heatmap")
    png = QImage(str(tmp_path / "a.png"))
    assert (png.size().toTuple(), png.dotsPerMeterX()) == ((1700, 1200), 10_000)
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", (tmp_path / "a.pdf").read_bytes())
    assert [float(side) / 72 * 25.4 for side in box.groups()] == pytest.approx([170, 120], abs=0.2)
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert [float(svg.get(side).removesuffix("mm")) for side in ("width", "height")] == pytest.approx(
        [170, 120], abs=0.2
    )
    name = next(text for text in svg.findall(".//{*}text") if text.text == "<name 0>")
    assert name.get("font-family").endswith(", sans-serif")
    points_per_unit = 170 / 25.4 * 72 / float(svg.get("viewBox").split()[2])
    assert float(name.get("font-size")) * points_per_unit == pytest.approx(8, abs=0.01)
    save(few, tmp_path / "b.png", CONTENTS["dendrogram"], Progress(), (1234, 777))
    assert QImage(str(tmp_path / "b.png")).size().toTuple() == (1234, 777)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"width_mm": 20}, "too small for 7 pt"),
        ({"font_size": 0.01}, "too large for 0.01 pt"),
        ({"width_mm": 2000, "height_mm": 2000, "dpi": 2400}, "Save it as PDF or SVG"),
        ({"hide": "legend"}, f"Choose one of: {', '.join(PARTS)}"),
        ({"width": 80}, "width_mm"),
    ],
)
def test_settings_that_cannot_work_are_refused(few, tmp_path, settings, said):
    with pytest.raises(explorer.InputError, match=said):
        explorer.save(with_figure(few, **settings), tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_a_project_keeps_the_settings(few, tmp_path):
    cut = with_figure(few, preset="slide", title="Load", hide=["key", "cut"], notes="One\nTwo")
    explorer.save(cut, tmp_path / "a.dendro")
    assert explorer.open_project(tmp_path / "a.dendro").extras.view == cut.extras.view
    assert FigureSettings.stored({"dpi": "many", "later": 1, "unit": "MW"}) == FigureSettings(unit="MW")


@pytest.mark.parametrize("n", [5, 200])
def test_the_tall_figure_names_every_leaf_and_shows_the_cut(n):
    data = cylinder_bell_funnel(n, 24)
    found = texts(explorer.cluster(data).cut(k=3), "tall")
    assert {*data.names, "0", "bell"} <= found
    assert any(text.startswith("3 clusters · height") for text in found)


@pytest.mark.parametrize(
    "data",
    [
        as_dataset(np.array([[0.0], [1]])),
        as_dataset(np.ones((5, 4))),
        replace(as_dataset(np.array([[0.0, 1], [1, 1], [5, 4]])), kind="features"),
        as_dataset(np.array([1.0, 5, 4]), precomputed=True),
        as_dataset([np.random.default_rng(length).random((length, 2)) for length in (900, 5, 700, 30)]),
    ],
    ids=["two points", "all equal", "plane", "matrix", "ragged channels"],
)
def test_odd_data_gives_each_figure_or_its_refusal(data, tmp_path):
    analysis = explorer.cluster(data)
    for cut in (analysis.cut(k=1), analysis.cut(k=2), analysis.cut(k=2, min_size=9)):
        for kind in FIGURES.values():
            if refusal := kind.refusal(cut):
                with pytest.raises(explorer.InputError, match=refusal):
                    figures.of_cut(cut, kind.key, Progress())
            else:
                assert texts(cut, kind.key)
        for name in ("a.html", "a.xlsx"):
            explorer.save(cut, tmp_path / name)


def test_no_text_of_an_svg_lies_outside_its_clip(days, tmp_path):
    """Qt's own renderer ignores clips, so that rendering the file back would not show this."""
    explorer.save(days, tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    groups = [group for group in root.findall(".//{*}g") if group.get("clip-path")]
    assert groups
    assert not [text.text for group in groups for text in group.findall(".//{*}text") if text.text]
