"""The command line. Its options are built from the registries."""

import argparse
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from explorer import export
from explorer.engine import readers
from explorer.engine.core.errors import InputError, flag
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Choice, Flag, Names, Param
from explorer.engine.core.text import counted
from explorer.engine.data.prepare.options import PREPARATION
from explorer.engine.data.prepare.steps import SCALINGS
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.insight.members import membership
from explorer.engine.insight.second_opinion import FlatPartition
from explorer.engine.insight.typical import TYPICALS
from explorer.engine.metrics import METRICS
from explorer.engine.model.analysis import DYNAMIC, MIN_SIZE
from explorer.engine.model.pipeline import Pipeline
from explorer.engine.model.project import is_project, read_project
from explorer.engine.model.spec import KEYWORDS, LINKAGE_PREFIX, METHOD_PARAMS, TREE_OPTIONS, resolve, revised
from explorer.engine.partitions import FLAT_METHODS
from explorer.engine.validity import RULES
from explorer.engine.validity.silhouette import silhouette_band
from explorer.engine.writers.atomic import protect
from explorer.engine.writers.contents import TABLES, Result
from explorer.engine.writers.tables import Table, write_text
from explorer.qt import require_display

T = TypeVar("T")
NAME = "dendrogram-explorer"
CUT_WAYS = "k", "height", "dynamic"


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    commands = {"cluster": (_cluster_parser, _cluster), "inspect": (_inspect_parser, _inspect)}
    make_parser, run = commands[words.pop(0)] if words and words[0] in commands else (_window_parser, _window)
    given = {
        key: value
        for key, value in vars(make_parser().parse_intermixed_args(words)).items()
        if value is not None
    }
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return run(given)
    except (InputError, MemoryError) as error:
        print(f"{NAME}: {str(error) or 'The computer ran out of memory.'}", file=sys.stderr)
        return 1
    except ImportError as error:
        print(
            f"{NAME}: {error}. On Linux, `python3 make.py run` in a checkout installs Qt's libraries.",
            file=sys.stderr,
        )
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _add(group: Any, key: str, summary: str, choices: Iterable[str] = (), **how: Any) -> None:
    text = summary + (f" One of: {', '.join(choices)}." if choices else "")
    group.add_argument(flag(key), help=text.replace("%", "%%"), default=None, **how)


def _add_param(group: Any, key: str, param: Param, summary: str = "") -> None:
    if isinstance(param, Flag):
        _add(group, key, param.summary, action="store_true")
    elif isinstance(param, Names):
        _add(group, key, f"{param.summary} Repeat it for each.", action="append", metavar="NAME")
    else:
        _add(
            group,
            key,
            summary or param.summary,
            param.options if isinstance(param, Choice) else (),
            metavar="VALUE",
        )


def _parser(command: str, description: str, files: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"{NAME} {command}".strip(), "%(prog)s FILE... [options]", description, allow_abbrev=False
    )
    parser.add_argument("paths", nargs=files, metavar="FILE", help="Data files, a folder, or a project file.")
    group = parser.add_argument_group("reading (guessed unless given)")
    for option in readers.OPTIONS:
        _add(
            group,
            option.key,
            option.summary,
            option.choices or (),
            metavar="VALUE",
            action="append" if option.many else "store",
        )
    return parser


def _window_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "", "Open the window. Without one, use the commands `cluster` and `inspect`; each has --help.", "*"
    )
    parser.add_argument("--version", action="version", version=f"Dendrogram Explorer {version(NAME)}")
    return parser


def _inspect_parser() -> argparse.ArgumentParser:
    return _parser("inspect", "Show how the files are read.", "+")


def _cluster_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "cluster", "Cluster the series, and print each one's name, cluster and silhouette as CSV.", "+"
    )
    group = parser.add_argument_group("preparation")
    _add(group, "normalize", "The scaling.", SCALINGS, metavar="KEY")
    for param in PREPARATION:
        _add_param(group, param.key, param)
    group = parser.add_argument_group("tree")
    _add(group, "metric", "The distance between two series.", METRICS, metavar="KEY")
    _add(group, "linkage", "The distance between two clusters.", LINKAGES, metavar="KEY")
    for key, param in METHOD_PARAMS.items():
        methods = [*LINKAGES.values(), *(() if key.startswith(LINKAGE_PREFIX) else METRICS.values())]
        users = [method.key for method in methods if any(each.key == param.key for each in method.params)]
        _add_param(group, key, param, f"{param.summary} For {', '.join(users)}.")
    for param in TREE_OPTIONS:
        _add_param(group, param.key, param)
    _add(group, "threads", "How many cores to use; all by default.", type=int, metavar="N")
    group = parser.add_argument_group("cut (a suggested one unless given)")
    ways = group.add_mutually_exclusive_group()
    _add(ways, "k", f"The number of clusters, or a rule: {', '.join(RULES)}.")
    _add(ways, "height", "Make the merges up to this height.", type=float, metavar="H")
    _add(ways, DYNAMIC.key, DYNAMIC.summary, type=int, metavar="DEPTH")
    _add(group, MIN_SIZE.key, MIN_SIZE.summary, type=int, metavar="N")
    group = parser.add_argument_group("output")
    _add(
        group,
        "output",
        "Write this file instead; its suffix picks the format. It may be repeated.",
        action="append",
        type=Path,
        metavar="FILE",
    )
    _add(group, "content", "What to write, if not the usual for the suffix.", export.CONTENTS, metavar="KEY")
    _add(group, "size", "Of a figure, in pixels.", type=_size, metavar="WxH")
    group.add_argument("--typical", choices=list(TYPICALS), help="The typical curve in figures and tables.")
    _add(
        group, "second_opinion", "Add this method's clusters to the membership.", FLAT_METHODS, metavar="KEY"
    )
    return parser


