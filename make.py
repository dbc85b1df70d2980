"""`python3 make.py run`, `test`, `check` or `bench`. Each sets up what it needs first, in .venv."""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")

# What Qt loads on Linux: each library, and the Debian package that has it.
OFFSCREEN = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "glib-2.0": "libglib2.0-0",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "X11": "libx11-6",
    "xkbcommon": "libxkbcommon0",
}
XCB = {"cursor": 0, "icccm": 4, "image": 0, "keysyms": 1, "randr": 0, "render": 0, "render-util": 0}
XCB |= {"shape": 0, "shm": 0, "sync": 1, "util": 1, "xfixes": 0, "xkb": 1}
ON_SCREEN = {"X11-xcb": "libx11-xcb1", "xkbcommon-x11": "libxkbcommon-x11-0"}
ON_SCREEN |= {f"xcb-{name}": f"libxcb-{name}{version}" for name, version in XCB.items()}

# Installed without their requirements, since aeon's would take numba, NumPy and pandas back to older releases.
PEERS = "aeon", "dtaidistance", "fastcluster", "tslearn", "deprecated", "wrapt"


def run(*command: object) -> None:
    if code := subprocess.call([str(word) for word in command]):
        raise SystemExit(code)


def install_system_packages(libraries: dict[str, str]) -> None:
    missing = [package for library, package in libraries.items() if not ctypes.util.find_library(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if subprocess.call([sys.executable, "-c", "import ensurepip"], stderr=subprocess.DEVNULL):
        missing.append("python3-venv")
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not shutil.which("apt-get") or (
        sudo and (not shutil.which("sudo") or subprocess.call([*sudo, "true"]))
    ):
        line = f"sudo apt-get install {' '.join(missing)}"
        raise SystemExit(
            f"Some system packages are missing. On Debian or Ubuntu, install them with:\n  {line}"
        )
    run(*sudo, "apt-get", "update", "-qq")
    run(
        *sudo,
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "install",
        "-yqq",
        "--no-install-recommends",
        *missing,
    )


def set_up(libraries: dict[str, str], extras: str = "") -> None:
    if sys.platform == "linux":
        install_system_packages(libraries)
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    if not (stamp := VENV / f"installed-{recipe[:16]}").exists():
        print("Installing into .venv. This happens once, and takes a minute or two.", flush=True)
        run(sys.executable, "-m", "venv", VENV)
        run(BIN / "python", "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}")
        run(BIN / "python", "-m", "compileall", "-q", ROOT / "explorer")
        stamp.touch()


def main(task: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit("Dendrogram Explorer needs Python 3.11 or later.")
    if task == "run":
        set_up(OFFSCREEN | ON_SCREEN)
        run(BIN / "python", "-m", "explorer", *arguments)
        return
    os.chdir(ROOT)
    if task == "test":
        set_up(OFFSCREEN, "[dev]")
        run(BIN / "python", "-m", "pytest", *(arguments or ("-q", "-n", "2", "--dist", "loadfile")))
    elif task == "check":
        set_up(OFFSCREEN, "[dev]")
        run(BIN / "ruff", "check", ".")
        run(BIN / "ruff", "format", "--check", ".")
        run(BIN / "mypy")
        run(BIN / "lint-imports")
    elif task == "bench":
        set_up(OFFSCREEN, "[dev]")
        run(BIN / "python", "-m", "pip", "install", "--quiet", "--no-deps", *PEERS)
        run(BIN / "python", "-m", "benchmarks", *arguments)
    else:
        raise SystemExit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
