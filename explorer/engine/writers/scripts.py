"""Python and shell lines that reproduce a result."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from explorer.engine.core.errors import Keyword
from explorer.engine.core.params import TextTable
from explorer.engine.model.analysis import Partition
from explorer.engine.model.criteria import NUMBERS, ByNodes, cut_keywords
from explorer.engine.model.keywords import keywords_of


def option_words(keyword: Keyword) -> list[str]:
    """A keyword as the command line spells it."""
    flag = "--" + keyword.key.replace("_", "-")
    if keyword.value is None or keyword.value is True:
        return [flag]
    value = str(keyword.value)
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]


def needs_project(cut: Partition) -> bool:
    """Whether the result cannot be stated as files and options: a cut by hand, or data that is in no file."""
    source = cut.analysis.source
    in_no_file = not source.paths or bool(source.project) or "" in _keywords(cut).values()
    return isinstance(cut.criterion, ByNodes) or in_no_file


def _keywords(cut: Partition) -> dict[str, Any]:
    """A table is given by its file."""
    files = {key: value.path for key, value in cut.spec.reshaping.items() if isinstance(value, TextTable)}
    return keywords_of(cut.spec) | files


def _cut_keywords(cut: Partition) -> dict[str, Any]:
    """With the numbers that the clusters have kept through earlier changes."""
    numbers = cut.numbers[1:].tolist()
    return cut_keywords(cut.criterion) | ({} if numbers == sorted(numbers) else {NUMBERS.key: numbers})


def as_python(cut: Partition, project: str | None = None) -> str:
    if project:
        lines = [f"cut = explorer.open_project({project!r})"]
    else:
        data = cut.analysis.source
        paths = _absolute(cut)
        lines = [
            f"data = explorer.load({_arguments(repr(paths[0] if len(paths) == 1 else paths), data.options)})",
            f"analysis = explorer.cluster({_arguments('data', _keywords(cut))})",
            f"cut = analysis.cut({_arguments('', _cut_keywords(cut))})",
        ]
    return "\n".join(["import explorer", "", *lines, "print(cut.labels)", ""])


def as_command(cut: Partition, project: str | None = None) -> str:
    words = ["dendrogram-explorer", "cluster", *([project] if project else _absolute(cut))]
    options = {} if project else {**cut.analysis.source.options, **_keywords(cut), **_cut_keywords(cut)}
    if NUMBERS.key in options:
        options[NUMBERS.key] = ",".join(map(str, options[NUMBERS.key]))
    for key, value in options.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            words += option_words(Keyword(key, each))
    return " ".join(map(_for_powershell, words)) if os.name == "nt" else shlex.join(words)


def _for_powershell(word: str) -> str:
    return word if word.replace("-", "").isalnum() else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _absolute(cut: Partition) -> list[str]:
    return [str(Path(path).absolute()) for path in cut.analysis.source.paths]


def _arguments(first: str, keywords: Mapping[str, Any]) -> str:
    return ", ".join(filter(None, [first, *(f"{key}={value!r}" for key, value in keywords.items())]))
