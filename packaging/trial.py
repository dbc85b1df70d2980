"""Installs what is in dist/ and uses it. It runs on Linux, through `python3 make.py trial`.

The figures and the pictures of the window are left in build/trial, to be looked at.
"""

import argparse
import csv
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from contents import ARM64, BUILD, DIST, HERE, emptied, is_mach_o, run
from macholib.MachO import MachO
from wine import fill_gaps, start_wine

ROOT = HERE.parent
SHOWN = BUILD / "trial"
PATIENCE_SECONDS = 600
OLDEST_PYTHON = "3.11"
DISPLAY = ":77"


@dataclass(frozen=True)
class Installed:
    """A copy of the program, and the words that start its command and its Python."""

    name: str
    command: Sequence[object]
    python: Sequence[object]
    environment: dict[str, str]
    folder: Path

    def output(self, *words: object) -> str:
        """Through pipes, as Python under Wine takes no other streams."""
        done = subprocess.run(
            [str(word) for word in words],
            env=self.environment,
            cwd=self.folder,
            input="",
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        check(done.returncode == 0, f"{words} gave {done.returncode}:\n{done.stderr}")
        return done.stdout


def check(holds: object, complaint: str) -> None:
    if not holds:
        raise SystemExit(f"Failed: {complaint}")


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        check(time.monotonic() < deadline, f"waited in vain for {what}")
        time.sleep(0.5)


def download(pattern: str) -> Path:
    found = list(DIST.glob(pattern))
    check(len(found) == 1, f"dist/ must hold one {pattern}. Run `python3 make.py package`.")
    return found[0]


def use(copy: Installed) -> None:
    """Paint the window on a first start, then cluster a file into the labels that a checkout gives, and draw it."""
    timing = copy.output(*copy.python, "-I", HERE / "probe.py", "window.png")
    shutil.copy(HERE / "trial.csv", copy.folder / "series.csv")
    outputs = [
        f"--output={name}" for name in ("labels.csv", "labels.xlsx", "tree.pdf", "tree.png", "work.dendro")
    ]
    copy.output(*copy.command, "cluster", "ser*.csv", "--metric=dtw", "--linkage=ward", "--k=4", *outputs)
    found = [f"cluster {label}" for label in _column(copy.folder / "labels.csv", "cluster")]
    check(found == _column(HERE / "trial.csv", "expected"), f"{copy.name} gave the labels {found}")
    text = subprocess.check_output(["pdftotext", copy.folder / "tree.pdf", "-"], text=True)
    check("Zürich" in text, f"the figure of {copy.name} has no names")
    copy.output(*copy.command, "inspect", "labels.xlsx")
    copy.output(*copy.python, "-I", "-c", "import sklearn.mixture, scipy.stats, pandas, tkinter")
    for picture in ("window.png", "tree.png"):
        shutil.copy(copy.folder / picture, SHOWN / f"{copy.name}-{picture}")
    print(f"{copy.name}: clusters, draws and paints; {timing.strip()}", flush=True)


def _column(path: Path, name: str) -> list[str]:
    return [row[name] for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())]


def windows(folder: Path) -> None:
    environment = start_wine(folder / "wine")
    run("wine", download("*-windows.exe"), "/S", env=environment)
    [home] = folder.glob("wine/drive_c/users/*/AppData/Local/Programs/Dendrogram Explorer")
    fill_gaps(home / "program")
    inside = r"%LOCALAPPDATA%\Programs\Dendrogram Explorer"
    (home / "run.cmd").write_text(f'@call "{inside}\\dendrogram-explorer.cmd" %*\n')
    copy = Installed(
        "windows", ["wine", "cmd", "/c", "run.cmd"], ["wine", home / "program/python.exe"], environment, home
    )
    use(copy)
    shortcuts = (
        "wine/drive_c/users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Dendrogram Explorer.lnk"
    )
    check(any(folder.glob(shortcuts)), "there is no Start menu entry")
    check(
        "launch.py" in copy.output("wine", "reg", "query", r"HKCU\Software\Classes", "/s"),
        ".dendro is not known",
    )

    copy.output("wine", home / "uninstall.exe", "/S")
    run("wineserver", "--wait", env=environment)
    check(
        not (home / "program").exists() and not any(folder.glob(shortcuts)),
        "the uninstaller left the program",
    )
    check(
        "Dendrogram" not in copy.output("wine", "reg", "query", r"HKCU\Software\Classes", "/s"),
        "keys are left",
    )
    check((home / "work.dendro").exists(), "the uninstaller took the user's work")
    run("wineserver", "--wait", env=environment)
    print("windows: uninstalls, and leaves the user's work")


