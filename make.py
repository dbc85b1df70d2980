"""`python3 make.py run`, `test`, `check`, `bench`, `package` or `trial`. Each sets up what it needs first."""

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
PEERS += "quitefastmst", "tsdistances", "typeguard", "wildboar"

# What builds and tries the downloads: from conda-forge, and each program with the Debian package that has it.
TOOLS = "python=3.13", "uv", "pillow", "resvg", "macholib"
TO_BUILD = {"makensis": "nsis", "strip": "binutils", "xz": "xz-utils", "zip": "zip"}
TO_TRY = {
    "wine": "wine",
    "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "pdftotext": "poppler-utils",
    "desktop-file-validate": "desktop-file-utils",
    "update-mime-database": "shared-mime-info",
    "unzip": "unzip",
}


def run(*command: object) -> None:
    if code := subprocess.call([str(word) for word in command]):
        raise SystemExit(code)


def install_system_packages(missing: list[str]) -> None:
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


def missing_packages(libraries: dict[str, str]) -> list[str]:
    missing = [package for library, package in libraries.items() if not ctypes.util.find_library(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if subprocess.call([sys.executable, "-c", "import ensurepip"], stderr=subprocess.DEVNULL):
        missing.append("python3-venv")
    return missing


def set_up(libraries: dict[str, str], extras: str = "") -> None:
    if sys.platform == "linux":
        install_system_packages(missing_packages(libraries))
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    if not (stamp := VENV / f"installed-{recipe[:16]}").exists():
        print("Installing into .venv. This happens once, and takes a minute or two.", flush=True)
        run(sys.executable, "-m", "venv", VENV)
        run(BIN / "python", "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}")
        run(BIN / "python", "-m", "compileall", "-q", ROOT / "explorer")
        stamp.touch()


def run_packaging(script: str, programs: dict[str, str], *arguments: str) -> None:
    """The tools get an environment of their own, under build/."""
    if sys.platform != "linux" or not shutil.which("micromamba"):
        raise SystemExit("The downloads are built on Linux, and need micromamba.")
    install_system_packages([package for name, package in programs.items() if not shutil.which(name)])
    tools = ROOT / "build/tools"
    if not tools.exists():
        run("micromamba", "create", "-yq", "--override-channels", "-c", "conda-forge", "-p", tools, *TOOLS)
    os.environ["PATH"] = f"{tools / 'bin'}:{os.environ['PATH']}"
    run(tools / "bin/python", ROOT / "packaging" / script, *arguments)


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
    elif task == "package":
        run_packaging("build.py", TO_BUILD, *arguments)
    elif task == "trial":
        install_system_packages(missing_packages(OFFSCREEN | ON_SCREEN))
        run_packaging("trial.py", TO_TRY, *arguments)
    else:
        raise SystemExit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
