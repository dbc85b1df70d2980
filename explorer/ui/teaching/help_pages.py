"""The method reference, the list of shortcuts, and About."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QKeySequence,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QMessageBox, QTextBrowser

from explorer.engine.core.keys import with_native_keys
from explorer.engine.core.version import VERSION
from explorer.engine.metrics import METRICS
from explorer.engine.teaching.reference import escaped, method_reference, table
from explorer.ui.commands import Commands
from explorer.ui.dialogs.prompts import message_box
from explorer.ui.shell import Shell
from explorer.ui.widgets.controls import button, column, having, row

GESTURES = {
    "On the tree": (
        ("Move the cut", "Drag its line or handle, or click or drag in the strip under the tree"),
        ("More or fewer clusters", "Arrow keys"),
        ("Select a branch or a series", "Click it. With Ctrl or Shift, add it"),
        ("Move the selection through the branches", "Alt+arrow keys. The Menu key then acts on it"),
        ("Widen or narrow the heat map", "Double-click it"),
        ("Zoom to a branch", "Double-click it. Double-click beside the branches to see all"),
        ("Split, merge, flip, collapse or leave out a branch", "Right-click it"),
        ("Zoom", "Wheel, or pinch"),
        ("Zoom the leaves alone", "Shift+wheel, or wheel over the names"),
        ("Zoom the heights alone", "Ctrl+wheel, or wheel over the axis"),
        ("Pan", "Drag, swipe sideways, or Shift+arrow keys"),
    ),
    "On a cluster's card": (("Enlarge it", "Double-click"), ("Name, split or merge it", "Right-click")),
    "On an enlarged card or the alignment": (
        ("Zoom and pan in time", "Wheel and drag, or Shift+arrow keys"),
    ),
    "On any chart": (("Point and click without a mouse", "Tab to it, then arrow keys and Enter"),),
    "In the table of members": (("Sort by a column", "Click its heading, or press Space in it"),),
    "In playback and lessons": (("Step on", "Space"),),
    "In the sandbox": (
        ("Add or move a point", "Click, or drag"),
        ("Sketch a series", "Drag"),
        ("Remove a point or a series", "Right-click it"),
    ),
}
SHARES = {2: (45, 55), 3: (18, 44, 38), 4: (16, 30, 27, 27)}
"""Of a table's width, by its number of columns."""


class HelpPage(QDialog):
    """Markdown with a link to each section, and a search."""

    def __init__(self, window: Shell, title: str, markdown: str, width: int) -> None:
        super().__init__(window)
        having(self, windowTitle=title, objectName=title.lower())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.closed.connect(self.close)
        self._theme = window.document.state.theme
        self.browser = having(QTextBrowser(), openLinks=False)
        self.browser.document().setDefaultFont(self._theme.font())
        self.browser.document().setDocumentMargin(14)
        self.browser.setMarkdown(markdown)
        self.search = having(QLineEdit(), placeholderText="Find…", accessibleName="Find")
        self.search.textChanged.connect(lambda: self._find(QTextCursor()))
        self.search.returnPressed.connect(lambda: self._find(self.browser.textCursor()))
        self.sections = {each.block().text(): each for each in self._dress()}
        links = [
            button(name, lambda place=place: self._scroll_to(place), role="link")  # type: ignore[misc]
            for name, place in self.sections.items()
        ]
        self.setLayout(column(row(*links, None, self.search, spacing=2), self.browser, margins=(8, 8, 8, 8)))
        self.resize(min(round(width * self._theme.scale), window.width() - 40), window.height() - 80)
        self.search.setFocus()

    def point_at(self, section: str, name: str) -> None:
        """Mark the row that begins with the name, and bring it to the top."""
        document = self.browser.document()
        found = document.find(name, self.sections[section], QTextDocument.FindFlag.FindCaseSensitively)
        grid = found.currentTable()
        line = grid.cellAt(found).row()
        for place in range(grid.columns()):
            style = grid.cellAt(line, place).format()
            style.setBackground(QColor(self._theme.tint))
            grid.cellAt(line, place).setFormat(style)
        QTimer.singleShot(0, self, lambda: self._scroll_to(grid.cellAt(line, 0).firstCursorPosition()))

    def _dress(self) -> list[QTextCursor]:
        """Rule the tables and space the headings. Gives the place of each section."""
        document = self.browser.document()
        sections = []
        for grid in document.rootFrame().childFrames():
            assert isinstance(grid, QTextTable)
            style = grid.format()
            style.setBorderCollapse(True)
            style.setBorder(1)
            style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            style.setBorderBrush(QColor(self._theme.border))
            style.setCellPadding(5)
            style.setColumnWidthConstraints(
                [QTextLength(QTextLength.Type.PercentageLength, share) for share in SHARES[grid.columns()]]
            )
            grid.setFormat(style)
        block = document.begin()
        while block.isValid():
            if (spacing := block.blockFormat()).headingLevel() == 2:
                spacing.setTopMargin(22)
                spacing.setBottomMargin(6)
                sections.append(QTextCursor(block))
                sections[-1].setBlockFormat(spacing)
            block = block.next()
        return sections

    def _scroll_to(self, place: QTextCursor) -> None:
        bar = self.browser.verticalScrollBar()
        top = self.browser.document().documentLayout().blockBoundingRect(place.block()).top()
        bar.setValue(round(top) - 14)

    def _find(self, after: QTextCursor) -> None:
        document = self.browser.document()
        text = self.search.text()
        found = document.find(text, after)
        if not (found := document.find(text) if found.isNull() else found).isNull():
            self.browser.setTextCursor(found)


def show_methods(window: Shell) -> None:
    page = HelpPage(window, "Methods", method_reference(), 1100)
    page.show()
    if spec := window.document.state.spec:
        page.point_at("Metrics", f"{METRICS[spec.metric].label} {spec.metric}")


def show_shortcuts(window: Shell, commands: Commands) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    groups = {
        title: tuple((aim, with_native_keys(way)) for aim, way in lines) for title, lines in GESTURES.items()
    }
    groups["Keys"] = tuple(
        (text.removesuffix("…"), "  or  ".join(keys.toString(native) for keys in action.shortcuts()))
        for text, action in commands.actions.items()
        if action.shortcuts()
    )
    sections = [
        f"## {title}\n\n" + table(("To", "Do this"), [list(map(escaped, line)) for line in lines])
        for title, lines in groups.items()
    ]
    HelpPage(window, "Shortcuts", "\n\n".join(["# Shortcuts", *sections]), 780).show()


def show_about(window: Shell) -> None:
    box = message_box(
        window,
        f"Dendrogram Explorer {VERSION}",
        "Group time series by their shape, and choose the cut by eye.\n\n"
        "Built with Qt for Python, pyqtgraph, NumPy, SciPy and numba. "
        "The El Niño sample is NOAA's, in the public domain. All other samples and lesson data are synthetic.",
    )
    box.addButton(QMessageBox.StandardButton.Close)
    window.closed.connect(box.close)
    box.open()
