"""Conditions of Windows and macOS, made here."""

import io
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from explorer import cli
from explorer.engine.core.errors import InputError
from explorer.engine.core.keys import with_native_keys
from explorer.engine.core.memory import memory_refusal, trying_anyway
from explorer.engine.core.terminal import expand_wildcards, show_status
from explorer.engine.writers.atomic import replacing


@pytest.fixture
def table(tmp_path):
    np.savetxt(tmp_path / "walks.csv", np.random.default_rng(0).normal(size=(8, 20)), delimiter=",")
    return tmp_path / "walks.csv"


@pytest.fixture
def little_free_memory(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10, total=8e9))
    monkeypatch.setattr("psutil.swap_memory", lambda: SimpleNamespace(total=1e9))
    yield
    trying_anyway.clear()


@pytest.mark.parametrize("code_page", ["cp1252", "gbk"])
def test_help_passes_through_a_pipe_with_a_legacy_code_page(code_page):
    environment = {**os.environ, "PYTHONIOENCODING": code_page}
    command = [sys.executable, "-m", "explorer", "cluster", "--help"]
    printed = subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[1])
    assert "--linkage" in printed.decode("utf-8")


def test_clustering_needs_no_standard_streams(table, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    output = table.with_name("clusters.csv")
    assert cli.main(["cluster", str(table), "--k", "2", "--output", str(output)]) == 0
    assert len(output.read_text().splitlines()) == 9


def test_the_command_expands_wildcards(table, capsys):
    assert cli.main(["inspect", str(table.with_name("*.csv"))]) == 0
    assert "walks" in capsys.readouterr().out


def test_brackets_and_patterns_without_a_match_stay_as_they_are(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b [1].csv", "a [1].csv", "a 1.csv"):
        Path(name).touch()
    assert expand_wildcards(["? [1].csv", "*.txt"]) == ["a [1].csv", "b [1].csv", "*.txt"]


def test_the_progress_line_fits_the_console_and_has_no_escape_codes(monkeypatch):
    console = io.StringIO()
    console.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", console)
    monkeypatch.setenv("COLUMNS", "11")
    show_status("Distances, 40%")
    show_status("")
    assert console.getvalue() == "\rDistances,\r\r          \r"


def test_a_locked_file_is_kept_and_the_remedy_is_named(table, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    before = table.read_bytes()
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match="open in another program"), replacing(table) as file:
        file.write(b"new")
    assert table.read_bytes() == before
    assert list(table.parent.iterdir()) == [table]


@pytest.mark.parametrize(
    ("platform", "expected"),
    [("darwin", "⌘4, ⌘-click or ⌘+wheel"), ("win32", "Ctrl+4, Ctrl-click or Ctrl+wheel")],
)
def test_keys_are_named_as_on_the_keyboard(platform, expected, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert with_native_keys("Ctrl+4, Ctrl-click or Ctrl+wheel") == expected


def test_trying_anyway_goes_up_to_all_the_memory_there_is(table, little_free_memory):
    assert cli.main(["cluster", str(table), "--k", "2"]) == 1
    assert cli.main(["cluster", str(table), "--k", "2", "--try-anyway"]) == 0
    assert "9.0 GB in all" in memory_refusal(10e9, "A tree")
