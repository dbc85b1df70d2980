"""The command line's options, which are built from the registries. Their values are parsed as keywords are."""

import argparse
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from explorer import export
from explorer.engine import readers
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.params import Choice, Flag, Items, Keywords, Names, Number, Param
from explorer.engine.core.version import VERSION
from explorer.engine.data.prepare import PREPARATION
from explorer.engine.data.reshape import RESHAPING
from explorer.engine.data.steps import params_of
from explorer.engine.model.criteria import COUNT, DYNAMIC, HEIGHT, MIN_SIZE, NUMBERS
from explorer.engine.model.figure import FIGURE_PARAMS
from explorer.engine.model.keywords import TREE_OPTIONS, method_choices, method_params
from explorer.engine.model.shown import STAGES
from explorer.engine.model.view import TYPICALS
from explorer.engine.partitions import FLAT_METHODS
from explorer.engine.validity import RULES
from explorer.engine.writers.content import Size
from explorer.engine.writers.scripts import option_words

PROGRAM = "dendrogram-explorer"
THREADS = Number(
    "threads", "The number of threads", "How many cores to use; all by default.", low=1, whole=True
)


def as_option(keyword: Keyword) -> str:
    return " ".join(option_words(keyword))


def _add(group: Any, key: str, summary: str, **how: Any) -> None:
    group.add_argument(as_option(Keyword(key)), help=summary.replace("%", "%%"), default=None, **how)


def _add_params(group: Any, params: Mapping[str, Param]) -> None:
    for key, param in params.items():
        if isinstance(param, Flag):
            _add(group, key, param.summary, action="store_true")
        elif isinstance(param, Names):
            _add(group, key, f"{param.summary} Repeat it for each.", action="append", metavar="NAME")
        elif isinstance(param, Choice):
            _add(group, key, f"{param.summary} One of: {', '.join(param.options)}.", metavar="KEY")
        else:
            _add(
                group,
                key,
                param.summary,
                action="append" if isinstance(param, Items) else "store",
                metavar="VALUE",
            )


def _parser(command: str, description: str, files: str) -> argparse.ArgumentParser:
    usage = "%(prog)s FILE... [options]"
    parser = argparse.ArgumentParser(f"{PROGRAM} {command}".strip(), usage, description, allow_abbrev=False)
    parser.add_argument("paths", nargs=files, metavar="FILE", help="Data files, a folder, or a project file.")
    group = parser.add_argument_group("reading (guessed unless given)")
    _add_params(group, {option.key: option for option in readers.OPTIONS})
    return parser


def window_parser() -> argparse.ArgumentParser:
    about = "Open the window. Without one, use the commands `cluster` and `inspect`; each has --help."
    parser = _parser("", about, "*")
    parser.add_argument("--version", action="version", version=f"Dendrogram Explorer {VERSION}")
    return parser


def inspect_parser() -> argparse.ArgumentParser:
    return _parser("inspect", "Show how the files are read.", "+")


def cluster_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "cluster", "Cluster the series, and print each one's name, cluster and silhouette as CSV.", "+"
    )
    about = "Place the series of the files after a project in its clusters, instead of repeating it on them."
    _add(parser, "assign", about, action="store_true")
    _add_params(parser.add_argument_group("reshaping"), params_of(RESHAPING))
    _add_params(parser.add_argument_group("preparation"), params_of(PREPARATION))
    tree = parser.add_argument_group("tree")
    _add_params(tree, method_choices() | method_params() | TREE_OPTIONS)
    _add(tree, THREADS.key, THREADS.summary, type=_parsing(THREADS), metavar="N")
    _add(tree, "try_anyway", "Go on even if the free memory seems too little.", action="store_true")

    cut = parser.add_argument_group("cut (the recommended one unless given)")
    ways = cut.add_mutually_exclusive_group()
    _add(ways, COUNT.key, f"The number of clusters, or a rule: {', '.join(RULES)}.")
    _add(ways, HEIGHT.key, HEIGHT.summary, type=_parsing(HEIGHT), metavar="H")
    _add(ways, DYNAMIC.key, DYNAMIC.summary, type=_parsing(DYNAMIC), metavar="DEPTH")
    _add(cut, MIN_SIZE.key, MIN_SIZE.summary, type=_parsing(MIN_SIZE), metavar="N")
    _add(cut, NUMBERS.key, NUMBERS.summary, metavar="LIST")

    output = parser.add_argument_group("output")
    about = "Write this file instead; its suffix picks the format. It may be repeated."
    _add(output, "output", about, action="append", type=Path, metavar="FILE")
    _add_params(output, {"content": export.content_choice()})
    _add(output, "size", "Of a figure, in pixels.", type=_size, metavar="WxH")
    _add(output, "stage", "The stage at which figures and tables show the series.", choices=list(STAGES))
    _add(output, "typical", "The typical curve in figures and tables.", choices=list(TYPICALS))
    about = f"Add this method's clusters to the membership. One of: {', '.join(FLAT_METHODS)}."
    _add(output, "second_opinion", about, metavar="KEY")
    _add_params(parser.add_argument_group("figures and the report"), FIGURE_PARAMS)
    return parser


def _parsing(param: Number) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            return param.parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse


def _size(text: str) -> Size:
    if not (match := re.fullmatch(r"(\d+)[x×](\d+)", text)):
        raise argparse.ArgumentTypeError("give it as in 2400x1400")
    return int(match[1]), int(match[2])


def reading_options(given: Keywords) -> dict[str, Any]:
    """A list option given once may hold several values with commas between."""
    options = {option.key: given[option.key] for option in readers.OPTIONS if option.key in given}
    return {
        key: value[0] if isinstance(value, list) and len(value) == 1 else value
        for key, value in options.items()
    }
