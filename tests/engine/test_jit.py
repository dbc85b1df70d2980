import os
import subprocess
import sys

SCRIPT = """
from kernels.outer import outer
print(outer(1), sum(outer.stats.cache_hits.values()))
"""
OUTER = """
from explorer.engine.core.jit import kernel
from kernels.inner import inner

@kernel()
def outer(x):
    return inner(x)
"""
INNER = """
from numba.extending import register_jitable

@register_jitable
def inner(x):
    return x + {}
"""


def test_kept_machine_code_is_never_stale_and_never_stops_a_run(tmp_path):
    def run(before=""):
        command = [sys.executable, "-B", "-c", before + SCRIPT]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    folder = tmp_path / "kernels"
    folder.mkdir()
    (folder / "outer.py").write_text(OUTER)
    (folder / "inner.py").write_text(INNER.format(1))
    if os.name == "posix":  # As on a full disk.
        assert run("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))") == ["2", "0"]
    assert [run(), run()] == [["2", "0"], ["2", "1"]]
    (folder / "inner.py").write_text(INNER.format(2))
    assert run() == ["3", "0"]
    for suffix in ("nbi", "nbc"):
        next(folder.glob(f"__pycache__/*.{suffix}")).write_bytes(b"")
        assert [run(), run()] == [["3", "0"], ["3", "1"]]
