"""Choosing a figure and its size, with a preview."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from explorer.drawing import figures
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method
from explorer.engine.insight.wording import by_label
from explorer.engine.writers.content import Size
from explorer.engine.writers.figure_sizes import SHARPNESS, natural_size
from explorer.export import CONTENTS
from explorer.ui.document import Document
from explorer.ui.widgets.controls import Picker, button, column, having, label, row
from explorer.ui.widgets.view import View

PREVIEW = 760, 456


class FigureDialog(QDialog):
    save_requested = Signal(object)
    copy_requested = Signal(object)
    """Each sends a function from a suffix and a `Progress` to the figure's bytes."""

    def __init__(self, parent: QWidget, document: Document, tab: tuple[str, View] | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._cut = document.state.result()
        self._queue = document.jobs.queue()
        kinds: list[Method] = [
            Method(key=key, label=CONTENTS[key].label, summary=CONTENTS[key].summary) for key in figures.KINDS
        ]
        self._tab: tuple[figures.Captioned, Size] | None = None
        if tab and (drawing := tab[1].figure()):
            self._tab = (
                figures.Captioned.of(drawing, self._cut.analysis),
                (tab[1].width(), max(tab[1].height(), 340)),
            )
            kinds.append(Method(key="tab", label=f"The {tab[0]} tab", summary="As it is on screen."))
        self.kind = Picker(self._reset, "Figure")
        self.kind.offer(kinds)
        self.sides = [
            having(
                QSpinBox(),
                minimum=100,
                maximum=10**6,
                singleStep=100,
                keyboardTracking=False,
                accessibleName=name,
            )
            for name in ("Width", "Height")
        ]
        for side in self.sides:
            side.valueChanged.connect(self._preview)
        self.picture = label(wrap=True)
        self.picture.setFixedSize(*PREVIEW)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.save = button(
            "Save as PNG, SVG or PDF…", lambda: self._finish(self.save_requested.emit), role="primary"
        )
        self.copy = button(
            "Copy", lambda: self._finish(self.copy_requested.emit), "Put the picture on the clipboard."
        )
        choices = row(self.kind, None, self.sides[0], label("×"), self.sides[1], label("pixels", "muted"))
        self.setLayout(
            column(
                choices,
                self.picture,
                row(None, button("Cancel", self.reject), self.copy, self.save),
                margins=(14, 14, 14, 14),
                spacing=10,
            )
        )
        self.finished.connect(self._queue.cancel)
        self._reset("overview")

    def _natural(self, kind: str) -> Size:
        cut = self._cut
        return (
            self._tab[1]
            if self._tab and kind == "tab"
            else natural_size(kind, leaves=cut.analysis.tree.n, k=cut.k)
        )

    def _reset(self, kind: str) -> None:
        for side, length in zip(self.sides, self._natural(kind), strict=True):
            with QSignalBlocker(side):
                side.setValue(length * (1 if kind == "tall" else SHARPNESS))
        self.sides[1].setEnabled(kind != "tall")
        self._preview()

    def _drawer(self, size: Size) -> Callable[[str, Progress], bytes]:
        kind = self.kind.currentData()
        cut = self._cut
        tab = self._tab

        def draw(suffix: str, progress: Progress) -> bytes:
            if tab and kind == "tab":
                return figures.render(replace(tab[0], drawing=copy(tab[0].drawing)), tab[1], suffix, size)
            return figures.of_cut(cut, kind, suffix, size, progress)

        return draw

    def _preview(self) -> None:
        width, height = (side.value() for side in self.sides)
        tall = self.kind.currentData() == "tall"
        sharpness = self.devicePixelRatioF()
        shrink = sharpness * (PREVIEW[0] / width if tall else min(PREVIEW[0] / width, PREVIEW[1] / height))
        draw = self._drawer((round(width * shrink), round(height * shrink)))

        def show(image: QImage) -> None:
            image = image.copy(0, 0, image.width(), min(image.height(), round(PREVIEW[1] * sharpness)))
            image.setDevicePixelRatio(sharpness)
            self.picture.setPixmap(QPixmap.fromImage(image))

        self.picture.setText("Drawing…")
        self._queue.run(
            lambda progress: QImage.fromData(draw(".png", progress)),
            show,
            lambda error: self.picture.setText(error.worded(by_label)),
        )

    def _finish(self, send: Callable[[object], None]) -> None:
        send(self._drawer((self.sides[0].value(), self.sides[1].value())))
        self.accept()
