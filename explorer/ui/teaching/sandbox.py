"""The sandbox's panel: a generator and its sliders."""

from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QSlider

from explorer.engine.core.params import Keywords, Number
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.criteria import SUGGESTED, ByCount
from explorer.engine.teaching.generators import GENERATORS, SEED, Generator
from explorer.ui.document import Document
from explorer.ui.state import Revision
from explorer.ui.teaching.board import redraw_data
from explorer.ui.teaching.side_panel import SidePanel
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import Picker, button, column, empty, having, holder, label, row

NOTCHES = 100
"""To the unit, on the slider of a parameter that is not whole."""


class Sandbox(SidePanel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._generator: Generator | None = None
        self._values: dict[str, Any] = {}
        self._origins = WeakKeyDictionary[Dataset, tuple[Generator, Keywords]]()
        """So that the sliders follow undo."""
        self.picker = Picker(self._choose, "Generator")
        self.picker.offer(GENERATORS.values())
        self.sliders: dict[str, QSlider] = {}
        self._readings: dict[str, QLabel] = {}
        self._summary, self._dials = label(role="muted", wrap=True), self.turning(column(spacing=12))
        self.shuffle = button("Draw again", self._shuffle, "Other random data of the same kind.")
        self._note = label("The sliders make the data afresh. Undo brings back what you drew.", "muted", True)
        self._top = row(label("Sandbox", "subtitle"), None, self.close_button)
        self._choice = holder(self.turning(column(self.picker, self._summary, self.shuffle, spacing=8)))
        self._whole = column(
            self._top, self._choice, self._dials, None, self._note, margins=(12, 8, 10, 8), spacing=12
        )
        self.setLayout(self._whole)
        document.changed.connect(self._follow)

    def start(self, key: str) -> None:
        self._document.clustering.open(Revision(self._made(GENERATORS[key], {})))
        self._document.update(tab="")

    def lie(self, flat: bool) -> None:
        super().lie(flat)
        (self._top if flat else self._whole).insertWidget(1, self._choice)
        self._whole.setSpacing(4 if flat else 12)
        for words in (self._summary, self._note):
            words.setVisible(not flat)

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
            self._document.clustering.revise(Revision(data))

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
