"""What goes into a download: conda-forge's Python, the project's wheel with its requirements, and their licences."""

import hashlib
import importlib.util
import json
import os
import py_compile
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
DIST = HERE.parent / "dist"
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
"""The one that builds, so that its bytecode suits the downloads."""
OLDEST_MACOS = "13.0"
ARM64 = 0x0100000C
ONE_AT_A_TIME = threading.Lock()
"""For micromamba, whose runs share a folder of packages."""


@dataclass(frozen=True)
class System:
    conda_platform: str
    wheel_platform: str
    standard_library: str


WINDOWS = System("win-64", "x86_64-pc-windows-msvc", "Lib")
LINUX = System("linux-64", "x86_64-manylinux_2_34", f"lib/python{PYTHON}")
MACOS = System("osx-arm64", "aarch64-apple-darwin", f"lib/python{PYTHON}")

UNUSED_PACKAGES = re.compile(
    "pip|readline|ncurses|ld_impl.*|libpython|libsqlite|libgcc|libgomp|zstd|tzdata|ucrt|ca-cert.*"
)
UNUSED_FILES = {
    "": "include share ssl etc libs Scripts Tools man lib/cmake lib/pkgconfig lib/terminfo lib/libpython* lib/*.sh "
    "Library/include Library/share Library/ssl Library/bin/*.exe **/*.pdb **/*.a **/*.lib **/__pycache__ "
    "**/*sqlite3* **/itcl4* **/tdbc* Library/bin/api-ms-*",
    "{standard}": "test idlelib ensurepip turtledemo pydoc_data config-* lib-dynload/readline* lib-dynload/_curses*",
    "{standard}/site-packages": "bin **/tests **/*.pyi **/*.pxd **/*.pyx pyqtgraph/examples "
    "*.dist-info/direct_url.json sklearn/datasets/data sklearn/datasets/images",
}
QT_MODULES = "Core|Gui|Widgets|Svg|OpenGL|OpenGLWidgets|Test|DBus|XcbQpa|WaylandClient|WlShellIntegration"
"""Ours, those that pyqtgraph imports, and those that the plugins load."""
USED_OF_QT = re.compile(
    rf"(lib)?Qt6?({QT_MODULES})\..*|(lib)?pyside6\.abi3.*|libicu.*|.*140.*\.dll|_.*\.py|Qt|lib|plugins|support"
    r"|platforms|platformthemes|platforminputcontexts|iconengines|imageformats|wayland-(decoration|shell)-.*"
)
UNUSED_PLUGINS = re.compile("pdf|virtualkeyboard|eglfs|vnc|linuxfb|minimal|vkkhr|direct2d|tiff|webp")


def run(*command: object, **options: object) -> None:
    subprocess.run([str(word) for word in command], check=True, **options)


def remove(paths: Iterable[Path]) -> None:
    run("rm", "-rf", "--", *paths)


def emptied(folder: Path) -> Path:
    remove([folder])
    folder.mkdir(parents=True)
    return folder


def is_mach_o(path: Path) -> bool:
    """Whether it is a program or a library for macOS."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def conda_packages(system: System, *request: str) -> dict[str, Path]:
    """Each package's folder, as its makers built it. Installing would rewrite programs, and break their signatures."""
    prefix = BUILD / "conda" / system.conda_platform
    remove([prefix])
    versions = {"CONDA_OVERRIDE_WIN": "10", "CONDA_OVERRIDE_OSX": OLDEST_MACOS}
    options = "--yes", "--quiet", "--override-channels", "--channel=conda-forge", f"--prefix={prefix}"
    options += ("--platform", system.conda_platform)
    with ONE_AT_A_TIME:
        run("micromamba", "create", *options, *request, env=os.environ | versions)
    records = [json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json")]
    return {record["name"]: Path(record["extracted_package_dir"]) for record in records}


def assemble(system: System, wheel: Path, root: Path) -> None:
    """Fill `root` with a Python that runs from anywhere, and has the program installed."""
    for name, package in conda_packages(system, f"python={PYTHON}").items():
        if not UNUSED_PACKAGES.fullmatch(name):
            shutil.copytree(package, root, symlinks=True, dirs_exist_ok=True)
            remove([root / "info"])
            copy_licences(package / "info/licenses", root / "licences" / name)
    site = root / system.standard_library / "site-packages"
    target = f"--python={sys.executable}", f"--python-platform={system.wheel_platform}", f"--target={site}"
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    run(
        "uv",
        "pip",
        "install",
        "--quiet",
        "--only-binary=:all:",
        "--link-mode=copy",
        *target,
        wheel,
        env=environment,
    )
    _prune(system, root)
    _prune_qt(site / "PySide6")
    _gather_licences(site, root / "licences")
    shutil.copy(HERE / "launch.py", root)
    for source in list(site.parent.rglob("*.py")):
        _compile(source)


def _compile(source: Path) -> None:
    """Or the first start would. The three systems have most sources in common, so each is compiled once."""
    kept = BUILD / "bytecode" / PYTHON / hashlib.sha256(source.read_bytes()).hexdigest()
    if not kept.exists():
        timeless = py_compile.PycInvalidationMode.UNCHECKED_HASH  # Archives do not keep times exactly.
        py_compile.compile(str(source), str(kept), source.name, doraise=True, invalidation_mode=timeless)
    target = Path(importlib.util.cache_from_source(source))
    target.parent.mkdir(exist_ok=True)
    shutil.copy(kept, target)


def copy_licences(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)


def _prune(system: System, root: Path) -> None:
    for place, patterns in UNUSED_FILES.items():
        folder = root / place.format(standard=system.standard_library)
        remove(path for pattern in patterns.split() for path in folder.glob(pattern))
    remove(path for path in root.glob("bin/*") if path.name != f"python{PYTHON}")
    remove(path for path in root.glob("lib/python*") if path.is_symlink())


def _prune_qt(pyside: Path) -> None:
    for folder in ("", "lib", "plugins", "Qt", "Qt/lib", "Qt/plugins"):
        remove(path for path in (pyside / folder).glob("*") if not USED_OF_QT.fullmatch(path.name))
    remove(path for path in pyside.glob("**/plugins/*/*") if UNUSED_PLUGINS.search(path.name))


def _gather_licences(site: Path, licences: Path) -> None:
    """Qt's wheels lack the text of the LGPL, so it comes from the building system."""
    for record in site.glob("*.dist-info"):
        folder = licences / record.name.partition("-")[0]
        copy_licences(record / "licenses", folder)
        for inventory in record.glob(
            "sboms/*.spdx"
        ):  # Qt's list of the libraries inside it, with their notices.
            shutil.copy(inventory, licences)
        folder.mkdir(exist_ok=True)
        for path in (record / "METADATA", *record.glob("LICEN*"), *record.glob("COPYING*")):
            shutil.copy(path, folder)
    for name in ("LGPL-3", "GPL-3"):
        shutil.copy(Path("/usr/share/common-licenses", name), licences / f"{name}.txt")
    shutil.copy(HERE / "NOTICE.txt", licences)
