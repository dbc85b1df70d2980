import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.model import project, stages
from explorer.engine.model.keywords import keywords_of
from explorer.engine.model.project import read_project

VERSION_1 = Path(__file__).parents[2] / "released/projects/version-1.dendro"


def rewritten(path, change=lambda described: None, **members):
    """A copy of the version 1 file, with its JSON changed or some arrays replaced."""
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(path, "w") as new:
        described = json.loads(old.read("project.json"))
        change(described)
        new.writestr("project.json", json.dumps(described))
        for name in old.namelist()[1:]:
            if name[:-4] in members:
                np.save(array := io.BytesIO(), members[name[:-4]])
            new.writestr(name, array.getvalue() if name[:-4] in members else old.read(name))
    return path


def test_a_version_1_file_opens_whole():
    found = read_project(VERSION_1, Progress())
    cut, data = found.run(Progress()), found.source
    assert list(data.names) == ["Zürich", "北京", "=1+1", "007", "late", "gappy", "dropped"]
    assert list(data.classes) == ["up", "up", "down", "down", "up", "down", "up"]
    assert (data.axis.labels[0], data.starts[4], data.options) == ("2001", 4, {"decimal": "comma"})
    assert data.series[5].ravel() == pytest.approx([6, np.nan, 4, 3, 2, 2.5], nan_ok=True)
    assert keywords_of(cut.spec) == {
        "normalize": "zscore",
        "metric": "dtw",
        "window": 1,
        "linkage": "average",
        "exclude": ("dropped",),
    }
    assert [
        sorted(data.names[row] for row in cut.members(label))
        for label in (0, cut.labels[0], cut.labels[1], cut.labels[2])
    ] == [["dropped", "late"], ["Zürich"], ["北京"], ["007", "=1+1", "gappy"]]
    assert cut.cluster_names[cut.labels[2]] == "falling"
    assert (cut.extras.view.display.stage, cut.extras.view.tab) == ("read", "members")


@pytest.mark.parametrize(
    ("data", "options", "recipe"),
    [
        (
            cylinder_bell_funnel(60, 20),
            {"window": "15%", "smooth": 3, "leaf_order": "optimal"},
            {"height": 3.0},
        ),
        (cylinder_bell_funnel(60, 20), {"sample": 30}, {"k": 4, "min_size": 3}),
        (cylinder_bell_funnel(60, 20), {"linkage": "diana"}, {"dynamic": 2}),
        (np.array([1.0, 2, 1, 1, 2, 1]), {"metric": "precomputed", "merge_ties": True}, {"k": 4}),
        ([np.arange(8.0).reshape(4, 2), np.ones((3, 2)), np.eye(2)], {}, {"k": 2}),
    ],
)
def test_a_project_gives_back_the_same_result(tmp_path, data, options, recipe):
    cut = explorer.cluster(data, **options).cut(**recipe)
    explorer.save(cut, tmp_path / "work.dendro")
    again = explorer.open_project(tmp_path / "work.dendro")
    assert again.analysis.spec == cut.analysis.spec
    assert np.array_equal(again.analysis.linkage_matrix, cut.analysis.linkage_matrix)
    assert np.array_equal(again.labels, cut.labels)
    assert np.array_equal(again.silhouettes, cut.silhouettes, equal_nan=True)


def test_a_long_computation_is_not_repeated(tmp_path, monkeypatch):
    cut = explorer.cluster(cylinder_bell_funnel(30, 20)).cut(k=3)
    monkeypatch.setattr(project, "QUICK_SECONDS", 0)
    explorer.save(cut, tmp_path / "work.dendro")
    monkeypatch.delattr(stages, "pairwise")
    monkeypatch.delattr(stages, "build_tree")
    assert np.array_equal(explorer.open_project(tmp_path / "work.dendro").silhouettes, cut.silhouettes)


