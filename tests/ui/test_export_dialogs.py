import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from explorer.drawing.framing import without_hints
from explorer.drawing.heat_table import HeatTable
from explorer.engine.data.samples import shifted_peaks
from explorer.engine.model.figure import FigureSettings
from explorer.ui.dialogs.figure import FigureDialog
from explorer.ui.dialogs.report import ReportDialog

PEAKS = shifted_peaks(12, 30)


def shown(hands, kind):
    return next(each for each in hands.window.findChildren(kind) if each.isVisible())


def asked(hands, command, kind):
    hands.choose(hands.window.commands.menus["File"], command)
    hands.settle()
    return shown(hands, kind)


def name_the_file(hands, path):
    dialog = shown(hands, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    hands.settle()


@pytest.fixture
def dialog(hands):
    hands.open(PEAKS, k=3)
    hands.tab("alignment")
    return asked(hands, "Export a figure", FigureDialog)


def test_the_preview_follows_each_control_and_the_document_keeps_them(hands, dialog, qtbot):
    changes = (
        lambda: hands.pick(dialog.kind, "heatmap"),
        lambda: hands.pick(dialog.editors["preset"], "slide"),
        lambda: hands.pick(dialog.editors["palette"], "grey"),
        lambda: qtbot.keyClicks(dialog.editors["title"], "Two words"),
        dialog.parts["key"].click,
    )
    for change in changes:
        before = dialog.picture.pixmap().toImage()
        change()
        hands.settle()
        assert dialog.picture.pixmap().toImage() != before
    assert dialog.measures.text().startswith("254 × 143 mm")
    assert hands.state.display.figure == FigureSettings(
        preset="slide", palette="grey", title="Two words", hide=("key",)
    )


def test_a_size_that_cannot_work_is_explained_and_a_preset_mends_it(hands, dialog):
    hands.pick(dialog.kind, "overview")
    hands.type(dialog.editors["width_mm"], "10")
    assert "too small" in dialog.picture.text()
    hands.pick(dialog.editors["preset"], "column")
    assert dialog.measures.text().startswith("85 ×")
    dialog.editors["font_size"].stepUp()
    assert hands.state.display.figure.font_size == 6.5


def test_the_open_view_is_saved_and_copied(hands, dialog, tmp_path):
    hands.pick(dialog.kind, "view")
    hands.type(dialog.editors["width_mm"], "127")
    hands.click(dialog.save)
    name_the_file(hands, tmp_path / "a.svg")
    assert "LB_Keogh" in (tmp_path / "a.svg").read_text("utf-8")
    hands.click(asked(hands, "Export a figure", FigureDialog).copy)
    assert QApplication.clipboard().image().width() == 1500


def test_the_dialog_opens_on_the_figure_of_the_open_page(hands):
    hands.open(PEAKS, k=3)
    for page, kind in (("cards", "overview"), ("choose_k", "evidence"), ("prepare", "view")):
        hands.tab(page)
        dialog = asked(hands, "Export a figure", FigureDialog)
        assert dialog.kind.currentData() == kind
        dialog.reject()


def test_the_cards_on_screen_are_saved_with_axis_titles(hands, tmp_path):
    hands.open(PEAKS, k=3)
    dialog = asked(hands, "Export a figure", FigureDialog)
    hands.pick(dialog.kind, "view")
    hands.click(dialog.save)
    name_the_file(hands, tmp_path / "a.svg")
    assert ">Time step<" in (tmp_path / "a.svg").read_text("utf-8")


def test_a_view_is_exported_without_its_hints(hands):
    hands.open(PEAKS, k=3)
    ((table, share),) = without_hints(hands.tab("agreement").figure()).parts
    assert isinstance(table, HeatTable)
    assert share.getRect() == pytest.approx((0, 0, 1, 1))
    hands.tab("compare")
    assert asked(hands, "Export a figure", FigureDialog).kind.findData("view") == -1


def test_the_report_has_the_title_and_notes_that_were_typed(hands, tmp_path):
    hands.open(PEAKS, k=3)
    dialog = asked(hands, "Export a report", ReportDialog)
    dialog.title.setText("Peaks")
    dialog.notes.setPlainText("Early or late")
    hands.click(dialog.save)
    name_the_file(hands, tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<h1>Peaks</h1>" in page
    assert "<p>Early or late</p>" in page


def test_the_members_table_is_a_figure_that_counts_what_it_leaves_out(hands, tmp_path):
    hands.open(shifted_peaks(90), k=3)
    hands.tab("members")
    dialog = asked(hands, "Export a figure", FigureDialog)
    hands.click(dialog.save)
    name_the_file(hands, tmp_path / "a.svg")
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert "Silhouette" in svg
    assert "of 90 rows" in svg
