from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

import explorer
from explorer.drawing.overlay import OverlayDrawing
from explorer.engine.model.shown import curves_at, stages_of
from explorer.engine.readers import as_dataset

PRICES = 50 * np.exp(np.random.default_rng(0).normal(0, 0.05, (16, 40)).cumsum(axis=1))


def test_each_stage_has_its_own_values():
    prepared = explorer.cluster(PRICES, difference=1, normalize="zscore").prepared
    changes = np.diff(PRICES)
    expected = {
        "read": PRICES,
        "stepped": changes,
        "indexed": 100 * PRICES / PRICES[:, :1],
        "compared": (changes - changes.mean(1, keepdims=True)) / changes.std(1, ddof=1, keepdims=True),
    }
    assert stages_of(prepared) == list(expected)
    for stage, values in expected.items():
        assert curves_at(prepared, stage).series.block[..., 0] == pytest.approx(values)


def test_only_stages_that_differ_are_offered():
    assert stages_of(explorer.cluster(PRICES - 50, normalize="none").prepared) == ["compared"]
    prepared = explorer.cluster(PRICES - 50, normalize="zscore").prepared
    assert curves_at(prepared, "indexed") is curves_at(prepared, "stepped") is prepared.raw


def test_a_card_names_its_medoid_and_its_few_members(hands):
    cut = hands.open(replace(as_dataset(PRICES), names=list("abcdefghijklmnop")), k=4).cut
    for (label, _), summary in hands.cards.canvas.drawing.pictures.items():
        assert summary.names[0] == cut.analysis.data.names[cut.medoid(label)]
        assert sorted(summary.names) == [cut.analysis.data.names[row] for row in cut.members(label)]


def test_one_chart_shows_growth_and_a_curve_stands_for_its_cluster(hands):
    cut = hands.open(as_dataset(PRICES), k=3).cut
    hands.pick(hands.cards.values, "indexed")
    hands.pick(hands.cards.form, "overlay")
    hands.cards.canvas.grab()
    drawing = hands.cards.canvas.drawing
    assert isinstance(drawing, OverlayDrawing)
    x, y = drawing.pictures[2, 0].typical
    assert y == pytest.approx(100 * PRICES[cut.medoid(2)] / PRICES[cut.medoid(2), 0])
    point = QPointF(drawing.axes.x(x[-1]), drawing.axes.y(y[-1]))
    assert drawing.hit(point).rows.tolist() == cut.members(2).tolist()