@pytest.mark.parametrize(
    ("change", "members", "words"),
    [
        (lambda described: described.update(version=3), {}, "newer"),
        (lambda described: described["data"]["names"].pop(), {}, "damaged"),
        (lambda described: described["cut"].update(nodes=[10**30]), {}, "damaged"),
        (lambda described: described["cut"].update(k=float("inf"), nodes=None), {}, "damaged"),
        (lambda described: described["settings"].update(exclude=[]), {}, "damaged"),
        (lambda described: described["settings"].update(metric="psychic"), {}, "psychic"),
        (lambda described: None, {"children": np.zeros((4, 2), int)}, "damaged"),
        (lambda described: None, {"offsets": np.arange(8) * 10**9}, "damaged"),
        (lambda described: None, {"heights": np.full(4, np.nan)}, "damaged"),
        (lambda described: None, {"rows": np.array([print], object)}, "damaged"),
    ],
)
def test_an_unsound_file_gets_a_clear_message(tmp_path, change, members, words):
    with pytest.raises(explorer.InputError, match=words):
        explorer.open_project(rewritten(tmp_path / "bad.dendro", change, **members))


def test_an_oversized_file_is_refused_unread(monkeypatch):
    monkeypatch.setattr("explorer.engine.model.archive.JSON_LIMIT", 100)
    with pytest.raises(explorer.InputError, match="more than any project"):
        explorer.open_project(VERSION_1)


def test_a_file_cannot_name_a_scheduler(tmp_path):
    path = rewritten(
        tmp_path / "a.dendro", lambda described: described["settings"].update(scheduler="tcp://127.0.0.1:1")
    )
    assert read_project(path, Progress()).spec.scheduler == ""


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.integers(0, VERSION_1.stat().st_size - 1), st.integers(1, 255), st.booleans())
def test_damage_anywhere_gives_the_same_result_or_a_message(tmp_path, place, flip, truncate):
    content = bytearray(VERSION_1.read_bytes())
    content[place] ^= flip
    (tmp_path / "a.dendro").write_bytes(content[:place] if truncate else content)
    try:
        labels = explorer.open_project(tmp_path / "a.dendro").labels
    except explorer.InputError:
        return
    assert np.array_equal(labels, explorer.open_project(VERSION_1).labels)


SAVE = """
import os, resource, signal, sys, explorer
cut = explorer.open_project(sys.argv[1])
{trouble}
try:
    explorer.save(cut, sys.argv[2])
except explorer.InputError as error:
    print(error)
"""


@pytest.mark.skipif(os.name != "posix", reason="It uses POSIX limits and signals.")
@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        (
            "resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900))",
            "Nothing was changed",
        ),  # As on a full disk.
        ("os.chmod('.', 0o555); os.geteuid() or os.seteuid(65534)", "Nothing was changed"),
        ("os.fsync = lambda file: os.kill(os.getpid(), signal.SIGKILL)", ""),
    ],
)
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, trouble, said):
    (tmp_path / "work.dendro").write_bytes(b"the old project")
    command = [sys.executable, "-c", SAVE.format(trouble=trouble), VERSION_1, "work.dendro"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    tmp_path.chmod(0o755)
    assert (tmp_path / "work.dendro").read_bytes() == b"the old project"
    assert said in run.stdout
    assert run.returncode == (0 if said else -9)
    assert not said or len(list(tmp_path.iterdir())) == 1


def test_no_export_overwrites_an_input(tmp_path):
    (tmp_path / "data.csv").write_text("name,t1,t2,t3\na,1,2,3\nb,3,2,1\nc,1,3,2\n")
    (tmp_path / "link.csv").symlink_to(tmp_path / "data.csv")
    cut = explorer.cluster(explorer.load(tmp_path / "data.csv")).cut(k=2)
    for name in ("data.csv", "link.csv"):
        with pytest.raises(explorer.InputError, match="is an input"):
            explorer.save(cut, tmp_path / name)
    assert (tmp_path / "data.csv").read_text().startswith("name,t1")


def test_version_2_opens_whole():
    cut = explorer.open_project(Path(__file__).with_name("version-2.dendro"))
    assert cut.analysis.data.names == ["north", "south", "east", "west"]
    assert cut.analysis.data.annotations["coast"] == ["yes", "no", "yes", ""]
    assert (cut.labels.tolist(), cut.cluster_names) == ([2, 2, 1, 1], ["", "falling", "rising"])
    assert (cut.extras.pinned.k, cut.extras.earlier.labels.tolist()) == (3, [1, 1, 2, 2])
    assert cut.extras.view.display.figure.title == "Regions"
