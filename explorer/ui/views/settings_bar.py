"""The four choices that decide the tree: scaling, metric, its parameters, and linkage."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from explorer.engine.core.params import Values
from explorer.engine.core.registry import Method
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare import SCALINGS
from explorer.engine.hierarchy import LEAF_ORDERS, LINKAGES
from explorer.engine.metrics import METRICS
from explorer.engine.model.keywords import LINKAGE_PREFIX, MERGE_TIES, NEIGHBOURS
from explorer.engine.model.spec import Spec, linkage_refusal, metric_refusal
from explorer.ui.dialogs.large_data import LargeDataDialog
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.controls import (
    Item,
    Picker,
    add_action,
    button,
    column,
    empty,
    holder,
    label,
    menu_button,
    row,
)
from explorer.ui.widgets.editors import WindowEditor, editor_for, show_value
from explorer.ui.widgets.view import View


class SettingsBar(View):
    watches = ("spec", "analysis", "theme")
    open_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.scalings = Picker(lambda key: document.clustering.configure(normalize=key), "Scaling")
        self.scalings.offer(SCALINGS.values())
        self.metrics = Picker(lambda key: document.clustering.configure(metric=key), "Metric")
        self.linkages = Picker(lambda key: document.clustering.configure(linkage=key), "Linkage")
        for picker, letters in ((self.metrics, 16), (self.linkages, 12)):
            picker.fix_width(letters)
        self._params = {"": row(), LINKAGE_PREFIX: row()}
        self.editors: dict[str, QWidget] = {}
        self._open = button("Open…", self.open_requested.emit, "Open other data or a project.")
        self._more = menu_button(
            "Tree", self._fill_menu, "Neighbours, ties, leaf order and where to compute."
        )
        fields: list[Item] = [
            self._open,
            row(label("Scaling", "muted"), self.scalings),
            row(label("Metric", "muted"), self.metrics),
            self._params[""],
        ]
        self._linking = holder(row(label("Linkage", "muted"), self.linkages, self._params[LINKAGE_PREFIX]))
        self._rows = row(*fields, self._linking, None, self._more, spacing=12), row(None)
        self.setLayout(column(*self._rows, spacing=4))
        self.setMinimumWidth(600)

    def event(self, event: QEvent) -> bool:
        """The linkage goes on a second line where one is too short, as on a projector."""
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            first, second = self._rows
            wrapped = second.indexOf(self._linking) >= 0
            needed = first.minimumSize().width() + wrapped * (self._linking.minimumSizeHint().width() + 12)
            if needed > self.width() and not wrapped:
                second.insertWidget(0, self._linking)
            elif needed <= self.width() and wrapped:
                first.insertWidget(first.count() - 2, self._linking)
        return handled

    def draw(self, state: State) -> None:
        data = state.data
        spec = state.spec
        for widget in (self._open, self._more):
            widget.setVisible(state.theme.scale == 1)
        if data is None or spec is None:
            return
        if self.is_new("choices", data, spec.metric, spec.neighbours):
            self._offer(data, spec)
        self.scalings.setEnabled(data.series is not None)
        self.scalings.choose(spec.scaling)
        self.metrics.choose(spec.metric)
        self.linkages.choose(spec.linkage)
        self._show_params("", METRICS[spec.metric], spec.metric_values, state)
        self._show_params(LINKAGE_PREFIX, LINKAGES[spec.linkage], spec.linkage_values, state)

    def _offer(self, data: Dataset, spec: Spec) -> None:
        refusals = {key: metric_refusal(metric, data) for key, metric in METRICS.items()}
        named = (spec.measure if key == spec.metric else metric for key, metric in METRICS.items())
        self.metrics.offer(named, refusals)
        refusals = {key: linkage_refusal(linkage, spec.measure) for key, linkage in LINKAGES.items()}
        labelled = (
            replace(each, label=replace(spec, linkage=each.key).linkage_label) for each in LINKAGES.values()
        )
        self.linkages.offer(labelled, refusals)

    def _show_params(self, prefix: str, method: Method, values: Values, state: State) -> None:
        if self.is_new(f"params {prefix}", method.params):
            self._make_editors(self._params[prefix], prefix, method)
        scaled = state.analysis.prepared.scaled if state.analysis else None
        for key, value in values.items():
            editor = self.editors[prefix + key]
            if isinstance(editor, WindowEditor) and state.data and state.data.series:
                current = scaled and state.analysis and state.analysis.data is state.data
                editor.length = (scaled.series if scaled and current else state.data.series).longest
                editor.other_unit.setVisible(state.theme.scale == 1)
            show_value(editor, value)

    def _make_editors(self, layout: QBoxLayout, prefix: str, method: Method) -> None:
        empty(layout)
        for param in method.params:
            key = prefix + param.key
            self.editors[key] = editor = editor_for(param, partial(self._set, key))
            if isinstance(editor, WindowEditor):
                editor.grabbed.connect(lambda: self.document.history.begin_gesture())
                editor.released.connect(lambda: self.document.history.end_gesture())
            layout.addWidget(label(param.label, "muted"))
            layout.addWidget(editor)

    def _set(self, key: str, value: object) -> None:
        self.document.clustering.configure(**{key: value})

    def _fill_menu(self, menu: QMenu) -> None:
        spec = self.document.state.spec
        assert spec is not None
        own_graph = bool(METRICS[spec.metric].plain)
        toggle = partial(self._set, NEIGHBOURS.key, not spec.neighbours)
        action = add_action(menu, NEIGHBOURS.label, toggle, NEIGHBOURS.summary, spec.neighbours or own_graph)
        action.setEnabled(not own_graph)
        hint = (
            MERGE_TIES.summary
            if LINKAGES[spec.linkage].merges_ties
            else f"{LINKAGES[spec.linkage].label} linkage has no such form."
        )
        toggle = partial(self._set, MERGE_TIES.key, not spec.merge_ties)
        add_action(menu, MERGE_TIES.label, toggle, hint, spec.merge_ties).setEnabled(
            LINKAGES[spec.linkage].merges_ties
        )
        menu.addSeparator()
        for key, order in LEAF_ORDERS.items():
            add_action(
                menu,
                f"Leaf order: {order.label}",
                partial(self._set, "leaf_order", key),
                order.summary,
                key == spec.leaf_order,
            )
        menu.addSeparator()
        add_action(
            menu,
            "Large data…",
            lambda: LargeDataDialog(self, self.document).open(),
            "Cluster a sample, or compute on a Dask cluster.",
        )
