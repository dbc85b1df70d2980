"""No way of writing replaces a source, or a good file with a bad one."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import explorer
from explorer.cli import main
from explorer.engine.model.view import SavedView
from explorer.export import CONTENTS

RELEASED = Path(__file__).parents[2] / "released/projects"
TABLE = "name,t1,t2,t3\na,1,2,3\nb,3,2,1\nc,1,3,2\n"
posix = pytest.mark.skipif(os.name != "posix", reason="It uses POSIX limits, signals or devices.")

FULL_DISK = """
import os, resource, sys, numpy as np, explorer
from pathlib import Path

cut = explorer.cluster(np.random.default_rng(0).random((127, 9))).cut(k=3)
exports = [(path.stem, path) for path in map(Path, sys.argv[1:])]
for key, path in exports:
    explorer.save(cut, path, key)
for key, path in exports:
    good = path.read_bytes()
    for limit in (len(good) // 20, len(good) * 9 // 10):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        try:
            explorer.save(cut, path, key)
        except explorer.InputError as error:
            print(path, "Nothing was changed" in str(error) and path.read_bytes() == good)
assert len(os.listdir()) == len(exports)
"""


@posix
def test_every_format_leaves_the_old_file_whole_on_a_full_disk(tmp_path):
    keys = "workbook", "membership", "distances", "newick", "linkage", "heatmap", "report", "project"
    names = [key + suffix for key in keys for suffix in CONTENTS[key].suffixes]
    run = subprocess.run(
        [sys.executable, "-c", FULL_DISK, *names], cwd=tmp_path, capture_output=True, text=True
    )
    assert "Traceback" not in run.stderr, run.stderr
    assert run.stdout.splitlines() == [f"{name} True" for name in names for _ in range(2)]


@posix
def test_what_a_killed_save_leaves_is_removed_by_the_next(tmp_path):
    script = "import os, explorer; os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
    script += "explorer.save(explorer.cluster([[0], [1]]), 'a.csv')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    assert [path.suffix for path in tmp_path.iterdir()] == [".part"]
    explorer.save(explorer.cluster([[0], [1]]), tmp_path / "b.nwk")
    assert [path.name for path in tmp_path.iterdir()] == ["b.nwk"]


@posix
def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(tmp_path / "a.csv")
    with pytest.raises(explorer.InputError, match="not a file"):
        explorer.save(explorer.cluster([[0], [1]]), tmp_path / "a.csv")


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full.")
@pytest.mark.parametrize("command", ["cluster", "inspect"])
def test_printing_to_a_full_disk_gives_a_message(command):
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, "-m", "explorer", command, RELEASED / "named.dendro"]
        run = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].endswith("Could not write the output: No space left on device.")


@pytest.mark.parametrize("moved", [False, True])
def test_a_project_does_not_overwrite_its_source(tmp_path, capsys, moved):
    folder = tmp_path / "here"
    folder.mkdir()
    (folder / "data.csv").write_text(TABLE)
    assert main(["cluster", str(folder / "data.csv"), "--output", str(folder / "p.dendro")]) == 0
    folder = folder.rename(tmp_path / "there") if moved else folder
    for name, status in (
        ("data.csv", 1),
        ("other.csv", 0),
        ("other.csv", 0),
        ("p.dendro", 0),
        ("data.csv", 1),
    ):
        assert main(["cluster", str(folder / "p.dendro"), "--output", str(folder / name)]) == status
    assert "is an input" in capsys.readouterr().err
    assert (folder / "data.csv").read_text() == TABLE


def test_a_version_1_project_does_not_overwrite_the_file_that_its_title_names(tmp_path):
    (tmp_path / "peaks.csv").write_text(TABLE)
    explorer.save(explorer.open_project(RELEASED / "named.dendro"), tmp_path / "anew.dendro")
    for path in (RELEASED / "named.dendro", tmp_path / "anew.dendro"):
        with pytest.raises(explorer.InputError, match="is an input"):
            explorer.save(explorer.open_project(path), tmp_path / "peaks.csv")


def test_names_and_the_view_survive_the_api_and_the_command_line(tmp_path):
    path = Path(shutil.copy(RELEASED / "named.dendro", tmp_path))
    first = explorer.open_project(path)
    explorer.save(first, path)
    assert main(["cluster", str(path), "--exclude", "one peak 1", "--output", str(path)]) == 0
    last = explorer.open_project(path)
    for label, name in enumerate(first.cluster_names[1:], start=1):
        assert last.cluster_names[last.labels[first.members(label)[-1]]] == name
    assert "third" in last.cluster_names
    assert replace(last.extras.view, zoom=first.extras.view.zoom) == first.extras.view != SavedView()


@pytest.mark.parametrize("name", ["by-hand", "tied-counts", "sample"])
def test_another_leaf_order_keeps_a_projects_clusters(tmp_path, name):
    path = RELEASED / f"{name}.dendro"
    assert (
        main(["cluster", str(path), "--leaf-order", "optimal", "--output", str(tmp_path / "a.dendro")]) == 0
    )
    assert (
        adjusted_rand_score(
            explorer.open_project(path).labels, explorer.open_project(tmp_path / "a.dendro").labels
        )
        == 1
    )


def test_a_flipped_bit_in_an_arrays_header_gives_a_message(tmp_path):
    explorer.save(explorer.cluster(np.random.default_rng(0).random((40, 200))), path := tmp_path / "a.dendro")
    good = path.read_bytes()
    header = good.index(b"{'descr'")
    for place in range(header - 4, header + 70):
        path.write_bytes(good[:place] + bytes([good[place] ^ 1 << place % 7]) + good[place + 1 :])
        with pytest.raises(explorer.InputError, match="damaged"):
            explorer.open_project(path)


def test_mistaken_arguments_are_explained(tmp_path, capsys):
    with pytest.raises(explorer.InputError, match="Only a cut or an analysis"):
        explorer.save(np.eye(3), tmp_path / "a.csv")
    assert main(["cluster", "more.csv", str(RELEASED / "named.dendro")]) == 1
    assert "before any files" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name.")
def test_a_file_name_that_is_not_utf_8_is_read_and_written_out(qapp, tmp_path):
    folder = tmp_path / "towns"
    folder.mkdir()
    for at, name in enumerate((b"K\xf6ln.csv", b"Bonn.csv", b"Ulm.csv")):
        (folder / os.fsdecode(name)).write_text(f"year,value\n2001,1\n2002,{at}\n2003,4\n2004,2\n")
    cut = explorer.cluster(explorer.load(folder)).cut(k=2)
    for suffix in ("csv", "xlsx", "nwk", "svg", "html", "dendro"):
        explorer.save(cut, tmp_path / f"a.{suffix}")
    assert "Köln" in (tmp_path / "a.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--leaf-order", "optimal"], "limited to 10,000"),
        (["--output", "a.png", "--size", "90000x9000"], "too large"),
        (["--output", "a.png", "--content", "tall"], "too large"),
    ],
)
def test_what_is_too_large_is_refused_before_any_distance(tmp_path, capsys, monkeypatch, words, said):
    monkeypatch.delattr("explorer.engine.model.stages.pairwise")
    np.save(tmp_path / "many.npy", np.random.default_rng(0).random((10_001, 3)))
    assert main(["cluster", str(tmp_path / "many.npy"), *words]) == 1
    assert said in capsys.readouterr().err
