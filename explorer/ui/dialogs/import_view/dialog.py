"""The dialog: the cells, the options, a plot of the result, and any question about the file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFrame, QLineEdit, QWidget

from explorer.drawing.base import Drawing, Hint
from explorer.drawing.curves import CurvesDrawing
from explorer.drawing.painter import Painter
from explorer.drawing.theme import Theme
from explorer.engine.core.errors import AmbiguousError
from explorer.engine.core.params import Choice
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.insight.wording import by_label
from explorer.engine.readers import OPTIONS, Preview, Source, describe, preview
from explorer.engine.summaries.preview import as_read, spread_through
from explorer.ui.dialogs.import_view.cells import CellTable
from explorer.ui.dialogs.import_view.form import OptionForm
from explorer.ui.jobs import Jobs
from explorer.ui.styling import apply_theme
from explorer.ui.widgets.controls import Item, ShortLabel, button, column, empty, having, label, restyle, row

_EXPLAINED = ("files", "layout", "name_columns", "value_columns")
_MOST_MEASURES = 7


@dataclass(frozen=True)
class Shown:
    seen: Preview
    """Without its data, which may be large."""
    sentence: str
    drawing: Drawing


class ImportDialog(QDialog):
    """Once accepted, `options` holds the reading options that the user has chosen."""

    def __init__(
        self,
        source: Source,
        options: Mapping[str, Any],
        jobs: Jobs,
        theme: Theme,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.options = dict(options)
        self._source = source
        self._queue = jobs.queue()
        self._seen = Preview(given=self.options)
        self.setWindowTitle("How the data is read")
        self._name = having(ShortLabel("muted", fill=True), objectName="name")
        self._sentence = having(label("Reading…", "heading", wrap=True), objectName="sentence")
        self._message = having(label(wrap=True), objectName="message")
        self._answers = row()
        self._banner = _framed(self._message, self._answers, margin=10)
        self._banner.hide()
        self._why = having(label(role="muted", wrap=True), objectName="why")
        self._measures = row()
        self._cells = CellTable(theme)
        self._form = OptionForm(self._set, theme)
        self._plot = Plot(theme)
        self._cells.changed.connect(self._read)
        self._form.display(self._seen)
        self._hint = label("Click above a column, or on a row's number, to change its role.", "muted")
        self._reset = button("Undo my changes", partial(self._read, {}), "Go back to the guesses.")
        self._open = having(button("Open", self.accept), default=True, objectName="open", minimumWidth=90)
        cells = _framed(self._cells)
        plot = _framed(self._plot)
        lower = row(column(self._form, None), plot, spacing=16)
        lower.setStretchFactor(plot, 1)
        whole = column(
            column(row(self._name), self._sentence, self._why, spacing=2),
            self._measures,
            self._banner,
            cells,
            lower,
            row(self._hint, None, self._reset, button("Cancel", self.reject), self._open, spacing=8),
            margins=(16, 14, 16, 14),
            spacing=10,
        )
        whole.setStretchFactor(cells, 1)
        self.setLayout(whole)
        apply_theme(theme, self)
        room = self.screen().availableGeometry()
        self.resize(min(round(1180 * theme.scale), room.width() - 40), min(760, room.height() - 90))
        self.finished.connect(self._queue.cancel)
        self._read(self.options)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field applies the field, and leaves the dialog open to show what that did."""
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (entered and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _set(self, key: str, value: str | None) -> None:
        self._read(replace(self._seen, given=self.options).with_option(key, value))

    def _read(self, options: dict[str, Any]) -> None:
        self.options = options
        self._reset.setEnabled(bool(options))
        self._queue.stream(partial(_looks, self._source, options), self._show)

    def _show(self, shown: Shown) -> None:
        seen = self._seen = shown.seen
        more = f", one of {seen.file_count:,} files" if seen.file_count > 1 else ""
        self._name.say(seen.name + more)
        self._sentence.setText(shown.sentence)
        self._why.setText(_explained(seen))
        self._offer_measures(seen)
        self._cells.display(seen)
        self._form.display(seen)
        self._plot.display(shown.drawing)
        self._hint.setVisible(bool(seen.column_roles))
        self._open.setEnabled(seen.error is None)
        self._banner.setVisible(seen.error is not None)
        empty(self._answers)
        if isinstance(error := seen.error, AmbiguousError):
            self._message.setText(error.question)
            labels = next(
                each.options for each in OPTIONS if isinstance(each, Choice) and each.key == error.option
            )
            for choice in error.choices:
                self._answers.addWidget(button(labels[choice], partial(self._set, error.option, choice)))
        elif error is not None:
            self._message.setText(error.worded(by_label, placed=False))
        restyle(self._banner, role="notice" if isinstance(error, AmbiguousError) else "error")

    def _offer_measures(self, seen: Preview) -> None:
        empty(self._measures)
        if len(seen.measures) < 2:
            return
        self._measures.addWidget(label("Use only", "muted"))
        for at in seen.measures[:_MOST_MEASURES]:
            name = seen.references[at]
            choose = partial(self._read, seen.with_values([at]))
            self._measures.addWidget(button(name[:20], choose, f"Read only {name}."))
        self._measures.addStretch()


class Plot(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.drawing: Drawing = Hint()
        self.setMinimumSize(200, round(180 * theme.scale))

    def display(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as qt_painter:
            qt_painter.fillRect(self.rect(), QColor(self.theme.panel))
            self.drawing.paint(Painter(qt_painter, self.theme), QRectF(self.rect()).adjusted(4, 2, -4, -2))


def _explained(seen: Preview) -> str:
    """The reasons for the layout and the columns. Each other guess gives its own when it is pointed at."""
    labels = {option.key: option.label for option in OPTIONS}
    keys = [key for key in _EXPLAINED if key in seen.reasons]
    return "  ·  ".join(f"{labels[key]}: {seen.reasons[key]}" for key in keys)


def _framed(*items: Item, margin: int = 0) -> QFrame:
    axes = having(QFrame(), role="panel")
    box = row(*items, margins=(margin, margin, margin, margin), spacing=12)
    box.setStretch(0, 1)
    axes.setLayout(box)
    return axes


def _looks(source: Source, options: Mapping[str, Any], progress: Progress) -> Iterator[Shown]:
    """The start of a large source at once, then all of it, since a fault may lie anywhere."""
    seen = preview(source, progress=progress, **options)
    yield _shown(seen)
    if not seen.whole:
        yield _shown(preview(source, progress=progress, whole=True, **options))


def _shown(seen: Preview) -> Shown:
    if seen.data is None:
        asked = isinstance(seen.error, AmbiguousError)
        sentence = "One thing needs your answer" if asked else "It cannot be read this way"
        return Shown(seen, sentence, Hint("The series will be drawn here."))
    sentence = describe(seen.data) if seen.whole else f"So far {describe(seen.data)}. Reading the rest…"
    return Shown(replace(seen, data=None), sentence, _drawing(seen.data))


def _drawing(data: Dataset) -> Drawing:
    """A few series from all over the data, each in its place on the axis."""
    if data.series is None:
        return Hint("A distance matrix has no series to draw.")
    rows = spread_through(np.arange(len(data)))
    curve_set = as_read(data, rows, channel=0)
    things = "rows" if data.kind == "features" else "series"
    title = f"{len(rows)} of the {things}" if len(rows) < len(data) else f"The {things}"
    channel = f", {data.channels[0]}" if len(data.channels) > 1 else ""
    names = "  ·  ".join(data.names[at] for at in rows)
    return CurvesDrawing(f"{title} as read{channel}", curve_set, range(len(rows)), names)
