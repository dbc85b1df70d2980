import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

USE = """
import explorer
from explorer.engine.core.folders import resource
from explorer.engine.data.samples import SAMPLES
from explorer.ui import app
window = app.new_window()
print(explorer.__file__, len(SAMPLES["el_nino"].data()), len(list(resource("lessons").iterdir())), window.close())
"""


def test_the_wheel_holds_all_that_the_window_needs(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    run = subprocess.run(
        [sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    lessons = len(list((ROOT / "resources/lessons").iterdir()))
    assert run.stdout.split() == [str(tmp_path / "site/explorer/__init__.py"), "61", str(lessons), "True"], (
        run.stderr
    )