def _size(text: str) -> export.Size:
    if not (match := re.fullmatch(r"(\d+)[x×](\d+)", text)):
        raise argparse.ArgumentTypeError("give it as in 2400x1400")
    return int(match[1]), int(match[2])


def _reading(given: dict[str, Any]) -> dict[str, Any]:
    """A list option given once may hold several values with commas between."""
    options = {option.key: given[option.key] for option in readers.OPTIONS if option.key in given}
    return {
        key: value[0] if isinstance(value, list) and len(value) == 1 else value
        for key, value in options.items()
    }


def _window(given: dict[str, Any]) -> int:
    require_display()
    from explorer.ui import app

    return app.main(given["paths"], _reading(given))


def _inspect(given: dict[str, Any]) -> int:
    if is_project(given["paths"]):
        project = read_project(given["paths"][0], Progress())
        print(
            f"{readers.describe(project.data)}\nSettings: {dict(project.options)}\nCut: {dict(project.recipe)}"
        )
    else:
        print(readers.inspect(given["paths"], **_reading(given)))
    return 0


def _cluster(given: dict[str, Any]) -> int:
    outputs, content = given.get("output", []), given.get("content")
    for path in outputs:  # Before the long part.
        export.content_for(path, content)
        protect(path, given["paths"])
    if not outputs and content not in (None, *TABLES):
        raise InputError(
            f"Only a table can be printed ({', '.join(TABLES)}). Give --output for anything else."
        )
    progress = Progress(given.get("threads"))
    result = _watched(lambda: _result(given, progress), progress)
    cut = result.cut
    mean = cut.scores.mean
    _say(
        f"{cut.analysis.settings.summary}: {counted(cut.k, 'cluster')}, silhouette "
        + ("not defined" if mean != mean else f"{mean:.2f} ({silhouette_band(mean)})")
    )
    for path in outputs:
        export.prepare_to_draw(path, content)
        _watched(partial(export.save, result, path, content, progress, given.get("size")), progress)
    if not outputs:
        if content or result.opinion:
            table = TABLES[content or "membership"].make(result, progress)
        else:
            columns = membership(cut)
            table = Table.of(
                {
                    key: columns[key]
                    for key in ("name", "cluster", "silhouette", "placement")[: 3 + cut.analysis.approximate]
                }
            )
        write_text(sys.stdout, table, progress)
        sys.stdout.flush()
    return 0


def _result(given: dict[str, Any], progress: Progress) -> Result:
    changes = {key: given[key] for key in KEYWORDS if key in given}
    recipe = {key: given[key] for key in (*CUT_WAYS, MIN_SIZE.key) if key in given}
    view = {"typical": given["typical"]} if "typical" in given else {}
    names, stored = {}, None
    if is_project(given["paths"]):
        project = read_project(given["paths"][0], progress)
        data, options = project.data, revised(project.data, project.options, changes)
        names, view, stored = (
            dict(project.names),
            {**project.view, **view},
            None if changes else project.stored,
        )
        if not any(way in recipe for way in CUT_WAYS):
            kept = {
                key: value
                for key, value in project.recipe.items()
                if not changes or key not in ("height", "nodes")
            }
            recipe = kept | recipe
    else:
        data, options = readers.load(given["paths"], progress=progress, **_reading(given)), changes
    _say(readers.describe(data))
    settings = resolve(data, options)
    used = {*settings.metric_values, *settings.linkage_values, *settings.keywords}
    for key in sorted(set(changes) & set(METHOD_PARAMS) - used):
        _say(f"{flag(key)} has no effect with this metric and linkage")
    analysis = Pipeline().run(data, settings, progress, stored=stored)
    analysis.summed(progress)
    cut = analysis.cut(**recipe, progress=progress)
    cut.score(progress)
    for note in (*analysis.notes, cut.caveat):
        _say(str(note))
    opinion = FlatPartition(cut, given["second_opinion"], {}, progress) if "second_opinion" in given else None
    return Result(cut, names, view, opinion)


def _say(text: str) -> None:
    if text:
        print(
            ("\r\033[K" if sys.stderr.isatty() else "") + "".join(filter(str.isprintable, text)),
            file=sys.stderr,
        )


def _watched(work: Callable[[], T], progress: Progress) -> T:
    """Run the work on a thread, so that this one can show progress and take Ctrl-C."""
    live = sys.stderr.isatty()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        try:
            while not wait([running], 0.2 if live else 2).done:
                print(
                    f"\r\033[K{progress.status}" if live else progress.status,
                    end="" if live else "\n",
                    file=sys.stderr,
                    flush=True,
                )
        except KeyboardInterrupt:
            progress.cancel()
            raise
    if live:
        print("\r\033[K", end="", file=sys.stderr)
    return running.result()
