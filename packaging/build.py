"""Builds the downloads into dist/. It runs on Linux, through `python3 make.py package`."""

import argparse
import plistlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from contents import (
    ARM64,
    BUILD,
    DIST,
    HERE,
    LINUX,
    MACOS,
    OLDEST_MACOS,
    PYTHON,
    WINDOWS,
    assemble,
    conda_packages,
    copy_licences,
    emptied,
    is_mach_o,
    remove,
    run,
)
from macholib.MachO import MachO
from PIL import Image

NAME = "Dendrogram Explorer"
ICON = HERE.parent / "resources/icons/app.svg"
LARGEST_MB = 150
XCB_HELPERS = "xcb-util", *(f"xcb-util-{part}" for part in ("cursor", "image", "keysyms", "renderutil", "wm"))
"""Qt needs them, and many desktops do not have them."""


def windows(wheel: Path, version: str, quick: bool) -> Path:
    root = emptied(BUILD / "windows")
    assemble(WINDOWS, wheel, root)
    _save_icon(root / "app.ico")
    download = DIST / f"dendrogram-explorer-{version}-windows.exe"
    values = {"ROOT": root, "VERSION": version, "OUTPUT": download, "COMPRESSOR": "zlib" if quick else "lzma"}
    run(
        "makensis",
        "-V2",
        *(f"-D{key}={value}" for key, value in values.items()),
        HERE / "windows/installer.nsi",
    )
    return download


def linux(wheel: Path, version: str, quick: bool) -> Path:
    bundle = emptied(BUILD / "linux") / "dendrogram-explorer"
    shutil.copytree(HERE / "linux", bundle)
    root = bundle / "program"
    assemble(LINUX, wheel, root)
    run("strip", root / f"bin/python{PYTHON}", *root.glob("lib/python*/lib-dynload/*.so"))
    (root / "bin/python").symlink_to(f"python{PYTHON}")
    shutil.copy(ICON, root)
    for name, package in conda_packages(LINUX, "--no-deps", "icu", *XCB_HELPERS).items():
        copy_licences(package / "info/licenses", root / "licences" / name)
        for library in package.glob("lib/libxcb-*.so.?"):
            shutil.copy(library, root / LINUX.standard_library / "site-packages/PySide6/Qt/lib")
    download = DIST / f"dendrogram-explorer-{version}-linux.tar.xz"
    compressor = f"--use-compress-program=xz -T0 --x86 --lzma2=preset={0 if quick else 4}"
    run(
        "tar",
        "--create",
        compressor,
        "--owner=0",
        "--group=0",
        "--file",
        download,
        bundle.name,
        cwd=bundle.parent,
    )
    return download


def macos(wheel: Path, version: str, quick: bool) -> Path:
    app = emptied(BUILD / "macos") / f"{NAME}.app"
    root = app / "Contents"
    assemble(MACOS, wheel, root)
    shutil.copytree(HERE / "macos/MacOS", root / "MacOS")
    (root / f"bin/python{PYTHON}").rename(root / "MacOS/python")  # There, macOS takes it for the application.
    remove([root / "bin"])
    site = root / MACOS.standard_library / "site-packages"
    for library in filter(is_mach_o, site.rglob("*")):
        _drop_intel_code(library)
    for package in (
        "pandas",
        "scipy",
        "sklearn",
        "narwhals",
    ):  # A zip has no room; they compile on first use.
        remove((site / package).rglob("__pycache__"))
    (root / "Resources").mkdir()
    _save_icon(root / "Resources/app.icns")
    about = plistlib.loads((HERE / "macos/Info.plist").read_bytes())
    about |= {"CFBundleShortVersionString": version, "LSMinimumSystemVersion": OLDEST_MACOS}
    (root / "Info.plist").write_bytes(plistlib.dumps(about))
    download = DIST / f"dendrogram-explorer-{version}-macos.zip"
    run(
        "zip",
        "--quiet",
        "--recurse-paths",
        "--symlinks",
        "--no-dir-entries",
        "-1" if quick else "-6",
        download,
        app.name,
        cwd=app.parent,
    )
    return download


def _drop_intel_code(library: Path) -> None:
    """Each processor's part of a file is whole, and has a signature of its own."""
    [part] = [part for part in MachO(library).headers if part.header.cputype == ARM64]
    library.write_bytes(library.read_bytes()[part.offset : part.offset + part.size])


def _save_icon(target: Path) -> None:
    picture = target.with_suffix(".png")
    run("resvg", "--width=1024", ICON, picture)
    Image.open(picture).save(target)
    picture.unlink()


def main() -> None:
    builders = {builder.__name__: builder for builder in (linux, windows, macos)}
    parser = argparse.ArgumentParser("make.py package", description=__doc__)
    parser.add_argument("systems", nargs="*", choices=builders, help="All by default.")
    parser.add_argument("--quick", action="store_true", help="Compress lightly, and allow any size.")
    given = parser.parse_args()
    remove(DIST.glob("*.whl"))
    run("uv", "build", "--quiet", "--wheel", "--out-dir", DIST, HERE.parent)
    [wheel] = DIST.glob("*.whl")
    version = wheel.name.split("-")[1]
    systems = given.systems or builders
    remove(path for system in systems for path in DIST.glob(f"*-{system}.*"))
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(builders[system], wheel, version, given.quick) for system in systems]
    for job in jobs:
        megabytes = job.result().stat().st_size / 1e6
        print(f"{job.result().name}: {megabytes:.0f} MB")
        if megabytes >= LARGEST_MB and not given.quick:
            raise SystemExit(f"A download must be under {LARGEST_MB} MB.")


if __name__ == "__main__":
    main()
