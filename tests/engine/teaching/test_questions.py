import pytest

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.teaching.lesson import read_lesson
from explorer.engine.teaching.questions import GIVEN_UP

POINTS = """
data = { points = { a = [0, 0], b = [3, 4], c = [20, 0], d = [23, 4] } }
settings = { linkage = "single" }
cut = { k = 2 }
"""
PLAYED = POINTS + 'watch = "merges"\nmerge = 0\n'
DISTANCE = 'kind = "number"\nmeasure = "distance"\nof = ["b", "c"]\n'  # √305 = 17.464
TOGETHER = 'kind = "goal"\nmeasure = "together"\nof = ["b", "c"]\nis = true\n'


@pytest.fixture
def lesson(tmp_path):
    def lesson(question, step=POINTS):
        text = f'title = "Mine"\n[[step]]\ntext = "x"\n{step}\n[step.question]\nask = "?"\n{question}'
        (tmp_path / "mine.toml").write_text(text, "utf-8")
        return read_lesson(tmp_path / "mine.toml", Progress())

    return lesson


@pytest.mark.parametrize(
    ("more", "answer", "right"),
    [
        ("", "17.464", True),
        ("", " 17,5", True),
        ("", "17", True),
        ("", "18", False),
        ("", "−17.5", False),
        ("", GIVEN_UP, False),
        ("within = 0.01", "17.5", False),
        ("within = 3", "20", True),
    ],
)
def test_a_number_is_right_to_two_digits_or_as_the_author_says(lesson, more, answer, right):
    mark = lesson(DISTANCE + more).steps[0].question.mark(answer, Progress())
    echo = f"You answered {answer}.\n" if answer and not right else ""
    assert (mark.right, mark.reason) == (right, f"{echo}The distance between b and c is 17.5 (Euclidean).")


def test_a_count_must_be_exact(lesson):
    question = lesson('kind = "number"\nmeasure = "count"', 'data = { sample = "cbf" }').steps[0].question
    assert [question.mark(answer, Progress()).right for answer in ("150", "151")] == [True, False]


@pytest.mark.parametrize("answer", ["many", "nan", "1e999"])
def test_what_is_no_number_is_no_answer(lesson, answer):
    with pytest.raises(InputError, match="Type a number"):
        lesson(DISTANCE).steps[0].question.mark(answer, Progress())


def test_the_views_are_covered_only_if_they_show_what_is_asked(lesson):
    mores = "", 'settings = { metric = "manhattan" }', "cover = false"
    assert [lesson(DISTANCE + more).steps[0].question.covered for more in mores] == [True, False, False]


def test_the_right_choice_follows_the_data_and_a_wrong_one_gets_its_own_number(lesson):
    choices = """kind = "choice"
        measure = "distance"
        choices = [{ says = "b", of = ["a", "b"], below = 10 }, { says = "c", of = ["a", "c"], below = 10 }]
    """
    wrong = lesson(choices).steps[0].question.mark("c", Progress())
    assert (wrong.right, "a and b is 5" in wrong.reason, "a and c is 20" in wrong.reason) == (
        False,
        True,
        True,
    )
    swapped = lesson(choices + "move = { b = [30, 0], c = [1, 1] }").steps[0].question
    assert swapped.mark("c", Progress()).right


def test_either_of_two_tied_pairs_is_right(lesson):
    question = lesson('kind = "pair"', PLAYED).steps[0].question
    assert [question.mark(pair, Progress()).right for pair in ("0 1", "3 2", "1 2")] == [True, True, False]
    assert question.mark("1 2", Progress()).reason.startswith(
        "{b} and {c} are 17.5 apart, but the closest pair is only 5 apart."
    )
    with pytest.raises(InputError, match="two different"):
        question.mark("1 1", Progress())


def test_a_goal_is_reached_only_by_the_kind_of_change_that_its_solution_makes(lesson):
    question = lesson(TOGETHER + "move = { b = [19, 0] }").steps[0].question

    def judged(other_way):
        cut = lesson(TOGETHER + other_way).steps[0].question.goal.setup.run(Progress())
        return question.judge(cut, Progress()).right

    assert judged("move = { c = [4, 4] }")
    assert not judged("move = { c = [19, 4] }")
    assert not judged("cut = { k = 1 }")


@pytest.mark.parametrize(
    ("question", "fault"),
    [
        (TOGETHER, "does not reach the goal"),
        (TOGETHER.replace("true", "false"), "before the student begins"),
        (
            'kind = "choice"\nmeasure = "count"\nchoices = [{ says = "1", is = 1 }, { says = "2", is = 2 }]',
            "but 0 do",
        ),
        ('kind = "number"\nmeasure = "silhouette"\ncut = { k = 1 }', "gives no number"),
    ],
)
def test_a_question_with_no_answer_is_named_to_its_author(lesson, question, fault):
    (found,) = lesson(question).false_claims(Progress())
    assert found.startswith("The question of step 1")
    assert fault in found


@pytest.mark.parametrize(
    ("question", "step", "message"),
    [
        ("", POINTS, '"kind" must be one of'),
        ('kind = "pair"', POINTS, 'a step that has "merge"'),
        ('kind = "pair"', PLAYED.replace("single", "diana"), "a linkage that merges"),
        ('kind = "number"\nmeasure = "groups"', POINTS, "gives no number"),
        (DISTANCE + "is = 3", POINTS, 'no key "is"'),
        ('kind = "choice"\nmeasure = "count"\nchoices = [{ says = "4", is = 4 }]', POINTS, "at least two"),
        ('kind = "choice"\nmeasure = "count"\nchoices = [{ says = "4" }]', POINTS, 'Choice 1: It needs "is"'),
        (TOGETHER + "move = { z = [1, 1] }", POINTS, 'no series "z"'),
        (TOGETHER + "move = { b = [1, 1] }", 'data = { sample = "cbf" }', "points on a plane"),
    ],
)
def test_a_broken_question_says_what_is_wrong(lesson, question, step, message):
    with pytest.raises(InputError, match="Step 1: Its question") as caught:
        lesson(question, step)
    assert message in str(caught.value)


def test_series_keep_dtw_unless_a_metric_is_named(lesson):
    step = lesson('kind = "number"\nmeasure = "count"', 'data = { generator = "shapes", size = 40 }').steps[0]
    assert step.setup.spec.metric == "dtw"
