import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.teaching.lesson import read_lesson

HERE = Path(__file__).parent
PROJECTS, STEPS, EXAMPLES = (
    json.loads((HERE / f"{name}.json").read_text("utf-8")) for name in ("projects", "lesson", "examples")
)
NUMBER = r"(-?\d+\.\d+(?:e-?\d+)?)"


def assert_as_released(cut, expected):
    analysis = cut.analysis
    assert list(analysis.data.names) == expected["names"]
    assert analysis.rows.tolist() == expected["rows"]
    assert analysis.linkage_matrix == pytest.approx(np.array(expected["linkage"]), abs=1e-9)
    assert analysis.distances.sum() == pytest.approx(expected["distance_sum"])
    assert cut.labels.tolist() == expected["labels"]
    assert cut.silhouettes == pytest.approx(np.array(expected["silhouettes"], float), abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_opens_as_it_did_and_again_once_it_is_saved_anew(tmp_path, name):
    cut = explorer.open_project(HERE / f"projects/{name}.dendro")
    assert_as_released(cut, PROJECTS[name])
    explorer.save(cut, tmp_path / "again.dendro")
    assert_as_released(explorer.open_project(tmp_path / "again.dendro"), PROJECTS[name])


def test_every_key_of_a_lesson_means_what_it_did():
    lesson = read_lesson(HERE / "lesson/every-key.toml", Progress())
    assert lesson.false_claims(Progress()) == []
    for step, expected in zip(lesson.steps, STEPS.values(), strict=True):
        cut = step.setup.run(Progress())
        found = {key: getattr(step, key) for key in ("title", "text", "task", "selection", "merge", "raw")}
        found["watch"] = list(step.watch)
        found["labels"] = cut.labels.tolist()
        found["top"] = pytest.approx(cut.analysis.tree.heights.max())
        assert found == expected


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_of_the_docs_gives_what_it_did(qapp, tmp_path, monkeypatch, capsys, name):
    example = EXAMPLES[name]
    shutil.copy(HERE / "prices.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    if example["language"] == "python":
        exec(example["code"], {})
        printed = capsys.readouterr().out
    else:
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), os.pathsep)
        printed = subprocess.run(
            ["sh", "-ec", example["code"]], capture_output=True, check=True
        ).stdout.decode()
    assert sorted({path.name for path in tmp_path.iterdir()} - {"prices.csv"}) == example["writes"]
    if "--sample" in example["code"]:  # Another sample is drawn, since it no longer follows the row order.
        assert re.findall("^\\w+", printed, re.M) == re.findall("^\\w+", example["prints"], re.M)
        return
    printed = re.sub(r"(?m)^(  --.*?)  \(.*\)$", r"\1", printed)  # `inspect` now gives its reasons too.
    found, expected = re.split(NUMBER, printed), re.split(NUMBER, example["prints"])
    assert found[::2] == expected[::2]
    assert list(map(float, found[1::2])) == pytest.approx(list(map(float, expected[1::2])))
