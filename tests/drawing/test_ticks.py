import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from explorer.drawing.axes import Axes
from explorer.drawing.painter import Painter
from explorer.drawing.theme import LIGHT
from explorer.engine.data.dataset import Axis, Series
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.summaries.columns import times_of


def written(axis, width):
    curves = Curves(Series.of(np.zeros((1, len(axis)))), axis, ["value"])
    texts = []
    image = QImage(10, 10, QImage.Format.Format_RGB32)
    with QPainter(image) as qt_painter:
        painter = Painter(qt_painter, LIGHT)
        painter.text = lambda box, text, *_: texts.append(text)
        Axes(QRectF(0, 0, width, 50), tuple(times_of(curves)[[0, -1]]), (0, 1)).time_axis(painter, curves)
    return texts


@pytest.mark.parametrize("width", range(130, 900, 23))
def test_hours_are_labelled_at_even_steps_that_divide_the_day(qapp, width):
    hours = [int(text[:2]) for text in written(Axis([f"{hour:02}:00" for hour in range(24)]), width)]
    assert hours[1] in (1, 2, 3, 4, 6, 12)
    assert hours == list(range(0, 24, hours[1]))


def test_dates_are_labelled_at_the_starts_of_months_or_years(qapp):
    days = pd.date_range("2020-01-22", "2023-03-09")
    axis = Axis(list(days.strftime("%Y-%m-%d")), np.arange(len(days), dtype=float))
    assert written(axis, 200) == ["2021", "2022", "2023"]
    assert written(axis, 480)[:3] == ["2020-07", "2021-01", "2021-07"]


def test_a_week_is_labelled_by_its_days(qapp):
    days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    assert written(Axis([f"{day} {hour:02}:00" for day in days for hour in range(24)]), 400) == days
