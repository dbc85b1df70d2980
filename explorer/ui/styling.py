"""A theme, applied to widgets."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from explorer.drawing.theme import Theme
from explorer.engine.core.folders import resource


def apply_theme(theme: Theme, window: QWidget) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Base, role.HighlightedText, role.ToolTipBase), theme.panel),
        ((role.AlternateBase,), theme.window),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.PlaceholderText,), theme.faint),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    palette.setColor(QPalette.ColorGroup.Disabled, role.Text, QColor(theme.faint))
    window.setPalette(palette)
    sizes = {"title_size": round(24 * theme.scale), "line_height": round(18 * theme.scale)}
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(
        f"QWidget {{ font-size: {round(13 * theme.scale)}px; color: {theme.text}; }}"
        + sheet.substitute(asdict(theme), **sizes, icons=resource("icons").as_posix())
    )
