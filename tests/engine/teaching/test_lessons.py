import re
from dataclasses import replace

import pytest

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import SAMPLES
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.keywords import parse_spec
from explorer.engine.model.spec import Spec
from explorer.engine.teaching.generators import GENERATORS
from explorer.engine.teaching.lesson import read_lesson
from explorer.engine.teaching.measures import MEASURES
from explorer.engine.teaching.shipped import shipped_lessons

SHIPPED = [each.path for each in shipped_lessons()]
POINTS = "data = { points = { a = [0, 0], b = [3, 4], c = [20, 0] } }"
NUMBER = re.compile(r"(?<![\w+])\d+(?:\.\d+)?")
CONVENTIONS = {"Near 1 means", "Near 0 means"}


@pytest.fixture
def read(tmp_path):
    def read(steps, head='title = "Mine"\n[[step]]\ntext = "a and b are 5 apart"\n'):
        (tmp_path / "mine.toml").write_text(head + steps, "utf-8")
        return read_lesson(tmp_path / "mine.toml", Progress())

    return read


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_every_claim_of_a_lesson_holds(path):
    lesson = read_lesson(path, Progress())
    assert all(step.claims or step.question for step in lesson.steps)
    assert sum(step.question is not None for step in lesson.steps) >= 2
    assert lesson.false_claims(Progress()) == []


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_every_number_in_a_lesson_is_claimed_as_it_is_written(path):
    for step in read_lesson(path, Progress()).steps:
        rest = f"{step.text} {step.task}"
        if step.question:
            rest += f" {step.question.ask} {step.question.because}"
        for words in sorted({claim.says for claim in step.claims} | CONVENTIONS, key=len, reverse=True):
            rest = rest.replace(words, "")
        assert not NUMBER.findall(rest), rest
        for claim in step.claims:
            said = {float(each) for each in NUMBER.findall(claim.says)}
            if said and isinstance(claim.equals, float):
                assert said & {abs(claim.equals), round(100 * claim.equals)}, claim.says


def test_the_stocks_are_labelled_as_synthetic():
    step = read_lesson(next(path for path in SHIPPED if "stocks" in path.stem), Progress()).steps[0]
    assert "synthetic" in step.text
    assert step.setup.data.notes == ("Synthetic data",)


def test_the_guide_names_every_measure_and_generator_and_its_example_holds(read):
    guide = (SHIPPED[0].parents[2] / "docs/teaching.md").read_text("utf-8")
    assert [key for key in (*MEASURES, *GENERATORS) if f"`{key}`" not in guide] == []
    lesson = read(re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1], head="")
    assert lesson.steps[0].claims
    assert lesson.false_claims(Progress()) == []


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ("is = 5", True),
        ("is = 5.0", True),
        ("is = 5.1", False),
        ("is = 4", False),
        ('is = "5"', False),
        ("above = 4, below = 6", True),
        ("above = 5", False),
        ("below = 5", False),
        ('is = 7, settings = { metric = "manhattan" }', True),
    ],
)
def test_a_claim_is_checked_by_running_it(read, test, holds):
    lesson = read(
        f'{POINTS}\nclaims = [{{ says = "5 apart", measure = "distance", of = ["a", "b"], {test} }}]'
    )
    fault = 'Step 1 says "5 apart", but the measure "distance" gives 5.'
    assert lesson.false_claims(Progress()) == ([] if holds else [fault])


def test_a_number_must_match_to_its_last_written_place(read):
    claim = '{{ says = "apart", measure = "distance", of = ["b", "c"], is = {} }}'  # √305 = 17.464
    claims = ", ".join(map(claim.format, ("17.5", "17.46", "17.50")))
    faults = [each.fault(Progress()) for each in read(f"{POINTS}\nclaims = [{claims}]").steps[0].claims]
    assert list(map(bool, faults)) == [False, False, True]


def test_a_claim_about_what_is_not_there_is_a_fault(read):
    claim = read(f'{POINTS}\nclaims = [{{ says = "a", measure = "agreement", is = 1 }}]').steps[0].claims[0]
    assert "no labels" in claim.fault(Progress())
    assert 'no series "z"' in replace(claim, measure="own", of=["z"]).fault(Progress())


