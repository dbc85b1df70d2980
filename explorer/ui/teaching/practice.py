"""Build the tree yourself: the student picks each merge, and fills in the new distances."""

import random
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QSpinBox

from explorer import export
from explorer.drawing.growing_tree import GrowingTree
from explorer.engine.core.errors import InputError
from explorer.engine.core.text import counted
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.teaching.generators import SEED
from explorer.engine.teaching.playing import Scene
from explorer.engine.teaching.practice import RULES, SIZES, Exercise, deal
from explorer.engine.teaching.questions import Mark
from explorer.ui.dialogs.prompts import ask_target
from explorer.ui.shell import Shell
from explorer.ui.teaching.distance_table import DistanceTable
from explorer.ui.teaching.question_box import Reply, paragraph
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import Picker, button, column, having, label, row

FRESH_SETS = 9999
"""A new set has a number up to this, which is easy to call out to a class."""


class Practice(QDialog):
    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        having(self, windowTitle="Build the tree yourself", objectName="practice")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.closed.connect(self.close)
        self._window = window
        self._queue = window.document.jobs.queue()
        self.finished.connect(self._queue.cancel)
        self.exercise: Exercise | None = None
        self.linkage = Picker(self._deal, "Linkage", {key: LINKAGES[key].label for key in RULES})
        self.items = having(QSpinBox(), accessibleName="Items", minimum=SIZES[0], maximum=SIZES[-1])
        self.seed = having(QSpinBox(), accessibleName="Set", maximum=int(SEED.high), keyboardTracking=False)
        self.new_set = button("New set", self._draw_seed, "Deal other items.")
        self.save = button("Save as a worksheet…", self._ask_target, "This set on paper, with its answers.")
        self.prompt = paragraph("heading")
        self.rule = paragraph()
        self.reply = Reply()
        self.table = DistanceTable("Distances")
        self.earlier = DistanceTable("Distances before the merge")
        self._titles = label("Before the merge", "muted"), label("After the merge", "muted")
        self.tree = Canvas(window.document, "The tree so far")
        self._lay_out()
        self.table.picked.connect(self._pick)
        self.table.typed.connect(
            self._fill, Qt.ConnectionType.QueuedConnection
        )  # After the editor has closed.
        self.items.valueChanged.connect(self._deal)
        self.seed.valueChanged.connect(self._deal)
        self._draw_seed()

    def _lay_out(self) -> None:
        dials = [label("Linkage"), self.linkage, label("Items"), self.items, label("Set"), self.seed]
        before, after = self._titles
        tables = column(before, self.earlier, after, self.table, self.reply, None)
        middle = row(tables, self.tree, spacing=10)
        middle.setStretch(0, 3)
        middle.setStretch(1, 2)
        top = row(*dials, self.new_set, None, self.save)
        whole = column(top, self.rule, self.prompt, middle, margins=(12,) * 4)
        whole.setStretchFactor(middle, 1)
        self.setLayout(whole)
        self.resize(min(920, self._window.width() - 40), min(700, self._window.height() - 40))

    def _draw_seed(self) -> None:
        self.seed.setValue(
            random.choice([seed for seed in range(1, FRESH_SETS + 1) if seed != self.seed.value()])
        )

    def _deal(self, *_: object) -> None:
        self._queue.run(
            partial(deal, self.linkage.currentData(), self.items.value(), self.seed.value()), self._begin
        )

    def _begin(self, merges: list[Scene]) -> None:
        self.exercise = Exercise(merges)
        self.rule.setText(RULES[merges[0].cut.analysis.spec.linkage])
        self.reply.say("")
        self._display(self.exercise)

    def _pick(self, first: int, second: int) -> None:
        exercise = self.exercise
        if exercise and not exercise.blanks and not exercise.finished:
            self._take(exercise, exercise.pick(first, second))

    def _fill(self, first: int, second: int, text: str) -> None:
        exercise = self.exercise
        if exercise and text and (other := exercise.blank_at(first, second)) is not None:
            try:
                self._take(exercise, exercise.fill(other, text))
            except InputError as error:
                self.reply.say(str(error), wrong=True)
                self._display(exercise)

    def _take(self, exercise: Exercise, mark: Mark) -> None:
        self.reply.judge(mark.reason, mark.right)
        self._display(exercise)

    def _display(self, exercise: Exercise) -> None:
        scene = exercise.scene
        analysis = scene.cut.analysis
        tint = QColor(self._window.document.state.theme.tint)
        self.tree.display(GrowingTree(analysis, analysis.tree.n - exercise.made, hinting=False))
        for part in (self.earlier, *self._titles):
            part.setVisible(bool(exercise.blanks))
        self.table.display(exercise.table)
        if exercise.finished:
            mistakes = counted(exercise.mistakes, "mistake") if exercise.mistakes else "no mistakes"
            self.prompt.setText(f"The tree is complete, with {mistakes}.")
        elif exercise.blanks:
            assert scene.step.before is not None
            self.prompt.setText("Type the new cluster's distances, each followed by Enter.")
            self.earlier.display(scene.step.before)
            self.earlier.tint(scene.marked[0], tint)
            self.table.tint(scene.new_rows, tint)
            self.table.ask([(scene.new_rows[0], other) for other in sorted(exercise.blanks)])
        else:
            self.prompt.setText("Which two clusters join next? Click their distance.")

    def _ask_target(self) -> None:
        suggested = Path(self._window.preferences.folder) / f"Worksheet {self.seed.value()}.pdf"
        ask_target(self, "Save the worksheet", suggested, (".pdf",), self._write)

    def _write(self, path: Path) -> None:
        if self.exercise:
            write = partial(export.save, self.exercise.merges[-1].cut, path, export.CONTENTS["worksheet"])
            self._window.document.transfers.write(write, lambda _: self.reply.say(f"Saved {path}"))
