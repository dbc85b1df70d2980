"""A control for each reading option that applies to the file, showing what was guessed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from explorer.drawing.theme import Theme
from explorer.engine.core.errors import AmbiguousError
from explorer.engine.core.params import Choice
from explorer.engine.readers import OPTIONS, Preview
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import Picker, having, label, restyle, row

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_WHEN_EMPTY = {"header_row": "None", "last_row": "The end", "missing": "Only the usual ones"}


class OptionForm(QWidget):
    """Columns get their roles in the table, so their options have no control here."""

    def __init__(self, changed: Callable[[str, str | None], None], theme: Theme) -> None:
        super().__init__()
        self._rows: dict[str, tuple[QFormLayout, Picker | QLineEdit]] = {}
        places = QFormLayout()
        spellings = QFormLayout()
        self.setLayout(row(places, spellings, spacing=16))
        for option in OPTIONS:
            if "column" in option.key:
                continue
            form = places if option.key in ("layout", "files", "sheet") or "row" in option.key else spellings
            form.setSpacing(8)
            editor: Picker | QLineEdit
            if isinstance(option, Choice) or option.key in ("sheet", "encoding"):
                choices = option.options if isinstance(option, Choice) else {}
                editor = Picker(partial(changed, option.key), option.label, choices)
                editor.setPlaceholderText("Choose…")
            else:
                editor = _field(option.key, partial(changed, option.key))
            having(editor, objectName=option.key, accessibleName=option.label)
            editor.setFixedWidth(round((205 if form is places else 165) * theme.scale))
            form.addRow(having(label(option.label), toolTip=tip(option.summary)), editor)
            self._rows[option.key] = form, editor

    def display(self, seen: Preview) -> None:
        asked = seen.error.option if isinstance(seen.error, AmbiguousError) else None
        for option in OPTIONS:
            if option.key not in self._rows:
                continue
            form, editor = self._rows[option.key]
            value = None if option.key == asked else seen.effective.get(option.key)
            form.setRowVisible(editor, option.key in seen.effective or option.key == asked)
            restyle(form.labelForField(editor), role="heading" if option.key in seen.given else "muted")
            if isinstance(editor, QLineEdit):
                text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
                editor.setText("" if (option.key, text) == ("header_row", "0") else text)
            else:
                if option.key == "sheet":
                    editor.list({name: name for name in seen.sheets})
                elif option.key == "encoding":
                    editor.list(({value: value} if value else {}) | _ENCODINGS)
                editor.choose(value)
            why = f" Guessed: {seen.reasons[option.key]}." if option.key in seen.reasons else ""
            editor.setToolTip(tip(option.summary + why))


def _field(key: str, changed: Callable[[str | None], None]) -> QLineEdit:
    field = QLineEdit(placeholderText=_WHEN_EMPTY.get(key, ""))
    if key.endswith("_row"):
        field.setValidator(QRegularExpressionValidator(QRegularExpression(r"\d{0,9}"), field))

    def finished() -> None:
        if field.isModified():
            field.setModified(False)
            changed(field.text().strip() or {"header_row": "0", "missing": "none"}.get(key))

    field.editingFinished.connect(finished)
    return field
