import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QMenu, QPushButton, QTableView

from explorer.drawing.theme import LIGHT
from explorer.engine.readers import Pasted, describe, load, previews
from explorer.ui.dialogs.import_view import ImportDialog

LEFT = Qt.MouseButton.LeftButton
TABLE = "Export\n\nname,code,t0,t1,t2\na,1,1,2,3\nb,1,4,5,6\nc,2,9,8,7\n"


class User:
    def __init__(self, qtbot, jobs, source):
        self.qtbot, self.jobs = qtbot, jobs
        self.dialog = ImportDialog(source, {}, jobs, LIGHT)
        qtbot.addWidget(self.dialog)
        self.dialog.show()
        self.table = self.dialog.findChild(QTableView)
        self.wait()

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.jobs.busy, timeout=60_000)

    def reads(self, name):
        return self.dialog.findChild(QLabel, name).text()

    def button(self, text):
        return next(button for button in self.dialog.findChildren(QPushButton) if button.text() == text)

    def press(self, text):
        self.qtbot.waitUntil(self.button(text).isVisible)
        self.qtbot.mouseClick(self.button(text), LEFT)
        self.wait()

    def pick(self, header, section, text):
        at = header.sectionViewportPosition(section) + 10
        point = QPoint(at, 10) if header.orientation() == Qt.Orientation.Horizontal else QPoint(5, at)
        self.qtbot.mouseClick(header.viewport(), LEFT, pos=point)
        menu = next(menu for menu in self.table.findChildren(QMenu) if menu.isVisible())
        action = next(action for action in menu.actions() if action.text() == text)
        self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.wait()

    def colour(self, row, column):
        return self.table.model().index(row, column).data(Qt.ItemDataRole.BackgroundRole)


@pytest.fixture
def user(qtbot, document):
    return lambda source: User(qtbot, document.jobs, source)


def test_shows_the_cells_by_role_and_the_sentence(user):
    user = user(Pasted(TABLE))
    assert user.reads("sentence") == "3 series, t0 to t2"
    assert user.table.model().index(3, 0).data() == "a"
    assert user.colour(0, 0) is None
    assert len({user.colour(3, column).name() for column in range(5)}) == 3


def test_clicks_change_the_roles_and_give_options_that_load_takes(user):
    user = user(Pasted(TABLE))
    user.pick(user.table.horizontalHeader(), 1, "Known class")
    user.pick(user.table.horizontalHeader(), 4, "Label")
    assert user.reads("sentence") == "3 series, t0 to t1, 2 known classes"
    user.pick(user.table.verticalHeader(), 4, "The data ends with row 5")
    user.press("Open")
    assert user.dialog.result() == ImportDialog.DialogCode.Accepted
    assert describe(load(Pasted(TABLE), **user.dialog.options)) == "2 series, t0 to t1, 1 known class"


def test_a_layout_can_be_chosen_and_undone(user, qtbot):
    user = user(Pasted("year,a,b,c\n2001,1,2,3\n2002,4,5,6\n"))
    qtbot.keyClick(user.dialog.findChild(QComboBox, "layout"), Qt.Key.Key_Up)
    user.wait()
    assert (user.reads("sentence"), user.dialog.options) == ("2 series, a to c", {"layout": "rows"})
    user.press("Undo my changes")
    assert (user.reads("sentence"), user.dialog.options) == ("3 series, 2001 to 2002", {})


def test_a_question_is_answered_with_one_click(user):
    user = user(Pasted("date,a,b\n01/02/2020,1,2\n01/03/2020,3,4\n"))
    assert '"01/02/2020"' in user.reads("message")
    assert not user.button("Open").isEnabled()
    user.press("Day first")
    assert user.reads("sentence") == "2 series, 2020-02-01 to 2020-03-01"
    assert user.button("Open").isEnabled()


def test_a_bad_cell_is_marked_and_can_be_called_missing(user, qtbot):
    user = user(Pasted(TABLE.replace("5", "<b>lost")))
    assert user.reads("message").startswith('Row 5, column "t1": "<b>lost"')
    assert user.colour(4, 3) == QColor(LIGHT.alarm)
    field = user.dialog.findChild(QLineEdit, "missing")
    field.setFocus()
    qtbot.keyClicks(field, "<b>lost\r")
    user.wait()
    assert user.dialog.isVisible()
    assert user.reads("sentence") == "3 series, t0 to t2, 1 gap"


def test_a_question_far_into_a_large_file_is_asked_too(user, tmp_path, monkeypatch):
    monkeypatch.setattr(previews, "_LIMIT", 200)
    path = tmp_path / "long.csv"
    path.write_text("t,a,b\n" + "".join(f"{time},1,2\n" for time in range(500)) + "499,3,4\n")
    user = user(path)
    assert user.reads("message").startswith("Rows 501 and 502")
    user.press("Take the mean")
    assert user.reads("sentence") == "2 series, 0 to 499, 1 repeated row merged"


def test_a_missing_file_is_reported(user, tmp_path):
    user = user(tmp_path / "gone.csv")
    assert "no such file" in user.reads("message")
    assert not user.button("Open").isEnabled()


def test_the_reasons_are_shown_and_each_measure_is_one_click_away(user):
    user = user(Pasted("id,year,rain,sun\na,2001,1,5\na,2002,2,3\nb,2001,3,7\nb,2002,4,8\n"))
    assert 'Layout: "year" holds times' in user.reads("why")
    user.press("sun")
    assert user.dialog.options["value_columns"] == ["sun"]
    assert user.reads("sentence") == "2 series, 2001 to 2002"
