"""Orange, which needs a Python of its own. ORANGE_PYTHON names one that has orange3 and PyQt6."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from explorer.engine.data.dataset import Dataset


def orange(data: Dataset, counts: Iterable[int]) -> dict[str, float]:
    """Its start, cut move and peak memory; nothing if it is not there."""
    if "ORANGE_PYTHON" not in os.environ:
        return {}
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "series.npy", data.series.block[:, :, 0])
        command = [
            os.environ["ORANGE_PYTHON"],
            Path(__file__).with_name("time_orange.py"),
            path,
            "3",
            *map(str, counts),
        ]
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
        return json.loads(subprocess.run(command, capture_output=True, check=True, env=environment).stdout)
