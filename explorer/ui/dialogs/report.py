"""The user's own title and notes for the report."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from explorer.engine.model.figure import FIGURE_PARAMS
from explorer.ui.document import Document
from explorer.ui.widgets.controls import button, column, having, row


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document = document
        settings = document.state.display.figure
        self.title = having(
            QLineEdit(settings.title), placeholderText=document.state.result().analysis.data.title
        )
        self.notes = having(
            QPlainTextEdit(settings.notes),
            placeholderText=FIGURE_PARAMS["notes"].summary,
            tabChangesFocus=True,
        )
        self.save = button("Save as HTML or PDF…", self.accept, role="primary")
        form = QFormLayout()
        form.addRow(FIGURE_PARAMS["title"].label, self.title)
        form.addRow(FIGURE_PARAMS["notes"].label, self.notes)
        self.setLayout(
            column(form, row(None, button("Close", self.reject), self.save), margins=(14, 14, 14, 14))
        )
        self.resize(560, 300)

    def done(self, result: int) -> None:
        """What was typed is kept, whether or not the report is saved now."""
        typed = {"title": self.title.text(), "notes": self.notes.toPlainText()}
        self._document.restyle(figure=self._document.state.display.figure.revised(typed))
        super().done(result)
