"""Whole jobs by mouse: the line of steps, the calendar, explanations and new data."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QPushButton

import explorer
from explorer.engine.data.samples import shifted_peaks
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.steps import all_steps
from explorer.ui.widgets.controls import Picker

PEAKS = shifted_peaks()


def open_table(hands, path, frame):
    frame.to_csv(path, index=False)
    hands.window.files.open([str(path)])
    return hands.settle()


def line(hands):
    return [chip.accessibleName() for chip in hands.window.workspace.steps.chips[1:]]


def add(hands, title):
    steps = hands.window.workspace.steps
    hands.choose(steps.add.menu(), title)
    return steps.dialog


def press(hands, parent, text):
    return hands.click(next(each for each in parent.findChildren(QPushButton) if each.text() == text))


def load():
    times = pd.date_range("2021-01-01", "2021-03-31 23:00", freq="h")
    peaks = np.where(times.day_of_week < 5, 7, 17)
    noise = np.random.default_rng(0).normal(0, 0.02, len(times))
    return pd.DataFrame({"time": times, "load": np.exp(-(((times.hour - peaks) / 3) ** 2)) + noise})


def test_typical_days(hands, tmp_path):
    state = open_table(hands, tmp_path / "load.csv", load())
    assert (line(hands), state.cut.k, hands.window.files.unsaved) == (["90 days"], 2, False)

    canvas = hands.tab("calendar").canvas
    canvas.repaint()
    left, top, width, height = canvas.drawing._placed[0][1][33]
    state = hands.click(canvas, QPointF(left + width / 2, top + height / 2))
    assert [state.data.names[row] for row in state.selection] == ["2021-02-03"]
    assert hands.key(hands.plot, Qt.Key.Key_Right).cut is canvas.drawing.cut
    hands.key(hands.plot, Qt.Key.Key_Left)
    sentences = [finding.sentence for finding in hands.tab("findings").canvas.drawing.findings]
    assert any("Saturday or Sunday for 100%" in sentence for sentence in sentences)

    steps = hands.window.workspace.steps
    hands.click(steps.chips[1])
    hands.pick(steps.dialog.findChild(Picker), "year")
    assert not steps.dialog.apply.isEnabled()
    assert "at least 2" in steps.dialog.canvas.drawing.text
    assert hands.pick(steps.dialog.findChild(Picker), "week").data is state.data
    assert "12 weeks" in steps.dialog.outcome.text()
    assert len(hands.click(steps.dialog.apply).data) == 12
    hands.document.clustering.undo()
    assert len(hands.settle().data) == 90


def test_countries(hands, tmp_path):
    totals = np.random.default_rng(0).poisson(np.arange(1, 7)[:, None] * 50, (6, 30)).cumsum(axis=1)
    frame = pd.DataFrame(totals, columns=pd.date_range("2020-03-01", periods=30).strftime("%Y-%m-%d"))
    frame.insert(0, "Country", ["Tuvalu", "US", "US", "Peru", "Peru", "Chad"])
    frame.insert(0, "Province", list("abcdef"))
    open_table(hands, tmp_path / "cases.csv", frame)
    hands.click(add(hands, "Combine series").apply)

    dialog = add(hands, "Keep by a condition")
    dialog.fields["keep"].value.setCurrentText("3000")
    hands.settle()
    hands.click(dialog.apply)
    state = press(hands, hands.window.workspace.steps, "Compare daily changes")
    assert line(hands) == ["4 by Country", "3 with max > 3000", "differenced at lag 1", "smoothed over 7"]

    (tmp_path / "regions.csv").write_text(
        "region,name,code\nAmericas,United States,US\nAfrica,Chad,TD\nAmericas,Peru,PE\n"
    )
    dialog = add(hands, "Attach labels")
    field = dialog.fields["label_table"]
    field.read(str(tmp_path / "regions.csv"))
    hands.settle()
    assert [field.names.item(row, 0).text() for row in range(field.names.rowCount())] == ["Tuvalu", "US"]
    press(hands, field, "Take clear matches")
    state = hands.click(dialog.apply)
    assert state.data.annotations["region"] == ["Americas", "Americas", "Africa"]

    hands.click(hands.window.workspace.steps.chips[3])
    assert len(hands.click(hands.window.workspace.steps.dialog.remove).data) == 4


def test_a_pasted_list_of_names(hands):
    hands.open(PEAKS)
    dialog = add(hands, "Choose by name")
    field = dialog.fields["only"]
    field.text.setPlainText(f"{PEAKS.names[0].upper()}\t{PEAKS.names[5]}\nnobody\n{PEAKS.names[9]}\n")
    hands.settle()
    assert field.unknown.text() == "Not in the data: nobody"
    assert hands.click(dialog.apply).analysis.rows.tolist() == [0, 5, 9]


def test_preparation_is_previewed_and_applied(hands):
    hands.open(PEAKS, metric="dtw", start="21")
    dialog = add(hands, "Shorten")
    dialog.fields["shorten"].setValue(10)
    hands.settle()
    assert [part.curve_set.y.shape for part, _ in dialog.canvas.drawing.parts] == [(8, 100), (8, 10)]
    state = hands.click(dialog.apply)
    assert np.array_equal(state.analysis.distances, explorer.distances(PEAKS, start="21", shorten=10))


def test_every_step_opens(hands, tmp_path):
    open_table(hands, tmp_path / "load.csv", load())
    steps = hands.window.workspace.steps
    for step in all_steps().values():
        steps.edit(step)
        hands.settle()
        assert steps.dialog.fields
        assert steps.dialog.outcome.text()
        steps.dialog.reject()
    assert not hands.document.history.past


def test_an_outlier_comes_first(hands):
    hands.open(np.vstack([PEAKS.series.block[:, :, 0], np.sin(np.arange(100))]))
    assert hands.tab("outliers").canvas.drawing.outliers[0].row == len(PEAKS)


@pytest.fixture
def meters():
    def table(kinds, names):
        peaks = np.exp(-(((np.arange(24) - 6 - 12 * np.array(kinds)[:, None]) / 2) ** 2))
        frame = pd.DataFrame(peaks + np.random.default_rng(0).normal(0, 0.02, peaks.shape))
        return frame.add_prefix("t").assign(name=list(names))[["name", *(f"t{hour}" for hour in range(24))]]

    return table


def test_next_month(hands, tmp_path, meters):
    open_table(hands, tmp_path / "meters.csv", meters([0, 0, 0, 0, 1, 1, 1], "abcdefg"))
    hands.document.cutting.rename(hands.state.cut, 1, "Early")
    before = hands.settle().cut
    meters([1, 1, 1, 1, 0, 0, 0], "hgfdcba").to_csv(tmp_path / "meters.csv", index=False)
    view = hands.tab("moves")
    after = hands.click(view.reload).cut
    assert view.summary.text().endswith("5 stayed, 1 moved, 1 came and 1 went.")
    assert (after.cluster_names, colours_of(after).tolist()) == (
        before.cluster_names,
        colours_of(before).tolist(),
    )
    assert hands.window.files.unsaved
    hands.document.clustering.undo()
    assert hands.settle().data is before.analysis.data

    meters([0, 0.5, 1], "xyz").to_csv(tmp_path / "new.csv", index=False)
    view.place([str(tmp_path / "new.csv")])
    hands.settle()
    view.save_to(tmp_path / "placed.csv")
    hands.settle()
    assert pd.read_csv(tmp_path / "placed.csv").cluster.tolist() == [before.labels[0], 0, before.labels[6]]


def test_long_series_get_a_first_result_and_then_the_exact_one(hands, monkeypatch):
    monkeypatch.setattr("explorer.engine.insight.shortcuts.SLOW_SECONDS", 0)
    monkeypatch.setattr("explorer.engine.insight.shortcuts.FIRST_SECONDS", 0)
    walks = np.random.default_rng(0).normal(size=(6, 3000)).cumsum(axis=1)
    state = hands.open(walks, metric="dtw")
    assert line(hands) == ["shortened to 200"]
    assert [text.split()[0] for text, _ in state.message.actions] == ["Exact", "500", "Window", "Euclidean"]
    state.message.actions[0][1]()
    assert np.array_equal(hands.settle().analysis.distances, explorer.distances(walks))


def test_several_measures_are_named_and_each_is_one_click_away(hands, tmp_path):
    rng = np.random.default_rng(0)
    rows = pd.MultiIndex.from_product([list("abcd"), range(2001, 2021)], names=["shop", "year"])
    frame = pd.DataFrame({"sales": rng.normal(900, 50, 80), "rain": rng.random(80)}, rows).reset_index()
    open_table(hands, tmp_path / "shops.csv", frame)
    assert line(hands) == ["2 channels together"]
    hands.tab("members")
    cells = hands.window.workspace.page("members").table.members.table.cells_by_heading()
    assert cells["Total sales"] == pytest.approx(frame.groupby("shop")["sales"].sum().to_numpy())
    press(hands, hands.window.workspace.steps, "Only rain")
    assert line(hands) == ["only rain"]
    assert hands.state.analysis.prepared.scaled.series.channels == 1


def test_measures_that_do_not_fit_on_the_line_are_in_its_menu(hands, tmp_path):
    rows = pd.MultiIndex.from_product([list("abcd"), range(2001, 2021)], names=["shop", "year"])
    measures = [f"{word} as measured at the end of the year" for word in ("sales", "rain", "wind", "cost")]
    values = np.random.default_rng(0).random((80, 4))
    open_table(hands, tmp_path / "shops.csv", pd.DataFrame(values, rows, measures).reset_index())
    more = hands.window.workspace.steps.more
    assert more.isVisible()
    more.menu().aboutToShow.emit()
    more.menu().actions()[-1].trigger()
    hands.settle()
    assert line(hands) == [f"only {measures[-1]}"]
