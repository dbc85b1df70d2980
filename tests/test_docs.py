import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.engine.model.keywords import settings
from explorer.engine.readers import OPTIONS
from explorer.engine.teaching.reference import method_reference
from explorer.export import CONTENTS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (language, code) in enumerate(
        re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    )
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_runs(qapp, tmp_path, monkeypatch, language, code):
    prices = 100 * np.exp(np.random.default_rng(0).normal(0, 0.05, (48, 12)).cumsum(axis=0))
    lines = [
        f"{2020 + month // 12}-{month % 12 + 1:02}-01," + ",".join(f"{price:.2f}" for price in row)
        for month, row in enumerate(prices)
    ]
    (tmp_path / "prices.csv").write_text("\n".join(["date," + ",".join("ABCDEFGHIJKL"), *lines]))
    times = pd.date_range("2021-01-01", "2021-02-28 23:00", freq="h")
    load = (
        np.exp(-(((times.hour - np.where(times.day_of_week < 5, 7, 17)) / 3) ** 2))
        + times.day * times.hour / 1e4
    )
    pd.DataFrame({"time": times, "load": load}).to_csv(tmp_path / "load.csv", index=False)
    monkeypatch.chdir(tmp_path)
    if language == "python":
        exec(code, {})
    else:
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), os.pathsep)
        run = subprocess.run(["sh", "-ec", code], capture_output=True, text=True)
        assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_pages_are_current():
    assert (ROOT / "docs/methods.md").read_text("utf-8") == method_reference()
    saving = (ROOT / "docs/saving.md").read_text("utf-8")
    assert [key for key in CONTENTS if f"`{key}`" not in saving] == []


PUBLIC = [getattr(explorer, name) for name in explorer.__all__ if name != "__version__"]
PUBLIC += [explorer.Analysis.__base__, explorer.Partition.__base__]


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)
def test_help_has_an_example_that_runs(qapp, tmp_path, monkeypatch, public):
    shutil.copy(ROOT / "tests/released/prices.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(public, globs={"explorer": explorer}):
        runner.run(example)
    assert (runner.tries > 0, runner.failures) == (True, 0)


def test_help_lists_every_keyword():
    assert set(settings()) <= set(explorer.cluster.__doc__.splitlines())
    assert {option.key for option in OPTIONS} <= set(explorer.load.__doc__.splitlines())
