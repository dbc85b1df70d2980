"""Choosing a figure and how it looks, with a preview that follows each change."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QGridLayout, QLineEdit, QSizePolicy, QWidget

from explorer.drawing import figures
from explorer.drawing.base import Drawing
from explorer.drawing.framing import without_hints
from explorer.drawing.kinds import FIGURES, FigureKind
from explorer.drawing.rendering import preview
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.insight.wording import by_label
from explorer.engine.model.figure import FIGURE_PARAMS, PARTS
from explorer.engine.writers.figure_sizes import Page
from explorer.ui.document import Document
from explorer.ui.pages import HOME, page_named
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import Picker, button, column, having, holder, label, row
from explorer.ui.widgets.editors import editor_for, show_value
from explorer.ui.widgets.view import View

Draw = Callable[[Progress], tuple[Drawing, Page]]
OPEN_VIEW = "view"
VIEW_SHAPE = 0.75
PLAYBACK_SHAPE = 0.55
FIGURE_OF_PAGE = {
    "outliers": "unusual",
    "verdict": "verdict",
    "choose_k": "evidence",
    "silhouettes": "silhouettes",
    "findings": "findings",
    "map": "map",
    "matrix": "matrix",
    "compare": "comparison",
}
"""These pages have a figure with axis titles and a key, which stands for what is on screen."""
SET_BY_PRESET = "width_mm", "height_mm", "font_size"


class FigureDialog(QDialog):
    save_requested = Signal(object)
    copy_requested = Signal(object)
    """Each sends a `Draw`."""

    def __init__(self, parent: QWidget, document: Document, page: tuple[str, View] | None) -> None:
        """`page` is the one that is open, with its title."""
        super().__init__(parent)
        self.setWindowTitle("Export a figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document = document
        self._queue = document.jobs.queue()
        cut = document.state.result()
        tab = page_named(cut.extras.view.tab)
        own = FIGURE_OF_PAGE.get(tab)
        self._view = without_hints(page[1].figure()) if page and not own else None
        self._in_effect: dict[str, float] = {}
        self._kinds = dict(FIGURES)
        if page and self._view:
            self._kinds[OPEN_VIEW] = FigureKind(
                key=OPEN_VIEW,
                label=f"The open view: {page[0]}",
                summary="As it is on screen.",
                parts=("key", "names", "grid"),
            )
        self.kind = Picker(lambda _: self._refresh(), "Figure")
        self.kind.fix_width(22)
        self.kind.offer(self._kinds.values(), {key: kind.refusal(cut) for key, kind in self._kinds.items()})
        self._shape = PLAYBACK_SHAPE if document.state.playback else VIEW_SHAPE
        if own and not FIGURES[own].refusal(cut):
            self.kind.choose(own)
        elif self._view and (tab != HOME or document.state.playback):
            self.kind.choose(OPEN_VIEW)
        self.editors = {key: self._editor(key) for key in FIGURE_PARAMS if key not in ("hide", "notes")}
        self.parts = {
            key: having(QCheckBox(part.label), toolTip=tip(part.summary)) for key, part in PARTS.items()
        }
        self.picture = having(
            label(wrap=True), alignment=Qt.AlignmentFlag.AlignCenter, accessibleName="Preview"
        )
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.measures = label(role="muted")
        self.save = button(
            "Save as PNG, SVG or PDF…", lambda: self._finish(self.save_requested.emit), role="primary"
        )
        self.copy = button(
            "Copy", lambda: self._finish(self.copy_requested.emit), "Put the picture on the clipboard."
        )
        body = row(self._form(), self.picture, spacing=14)
        body.setStretch(1, 1)
        buttons = row(self.measures, None, button("Close", self.reject), self.copy, self.save)
        self.setLayout(column(body, buttons, margins=(14, 14, 14, 14), spacing=10))
        self.resize(parent.size() * 0.88)
        self.finished.connect(self._queue.cancel)
        self._refresh()

    def _editor(self, key: str) -> QWidget:
        editor = editor_for(FIGURE_PARAMS[key], partial(self._set, key))
        if isinstance(editor, QLineEdit):
            editor.textEdited.connect(partial(self._set, key))
        return editor

    def _form(self) -> QWidget:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Figure", self.kind)
        for key, editor in self.editors.items():
            form.addRow(FIGURE_PARAMS[key].label, editor)
        grid = QGridLayout()
        for index, box in enumerate(self.parts.values()):
            grid.addWidget(box, *divmod(index, 2))
            box.clicked.connect(self._parts_changed)
        form.addRow(FIGURE_PARAMS["hide"].label, grid)
        return holder(form)

    def _parts_changed(self) -> None:
        self._set("hide", [key for key, box in self.parts.items() if not box.isChecked()])

    def _set(self, key: str, value: Any) -> None:
        settings = self._document.state.display.figure
        if key in self._in_effect and not getattr(settings, key) and 0 < value < 1:
            value += round(self._in_effect[key])  # A step up from "auto" starts from what that came to.
        changes = dict.fromkeys(SET_BY_PRESET if key == "preset" else (), 0) | {key: value}
        if (revised := settings.revised(changes)) != settings:
            self._document.restyle(figure=revised)
            self._refresh()

    def _refresh(self) -> None:
        settings = self._document.state.display.figure
        for key, editor in self.editors.items():
            if not (isinstance(editor, QLineEdit) and editor.isModified()):
                show_value(editor, getattr(settings, key))
        for key, box in self.parts.items():
            box.setChecked(settings.shows(key))
            box.setEnabled(key in ("caption", *self._kinds[self.kind.currentData()].parts))
        draw = self._drawer()
        room = self.picture.size() * self.devicePixelRatioF()

        def work(progress: Progress) -> tuple[QImage, Page]:
            drawing, page = draw(progress)
            return preview(drawing, page, room), page

        self._queue.run(work, self._show, self._refuse, finish_running=True)

    def _drawer(self) -> Draw:
        cut = self._document.state.result()
        view = self._view
        shape = self._shape
        if view and self.kind.currentData() == OPEN_VIEW:
            return lambda _: figures.of_view(cut, copy(view), shape)
        return partial(figures.of_cut, cut, self.kind.currentData())

    def _show(self, found: tuple[QImage, Page]) -> None:
        image, page = found
        self._in_effect = dict(zip(SET_BY_PRESET, (*page.millimetres, page.font_size), strict=True))
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(QPixmap.fromImage(image))
        self.measures.setText(
            "{:.0f} × {:.0f} mm · {:,} × {:,} pixels as PNG".format(*page.millimetres, *page.pixels)
        )

    def _refuse(self, error: InputError) -> None:
        self.picture.setText(error.worded(by_label))
        self.measures.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _finish(self, send: Callable[[object], None]) -> None:
        send(self._drawer())
        self.accept()
