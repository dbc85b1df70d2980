import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """Keep preferences, recovery files and the distance cache away from the user's own."""
    monkeypatch.setenv("EXPLORER_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def corpus():
    """The folder of real third-party files, which are not part of the project."""
    if "EXPLORER_CORPUS" not in os.environ:
        pytest.skip("EXPLORER_CORPUS is not set")
    return Path(os.environ["EXPLORER_CORPUS"])