def test_a_step_keeps_what_it_does_not_change_and_new_data_starts_afresh(read):
    first, second, third = read(
        f'{POINTS}\nsettings = {{ linkage = "single" }}\ncut = {{ k = 2 }}\n'
        '[[step]]\ntext = "x"\nsettings = { metric = "manhattan" }\n'
        '[[step]]\ntext = "y"\ndata = { sample = "cbf" }'
    ).steps
    assert second.setup.data is first.setup.data
    assert second.setup.spec == Spec(linkage="single", metric="manhattan", cut=ByCount(2))
    assert third.setup.spec == replace(parse_spec(SAMPLES["cbf"].settings), cut=ByCount(3))


def test_data_comes_inline_or_from_a_file_beside_the_lesson(read, tmp_path):
    inline = read("data = { series = { up = [1, 2, 3.5], down = [3, 2, 1, 0] } }").steps[0].setup.data
    assert (inline.names, inline.series[0].ravel().tolist()) == (["up", "down"], [1, 2, 3.5])
    (tmp_path / "sales.csv").write_text(
        "shop,2020,2021,2022,2023\nnorth,1,2,3,4\nsouth,4,3,2,2\neast,1,5,1,5\n"
    )
    assert list(read('data = { file = "sales.csv", layout = "rows" }').steps[0].setup.data.names) == [
        "north",
        "south",
        "east",
    ]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("", 'Step 1: "data" is missing'),
        ("data = {", "TOML"),
        ("data = 3", '"data" must be a table'),
        ("data = {}", "needs a sample, a generator"),
        ('data = { sample = "iris" }', 'no sample "iris"'),
        ('data = { generator = "blobs", size = 1e9 }', "from 2 to 40"),
        ('data = { generator = "blobs", colour = 1 }', 'no key "colour"'),
        ('data = { file = "absent.csv" }', "beside the lesson"),
        ('data = { file = "../mine.toml" }', "beside the lesson"),
        ("data = { points = { a = [1], b = [1, 2] } }", '"a" must be a list of two numbers'),
        ("data = { series = { a = [1, nan], b = [1, 2] } }", '"a" must be a list of numbers'),
        (f'{POINTS}\nsettings = {{ label_table = "../labels.csv" }}', "beside the lesson"),
        (f"{POINTS}\ntxt = 1", 'no key "txt"'),
        (f"{POINTS}\ntry = 1", '"try" must be text'),
        (f'{POINTS}\nwatch = "table"', 'no view "table"'),
        (f'{POINTS}\nselect = "z"', 'no series "z"'),
        (f'{POINTS}\nwatch = "merges"\nmerge = 3', "from 0 to 2"),
        (f"{POINTS}\ncut = {{ k = 4 }}", "from 1 to 3"),
        (f"{POINTS}\ncut = {{ k = 2, height = 1 }}", "only one of"),
        (f'{POINTS}\nsettings = {{ linkage = "best" }}', 'no linkage "best"'),
        (f'{POINTS}\nsettings = {{ linkage = ["ward"] }}', "no linkage"),
        (f'{POINTS}\nsettings = {{ scheduler = "" }}', 'no key "scheduler"'),
        (f"{POINTS}\nclaims = [1]", "Claim 1: 1 stands where a table"),
        (f'{POINTS}\nclaims = [{{ says = "6 apart", measure = "count", is = 1 }}]', "not in this step"),
        (f'{POINTS}\nclaims = [{{ says = "a", measure = "distance", is = 1 }}]', "between two series"),
        (f'{POINTS}\nclaims = [{{ says = "a", measure = "count" }}]', 'needs "is"'),
    ],
)
def test_a_broken_lesson_says_what_is_wrong_and_where(read, steps, message):
    with pytest.raises(InputError, match=r'The lesson "mine\.toml" cannot be used') as caught:
        read(steps)
    assert message in str(caught.value)


def test_a_table_of_labels_is_read_from_beside_the_lesson(read, tmp_path):
    (tmp_path / "labels.csv").write_text("name,side\na,left\nb,left\nc,right\n")
    step = read(f'{POINTS}\nsettings = {{ label_table = "labels.csv" }}').steps[0]
    assert list(step.setup.run(Progress()).analysis.data.annotations["side"]) == ["left", "left", "right"]


def test_a_missing_empty_or_huge_lesson_is_refused(read, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_lesson(tmp_path / "absent.toml", Progress())
    with pytest.raises(InputError, match="no steps"):
        read("", head='title = "Empty"')
    with pytest.raises(InputError, match="over 1 MB"):
        read("#" * 1_000_001)
