"""The four choices that decide the tree: scaling, metric, its parameters, and linkage."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from explorer.engine.core.registry import Method, Values
from explorer.engine.data.prepare.steps import SCALINGS
from explorer.engine.hierarchy import LEAF_ORDERS, LINKAGES
from explorer.engine.metrics import METRICS
from explorer.engine.model.spec import LINKAGE_PREFIX, MERGE_TIES, Settings, linkage_refusal, metric_refusal
from explorer.ui.dialogs.large_data import LargeDataDialog
from explorer.ui.document import Document
from explorer.ui.state import State, Work
from explorer.ui.widgets.controls import (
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
    watches = ("settings", "analysis", "theme")
    open_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.scalings = Picker(lambda key: document.configure(normalize=key), "Scaling")
        self.scalings.offer(SCALINGS.values())
        self.metrics = Picker(lambda key: document.configure(metric=key), "Metric")
        self.linkages = Picker(lambda key: document.configure(linkage=key), "Linkage")
        for picker, letters in ((self.metrics, 16), (self.linkages, 12)):
            picker.fix_width(letters)
        self._params = {"": row(), LINKAGE_PREFIX: row()}
        self.editors: dict[str, QWidget] = {}
        self._open = button("Open…", self.open_requested.emit, "Open other data or a project.")
        self._prepare = button(
            "Prepare…", lambda: document.update(tab="prepare"), "Time range, gaps, trends, smoothing."
        )
        self._more = menu_button("Tree", self._fill_menu, "Ties, leaf order and where to compute.")
        fields = [
            row(self._open, self._prepare),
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
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            first, second = self._rows
            wrapped = second.indexOf(self._linking) >= 0
            needed = first.minimumSize().width() + wrapped * (self._linking.minimumSizeHint().width() + 12)
            if needed > self.width() and not wrapped:
                second.insertWidget(0, self._linking)
            elif needed <= self.width() and wrapped:
                first.insertWidget(first.count() - 2, self._linking)
        return handled

    def draw(self, state: State) -> None:
        work, settings = state.work, state.settings
        for widget in (self._open, self._prepare, self._more):
            widget.setVisible(state.theme.scale == 1)
        if work is None or settings is None:
            return
        if self.is_new("choices", work.data, settings.preparation.channels, settings.metric.key):
            self._offer(work, settings)
        self.scalings.setEnabled(work.data.series is not None)
        self.scalings.choose(settings.preparation.normalize)
        self.metrics.choose(settings.metric.key)
        self.linkages.choose(settings.linkage.key)
        self._show_params("", settings.metric, settings.metric_values, state)
        self._show_params(LINKAGE_PREFIX, settings.linkage, settings.linkage_values, state)

    def _offer(self, work: Work, settings: Settings) -> None:
        refusals = {key: metric_refusal(metric, work.data, work.options) for key, metric in METRICS.items()}
        self.metrics.offer(METRICS.values(), refusals)
        refusals = {
            key: linkage_refusal(linkage, settings.metric, work.data) for key, linkage in LINKAGES.items()
        }
        labelled = (
            replace(each, label=replace(settings, linkage=each).linkage_label) for each in LINKAGES.values()
        )
        self.linkages.offer(labelled, refusals)

    def _show_params(self, prefix: str, method: Method, values: Values, state: State) -> None:
        if self.is_new(f"params {prefix}", method.params):
            self._make_editors(self._params[prefix], prefix, method)
        scaled = state.analysis.prepared.scaled if state.analysis else None
        for key, value in values.items():
            editor = self.editors[prefix + key]
            if isinstance(editor, WindowEditor) and state.work and state.work.data.series:
                current = scaled and state.analysis and state.analysis.data is state.work.data
                editor.length = (scaled.series if scaled and current else state.work.data.series).longest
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
        self.document.configure(**{key: value})

    def _fill_menu(self, menu: QMenu) -> None:
        settings = self.document.state.settings
        assert settings is not None
        hint = (
            MERGE_TIES.summary
            if settings.linkage.merges_ties
            else f"{settings.linkage.label} linkage has no such form."
        )
        toggle = partial(self._set, MERGE_TIES.key, not settings.merge_ties)
        add_action(menu, MERGE_TIES.label, toggle, hint, settings.merge_ties).setEnabled(
            settings.linkage.merges_ties
        )
        menu.addSeparator()
        for key, order in LEAF_ORDERS.items():
            add_action(
                menu,
                f"Leaf order: {order.label}",
                partial(self._set, "leaf_order", key),
                order.summary,
                key == settings.leaf_order,
            )
        menu.addSeparator()
        add_action(
            menu,
            "Large data…",
            lambda: LargeDataDialog(self, self.document).open(),
            "Cluster a sample, or compute on a Dask cluster.",
        )
