"""The sandbox's panel: a generator and its sliders."""

from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QSlider

from explorer.engine.core.params import Keywords, Number
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.criteria import SUGGESTED, ByCount
from explorer.engine.model.spec import Spec
from explorer.engine.model.view import Display, SavedView
from explorer.engine.teaching.generators import GENERATORS, LONG, SEED, Generator
from explorer.engine.teaching.plane import is_plane
from explorer.engine.teaching.setups import with_plain_metric
from explorer.ui.document import Document
from explorer.ui.state import Revision
from explorer.ui.teaching.side_panel import SidePanel
from explorer.ui.widgets.board import redraw_data
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import Picker, button, column, empty, having, holder, label, row

NOTCHES = 100
"""To the unit, on the slider of a parameter that is not whole."""


def _afresh(data: Dataset) -> Revision:
    return Revision(data, with_plain_metric(Spec(), data))


class Sandbox(SidePanel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._generator: Generator | None = None
        self._values: dict[str, Any] = {}
        self._origins = WeakKeyDictionary[Dataset, tuple[Generator, Keywords]]()
        """So that the sliders follow undo."""
        self.picker = Picker(self._choose, "Generator")
        self.picker.offer(each for each in GENERATORS.values() if each.family != LONG)
        self.picker.fix_width(12)
        self.sliders: dict[str, QSlider] = {}
        self._readings: dict[str, QLabel] = {}
        self._summary = label(role="muted", wrap=True)
        self._dials = column(spacing=12)
        self.shuffle = button("Draw again", self._shuffle, "Other random data of the same kind.")
        note = label("The sliders make the data afresh. Undo brings back what you drew.", "muted", True)
        body = column(self.picker, self._summary, self.shuffle, self._dials, None, note, spacing=10)
        self.arrange(row(label("Sandbox", "subtitle"), None), body)
        document.changed.connect(self._follow)

    def start(self, key: str) -> None:
        data = self._made(GENERATORS[key], {})
        tab = "plane" if is_plane(data) else "cards"
        self._document.clustering.open(_afresh(data), SavedView(Display(heat=not is_plane(data)), tab=tab))

    def _made(self, generator: Generator, values: Keywords) -> Dataset:
        data = generator.data(values)
        self._origins[data] = generator, values
        return data

    def _choose(self, key: str) -> None:
        revision = self._document.state.revision
        data = self._made(GENERATORS[key], {})
        if revision and self._generator and self._generator.family == GENERATORS[key].family:
            redraw_data(self._document, data, SUGGESTED)
        else:
            self._document.clustering.revise(_afresh(data))
            self._document.update(tab="plane" if is_plane(data) else "cards")

    def _set(self, key: str, value: float) -> None:
        assert self._generator is not None
        data = self._made(self._generator, {**self._values, key: value})
        redraw_data(self._document, data, ByCount(int(value)) if key == "groups" else None)

    def _shuffle(self) -> None:
        self._set(SEED.key, self._values.get(SEED.key, 0) + 1)

    def _follow(self) -> None:
        revision = self._document.state.revision
        if revision is None or revision.source not in self._origins:
            return
        generator, values = self._origins[revision.source]
        if generator is not self._generator:
            self._offer(generator)
        self._generator = generator
        self._values = dict(values)
        for param in generator.params:
            assert isinstance(param, Number)
            value = values.get(param.key, param.default)
            self._readings[param.key].setText(f"{value:g}" if param.whole else f"{value:.2f}")
            with QSignalBlocker(self.sliders[param.key]):
                self.sliders[param.key].setValue(round(value * (1 if param.whole else NOTCHES)))

    def _offer(self, generator: Generator) -> None:
        self.picker.choose(generator.key)
        self._summary.setText(generator.summary)
        self.shuffle.setEnabled(bool(generator.params))
        empty(self._dials)
        self.sliders = {}
        self._readings = {}
        for param in generator.params:
            assert isinstance(param, Number)
            self.sliders[param.key] = self._slider(param)
            self._readings[param.key] = label(role="muted")
            words = row(label(param.label), self._readings[param.key], None)
            self._dials.addWidget(holder(column(words, self.sliders[param.key], spacing=0)))

    def _slider(self, param: Number) -> QSlider:
        notches = 1 if param.whole else NOTCHES
        slider = having(
            QSlider(Qt.Orientation.Horizontal), accessibleName=param.label, toolTip=tip(param.summary)
        )
        slider.setRange(round(param.low * notches), round(param.high * notches))
        slider.setPageStep(max(notches // 10, 1))
        slider.valueChanged.connect(lambda notch: self._set(param.key, notch / notches))
        slider.sliderPressed.connect(lambda: self._document.history.begin_gesture())
        slider.sliderReleased.connect(lambda: self._document.history.end_gesture())
        return slider
