import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from explorer.engine.core.folders import log_file
from explorer.ui import app

ROOT = Path(__file__).parents[1]

USE = """
import explorer
from explorer.engine.core.folders import resource
from explorer.engine.data.samples import SAMPLES
from explorer.ui import app
window = app.new_window()
print(explorer.__file__, len(SAMPLES["el_nino"].data()), len(list(resource("lessons").iterdir())), window.close())
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as built:
        yield built


def test_the_wheel_holds_all_that_the_window_needs(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    run = subprocess.run(
        [sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    lessons = len(list((ROOT / "resources/lessons").iterdir()))
    assert run.stdout.split() == [str(tmp_path / "site/explorer/__init__.py"), "61", str(lessons), "True"], (
        run.stderr
    )


def test_the_wheel_holds_every_module(wheel):
    modules = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("explorer/**/*.py")}
    assert modules <= set(wheel.namelist())


def test_an_unexpected_exception_is_written_to_the_log(monkeypatch):
    monkeypatch.setattr(app, "_show_fault", lambda _: None)
    monkeypatch.setattr(sys, "stderr", None)
    app.report_fault(KeyError, KeyError("Zürich"), None)
    app.application().processEvents()
    assert "KeyError: 'Zürich'" in log_file().read_text("utf-8")
