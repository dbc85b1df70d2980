import re

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog, QLineEdit

import explorer
from explorer.drawing import handouts
from explorer.drawing.painter import Painter
from explorer.drawing.rendering import pdf_of
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import SAMPLES
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.teaching.plane import points
from explorer.ui.teaching.practice import Practice

SIX = points(np.array([[2, 3], [4, 3], [4, 7], [11, 6], [11, 3], [15, 7.0]]))


def page_count(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.fixture
def words_on(qapp, monkeypatch):
    """The texts that a page draws."""

    def words_on(page, layout):
        words = []
        monkeypatch.setattr(Painter, "text", lambda painter, rect, text, *more, **keys: words.append(text))
        pdf_of([page], layout, Progress())
        return words

    return words_on


@pytest.mark.parametrize("linkage", LINKAGES)
def test_there_is_a_slide_for_each_merge(qapp, tmp_path, linkage):
    explorer.save(explorer.cluster(SIX, linkage=linkage).cut(k=2), tmp_path / "slides.pdf", content="steps")
    assert page_count(tmp_path / "slides.pdf") == 5


def test_a_slide_has_its_caption_and_tables_and_no_later_merge(words_on):
    third = handouts.slides(explorer.cluster(SIX, linkage="average").cut(k=2), Progress())[2]
    words = words_on(third, handouts.SLIDE)
    caption = "Average linkage joins {a, b} and {c}: the mean of 4.47 and 4 is 4.24."
    assert {"Merge 3 of 5", caption, "8.28", "8.04"} <= set(words)
    assert "9.39" not in words


def test_a_worksheet_keeps_its_answers_to_pages_of_their_own(words_on):
    pages = handouts.worksheet(explorer.cluster(SIX, linkage="average").cut(k=2), Progress())
    exercise, answers = (" | ".join(words_on(page, handouts.A4)) for page in pages)
    assert "4.47" in exercise
    assert not re.search(r"4\.24|9\.39|a, b", exercise)
    assert "To {c}: (1 × 4.47 + 1 × 4) / 2 = 4.24" in answers


def test_ties_merged_at_once_are_one_slide_and_one_answer(qapp):
    cut = explorer.cluster([[0], [3], [6], [20]], linkage="average", merge_ties=True).cut(k=2)
    assert len(handouts.slides(cut, Progress())) == 2
    assert "all join in one step" in handouts.worksheet(cut, Progress())[0].passages[0].drawing.text


@pytest.mark.parametrize(
    ("content", "count", "linkage", "message"),
    [
        ("steps", 101, "ward", "up to 100 series"),
        ("worksheet", 13, "ward", "up to 12 series"),
        ("worksheet", 6, "diana", "from the table alone"),
        ("plane", 6, "ward", "two coordinates"),
    ],
)
def test_what_cannot_be_handed_out_is_refused(qapp, tmp_path, content, count, linkage, message):
    cut = explorer.cluster(
        np.random.default_rng(0).normal(size=(count, 5)), "euclidean", linkage=linkage
    ).cut(k=2)
    with pytest.raises(explorer.InputError, match=message):
        explorer.save(cut, tmp_path / "out.pdf", content=content)
    assert not list(tmp_path.iterdir())


def test_the_sandboxs_plane_is_exported_with_its_names(hands, tmp_path):
    hands.choose(hands.window.commands.menus["Learn"], "Sandbox: place")
    hands.pick(hands.window.teaching.classroom.sandbox.picker, "own_points")
    explorer.save(hands.window.cut, tmp_path / "plane.svg", content="plane")
    assert {"a", "b"} <= set(re.findall(r">(\w)</text>", (tmp_path / "plane.svg").read_text("utf-8")))


def test_a_figure_during_playback_shows_the_step_with_its_caption(hands, words_on):
    hands.open(SIX, k=2, linkage="average")
    merges = hands.tab("merges")
    hands.click(merges.player.first)
    hands.click(merges.player.forward)
    words = words_on(merges.figure(), handouts.SLIDE)
    assert (merges.player.caption.text() in words, "9.39" in words) == (True, False)


def test_a_set_for_practice_is_saved_as_a_worksheet(hands, tmp_path):
    hands.choose(hands.window.commands.menus["Learn"], "Build the tree")
    dialog = hands.window.findChild(Practice)
    hands.click(dialog.save)
    files = dialog.findChild(QFileDialog)
    files.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "sheet.pdf"))
    files.accept()
    hands.settle()
    assert page_count(tmp_path / "sheet.pdf") == 2


def test_the_el_nino_sample_names_the_years_that_ran_warm(hands, words_on):
    hands.window.files.open_sample(SAMPLES["el_nino"])
    hands.settle()
    words = " ".join(words_on(hands.cards.canvas.drawing, handouts.SLIDE))
    assert all(year in words for year in ("1983", "1997", "1998"))
