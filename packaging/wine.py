"""A Windows to try the installer on. The gaps of Wine 8, which Windows does not have, are filled here alone."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from contents import WINDOWS, conda_packages, run


def start_wine(prefix: Path) -> dict[str, str]:
    """Gives its environment. There is no display in it, as Qt aborts under Wine with one."""
    environment = {
        "PATH": os.defpath,
        "HOME": str(prefix.parent),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase,bcryptprimitives=n,b;mscoree,mshtml,winemenubuilder.exe=",
    }
    run("wine", "winecfg", "-v", "win10", env=environment)
    return environment


def fill_gaps(program: Path) -> None:
    packages = conda_packages(WINDOWS, "--no-deps", "ucrt", "icu")
    for library in (
        packages["ucrt"] / "ucrtbase.dll",
        *packages["icu"].glob("Library/bin/icu[ud]?[0-9]*.dll"),
    ):
        shutil.copy(library, program)
    [icu] = program.glob("icuuc[0-9]*.dll")
    version = icu.stem.removeprefix("icuuc")
    listing = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", icu], text=True)
    names = re.findall(rf"\] (\w+)_{version}$", listing, re.MULTILINE)
    _forward(program / "icuuc.dll", {name: f"{icu.stem}.{name}_{version}" for name in names})
    _forward(program / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
    (program / "DLLs/_wmi.pyd").unlink()


def _forward(library: Path, exports: dict[str, str]) -> None:
    """Make a library whose functions are those of others."""
    definition = library.with_suffix(".def")
    definition.write_text("EXPORTS\n" + "".join(f"{name} = {target}\n" for name, target in exports.items()))
    run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, definition)
