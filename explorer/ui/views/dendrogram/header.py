"""The controls above the tree: the cut as numbers, other ways to cut, and what to show."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QSpinBox, QWidget, QWidgetAction

from explorer.drawing.dendrogram.tree import is_level, line_height
from explorer.engine.core.errors import InputError
from explorer.engine.model.criteria import (
    DYNAMIC,
    HEIGHT,
    MIN_SIZE,
    SUGGESTED,
    ByCount,
    ByHeight,
    ByRule,
    Dynamic,
)
from explorer.engine.validity import INDICES, RULES
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import (
    ShortLabel,
    add_action,
    having,
    holder,
    icon_button,
    label,
    menu_button,
    row,
)
from explorer.ui.widgets.editors import editor_for, show_value

DEPTHS = "Coarsest", "Coarse", "Medium", "Fine", "Finest"
SWITCHES = {
    "upright": "Root on top",
    "heat": "The series beside the leaves",
    "heat_map": "As a wide heat map",
}
ROOM_FOR_HEIGHT = 450
"""In a narrower header the height has no field; the handle still shows it."""
ROOM_FOR_SWITCHES = 540
"""They are in the Show menu too."""


class Header(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.count = having(
            QSpinBox(), minimum=1, keyboardTracking=False, objectName="clusters", accessibleName="Clusters"
        )
        self.count.setToolTip(tip("The number of clusters. The arrow keys change it too."))
        self.count.valueChanged.connect(self._counted)
        self.level = having(QLineEdit(), objectName="height", accessibleName="Height")
        self.level.setToolTip(tip("Merges up to this height are made."))
        self.level.editingFinished.connect(self._typed)
        self._caveat = ShortLabel("muted", fill=True)
        cut = menu_button(
            "Cut", self._fill_cut_menu, "Cut by a rule or branch by branch, or set outliers aside."
        )
        show = menu_button("Show", self._fill_show_menu, "Choose what is drawn beside and under the tree.")
        self._level_label = label("Height", "muted")
        self._switches = {
            "upright": icon_button("upright", "Root on top (T)", partial(document.toggle, "upright")),
            "heat_map": icon_button("heat", "Wide heat map (H)", partial(document.toggle, "heat_map")),
        }
        parts = (
            label("Clusters", "heading"),
            self.count,
            self._level_label,
            self.level,
            cut,
            self._caveat,
            show,
            *self._switches.values(),
        )
        self.tools = row(*parts, margins=(10, 6, 4, 2))
        self.setLayout(self.tools)

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = self.width() / self.document.state.theme.scale
        for part in (self._level_label, self.level):
            part.setVisible(width >= ROOM_FOR_HEIGHT)
        for switch in self._switches.values():
            switch.setVisible(width >= ROOM_FOR_SWITCHES)

    def display(self, state: State) -> None:
        self.setEnabled(state.visible is not None)
        for field in (self.count, self.level):
            field.setFixedWidth(round(66 * state.theme.scale))
        for key, switch in self._switches.items():
            switch.setChecked(getattr(state.display, key))
        if cut := state.visible:
            self._switches["heat_map"].setEnabled(
                state.display.heat and cut.analysis.prepared.scaled is not None
            )
            with QSignalBlocker(self.count):
                if self.count.maximum() != cut.analysis.tree.n:  # Setting it lays the whole window out again.
                    self.count.setMaximum(cut.analysis.tree.n)
                self.count.setValue(cut.branch_count)
            self.level.setText(f"{line_height(cut):.4g}" if is_level(cut) else "")
            aside = cut.sizes[0] - (len(cut.labels) - len(cut.analysis.prepared.rows))
            self._caveat.say((f"{aside:,} set aside. " if aside else "") + cut.caveat)

    def _counted(self, k: int) -> None:
        cut = self.document.state.visible
        if cut and abs(k - cut.k) == 1 and cut.criterion.min_size == 1:
            self.document.cutting.step(k - cut.k)
        else:
            self.document.cutting.cut_at(ByCount(k))

    def _typed(self) -> None:
        if self.level.isModified():
            try:
                self.document.cutting.cut_at(ByHeight(HEIGHT.parse(self.level.text())))
            except InputError as error:
                self.document.report(error)
                self.display(self.document.state)

    def _fill_cut_menu(self, menu: QMenu) -> None:
        document = self.document
        cut = self.document.state.cut
        assert cut is not None
        add_action(
            menu,
            "Recommended cut",
            partial(document.cutting.cut_at, SUGGESTED),
        )
        for rule in RULES.values():
            add_action(menu, rule.label, partial(document.cutting.cut_at, ByRule(rule.key)), rule.summary)
        menu.addSeparator()
        depths = menu.addMenu(DYNAMIC.label)
        for depth, name in enumerate(DEPTHS):
            chosen = isinstance(cut.criterion, Dynamic) and cut.criterion.depth == depth
            add_action(
                depths,
                name,
                partial(document.cutting.cut_at, Dynamic(depth)),
                DYNAMIC.summary,
                checked=chosen,
            )

        editor = editor_for(MIN_SIZE, document.cutting.set_aside)
        action = QWidgetAction(menu)
        show_value(editor, cut.criterion.min_size)
        action.setDefaultWidget(holder(row(label("Set aside clusters under"), editor, margins=(10, 4, 8, 4))))
        menu.addAction(action)

    def _fill_show_menu(self, menu: QMenu) -> None:
        state = self.document.state
        restyle = self.document.restyle
        assert state.analysis is not None
        for key, text in SWITCHES.items():
            toggle = partial(self.document.toggle, key)
            action = add_action(menu, text, toggle, checked=getattr(state.display, key))
            action.setEnabled(key == "upright" or state.analysis.prepared.scaled is not None)
        shown = state.display.strips_of(state.analysis.data)
        for heading in state.analysis.data.label_columns:
            on = heading in shown
            strips = tuple(each for each in shown if each != heading) if on else (*shown, heading)
            add_action(menu, f"Colour strip: {heading}", partial(restyle, strips=strips), checked=on)
        menu.addSeparator()
        curves = menu.addMenu("Index under the tree")
        for index in sorted(INDICES.values(), key=lambda index: index.label):
            add_action(
                curves,
                index.label,
                partial(restyle, curve=index.key),
                index.summary,
                checked=index.key == state.display.curve,
            )
