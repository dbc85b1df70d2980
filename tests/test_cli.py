import csv
import io
import os
import subprocess
import sys

import numpy as np
import pytest

import explorer
from explorer.cli import main
from explorer.engine.data.samples import shifted_peaks


@pytest.fixture
def file(tmp_path):
    data = shifted_peaks(12, 40)
    rows = [["name", *(f"t{step}" for step in range(40))]]
    rows += [[name, *series.ravel().tolist()] for name, series in zip(data.names, data.series, strict=True)]
    rows[2][9] = ""
    (tmp_path / "peaks.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    return str(tmp_path / "peaks.csv")


def printed(capsys, *words):
    assert main(["cluster", *map(str, words)]) == 0
    return list(csv.reader(io.StringIO(capsys.readouterr().out)))


def bare(*words, **more):
    """In a process of its own, with no display."""
    environment = {
        key: value
        for key, value in os.environ.items()
        if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, *map(str, words)], capture_output=True, text=True, env=environment, **more
    )


def test_cluster_prints_what_the_api_gives(file, capsys):
    header, *rows = printed(capsys, file, "--window", "25%", "--linkage", "average", "--k", "3")
    cut = explorer.cluster(explorer.load(file), window="25%", linkage="average").cut(k=3)
    assert header == ["name", "cluster", "silhouette"]
    assert rows == [
        [*map(str, row)] for row in zip(cut.analysis.data.names, cut.labels, cut.silhouettes, strict=True)
    ]


def test_what_was_filled_or_ignored_is_named_on_standard_error(file, capsys):
    main(["cluster", file, "--metric", "euclidean", "--window", "3"])
    said = capsys.readouterr().err
    assert "1 gap filled in 1 series: two peaks 1" in said
    assert "--window has no effect" in said


def test_k_takes_a_rule_and_a_second_opinion_is_added(file, capsys):
    header, *rows = printed(capsys, file, "--window", "25%", "--k", "silhouette", "--second-opinion", "pam")
    assert (
        {row[1] for row in rows}
        == {row[header.index("PAM (k-medoids) cluster")] for row in rows}
        == {"1", "2", "3"}
    )


def test_a_project_is_clustered_as_saved_or_with_changes(file, tmp_path, capsys):
    direct = printed(capsys, file, "--window", "25%", "--k", "4")
    printed(capsys, file, "--window", "25%", "--k", "4", "--output", tmp_path / "a.dendro")
    assert printed(capsys, tmp_path / "a.dendro") == direct
    assert (
        printed(capsys, tmp_path / "a.dendro", "--window", "0")
        == printed(capsys, file, "--window", "0", "--k", "4")
        != direct
    )


@pytest.mark.parametrize(
    ("content", "words", "said"),
    [
        (b"", [], "nothing in it"),
        (np.random.default_rng(0).bytes(2000), [], "text"),
        (b"name,t1,t2,t3\na,1,2,3\n", [], "series"),
        (b"name,t1,t2,t3\na,1,2,3\nb,1,two,3\nc,3,2,1\n", [], "two"),
        (b"name,t1,t2,t3\na,1,2,3\nb,3,2,1\n", ["--window", "wide"], "wide"),
        (b"name,t1,t2,t3\na,1,2,3\nb,3,2,1\n", ["--k", "5"], "from 1 to 2"),
        (b"name,t1,t2,t3\na,1,2,3\nb,3,2,1\n", ["--output", "a.doc"], ".csv"),
    ],
    ids=range(7),
)
def test_bad_input_gets_a_message_and_a_failing_exit(tmp_path, capsys, content, words, said):
    (tmp_path / "bad.csv").write_bytes(content)
    assert main(["cluster", str(tmp_path / "bad.csv"), *words]) == 1
    result = capsys.readouterr()
    assert said in result.err.splitlines()[-1]
    assert not result.out


def test_every_format_is_written_with_no_display(file, tmp_path):
    names = [
        f"out.{suffix}" for suffix in ("csv", "xlsx", "npy", "nwk", "png", "svg", "pdf", "html", "dendro")
    ]
    run = bare("-m", "explorer", "cluster", file, *(f"--output={name}" for name in names), cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert all((tmp_path / name).stat().st_size > 200 for name in names)


def test_figure_settings_are_options_and_stay_in_the_project(qapp, file, tmp_path):
    project = str(tmp_path / "a.dendro")
    words = "--title", "Load", "--hide", "key", "--hide", "cut", "--stage", "read"
    assert main(["cluster", str(file), *words, "--output", project]) == 0
    display = explorer.open_project(project).extras.view.display
    assert (display.figure.keywords, display.stage) == ({"title": "Load", "hide": ("key", "cut")}, "read")
    assert main(["cluster", project, "--x-title", "Hour", "--output", str(tmp_path / "a.svg")]) == 0
    assert all(f">{word}<" in (tmp_path / "a.svg").read_text("utf-8") for word in ("Load", "Hour"))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_with_no_display_the_window_points_to_cluster():
    run = bare("-m", "explorer")
    assert (run.returncode, "no display" in run.stderr, "cluster" in run.stderr) == (1, True, True)


def test_importing_the_package_loads_no_qt_and_no_slow_library():
    run = bare("-c", "import sys, explorer; print(*sys.modules)")
    assert not {"PySide6", "pandas", "sklearn", "scipy.stats", "distributed"} & set(run.stdout.split())
    assert "explorer.api" in run.stdout


@pytest.mark.parametrize("words", [["--version"], ["--help"], ["cluster", "--help"], ["inspect", "--help"]])
def test_help_is_printed(capsys, words):
    with pytest.raises(SystemExit, match="0"):
        main(words)
    assert "endrogram" in capsys.readouterr().out