@contextmanager
def virtual_screen() -> Iterator[str]:
    with subprocess.Popen(
        ["Xvfb", DISPLAY, "-displayfd", "1", "-screen", "0", "1440x900x24"], stdout=subprocess.PIPE
    ) as server:
        try:
            check(server.stdout.readline(), f"Xvfb did not start on {DISPLAY}")
            yield DISPLAY
        finally:
            server.terminate()


def linux(folder: Path) -> None:
    run("tar", "--extract", "--file", download("*-linux.tar.xz"), cwd=folder)
    bundle = (folder / "dendrogram-explorer").rename(folder / "moved élsewhere")
    path = emptied(folder / "path")
    for program in ("dirname", "readlink", "mkdir", "cat", "update-mime-database", "update-desktop-database"):
        (path / program).symlink_to(shutil.which(program))
    with virtual_screen() as display:
        environment = {"PATH": str(path), "HOME": str(folder), "DISPLAY": display, "LANG": "C.UTF-8"}
        copy = Installed(
            "linux", [bundle / "dendrogram-explorer"], [bundle / "program/bin/python"], environment, folder
        )
        use(copy)
        copy.output(bundle / "add-to-menu")
        run("desktop-file-validate", folder / ".local/share/applications/dendrogram-explorer.desktop")
        _crash(copy, bundle / "dendrogram-explorer-window")


def _crash(copy: Installed, launcher: Path) -> None:
    """Change a project in the window, and end the program as a fault in compiled code would."""

    def xdotool(*words: str) -> bool:
        command = [shutil.which("xdotool"), *words]
        return subprocess.call(command, env=copy.environment, stdout=subprocess.DEVNULL) == 0

    state = copy.folder / ".local/state/dendrogram-explorer"
    dialog = "search", "--onlyvisible", "--class", "Dialog"
    with subprocess.Popen([launcher, "work.dendro"], env=copy.environment, cwd=copy.folder) as program:
        try:
            wait_for(
                lambda: xdotool("search", "--onlyvisible", "--name", "work", "windowfocus"), "the window"
            )
            xdotool("sleep", "2", "key", "Right")
            wait_for(lambda: any(state.glob("recovery/*.dendro")), "a copy of the work")
        finally:
            program.send_signal(signal.SIGSEGV)
    wait_for(lambda: xdotool(*dialog), "the dialog")
    check("Segmentation fault" in (state / "failures.log").read_text(), "the log does not name the fault")
    recover = (
        "from explorer.ui.recovery import abandoned_copies, Progress; abandoned_copies()[0].open(Progress())"
    )
    copy.output(*copy.python, "-I", "-c", recover)
    print("linux: a crash gives a dialog and a log, and the work can be recovered")


def macos(folder: Path) -> None:
    """It cannot be run here. Each program in it must be for Apple silicon, and find its libraries."""
    run("unzip", "-q", download("*-macos.zip"), cwd=folder)
    present = {path.name for path in folder.rglob("*") if path.exists()}
    programs = list(filter(is_mach_o, folder.rglob("*")))
    for program in programs:
        parts = [part for part in MachO(program).headers if part.header.cputype == ARM64]
        check(parts, f"{program} is not for Apple silicon")
        for _, _, library in parts[0].walkRelocatables():
            in_macos = library.startswith(("/usr/lib/", "/System/"))
            check(in_macos or Path(library).name in present, f"{program} lacks {library}")
    print(
        f"macos: {len(programs)} programs and libraries are for Apple silicon and have what they link to; not run"
    )


def python(folder: Path) -> None:
    wheel = download("*.whl")
    requests = {
        "git": [f"git+{ROOT.as_uri()}"],
        "wheel-beside-aeon": [wheel, "aeon"],
        "lowest-versions": ["--resolution=lowest-direct", "--requirements", ROOT / "pyproject.toml", wheel],
    }
    for name, request in requests.items():
        venv = folder / name
        run("uv", "venv", "--quiet", f"--python={OLDEST_PYTHON}", venv)
        run("uv", "pip", "install", "--quiet", f"--python={venv}", *request)
        environment = {"HOME": str(venv), "QT_QPA_PLATFORM": "offscreen", "LANG": "C.UTF-8"}
        use(Installed(name, [venv / "bin/dendrogram-explorer"], [venv / "bin/python"], environment, venv))


def main() -> None:
    trials = {trial.__name__: trial for trial in (linux, windows, macos, python)}
    parser = argparse.ArgumentParser("make.py trial", description=__doc__)
    parser.add_argument("trials", nargs="*", choices=trials, help="All by default.")
    SHOWN.mkdir(exist_ok=True)
    for name in parser.parse_args().trials or trials:
        with tempfile.TemporaryDirectory() as folder:
            trials[name](Path(folder))


if __name__ == "__main__":
    main()
