"""The two ways past one machine's limits: a sample, and a Dask cluster."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from explorer.engine.model.keywords import SAMPLE, SCHEDULER
from explorer.ui.document import Document
from explorer.ui.widgets.controls import button, column, label, row
from explorer.ui.widgets.editors import editor_for, show_value


class LargeDataDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Large data")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        changes: dict[str, Any] = {}
        layout = column(margins=(16, 14, 16, 14), spacing=4)
        self.editors = {}
        for param in (SAMPLE, SCHEDULER):
            self.editors[param.key] = editor = editor_for(param, partial(changes.__setitem__, param.key))
            show_value(editor, getattr(document.state.spec, param.key))
            layout.addLayout(
                column(label(param.label, "heading"), label(param.summary, "muted", wrap=True), editor)
            )
            layout.addSpacing(12)
        self.apply = button("Apply", self.accept, role="primary")
        self.apply.setDefault(True)
        self.apply.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # So that a click ends the editing of a field.
        layout.addLayout(row(None, button("Cancel", self.reject), self.apply))
        self.setLayout(layout)
        self.accepted.connect(lambda: document.clustering.configure(**changes) if changes else None)
