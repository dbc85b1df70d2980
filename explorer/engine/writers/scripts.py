"""Python and shell lines that reproduce a result."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from explorer.engine.core.errors import flag
from explorer.engine.model.partition import Partition
from explorer.engine.model.project import is_project


def needs_project(cut: Partition) -> bool:
    """Whether the result cannot be stated as files and options: a cut by hand, or data that is in no file."""
    paths = cut.analysis.data.paths
    return "nodes" in cut.recipe or not paths or is_project(paths)


def as_python(cut: Partition, project: str | None = None) -> str:
    if project:
        lines = [f"cut = explorer.open_project({project!r})"]
    else:
        data = cut.analysis.data
        paths = _absolute(cut)
        lines = [
            f"data = explorer.load({_arguments(repr(paths[0] if len(paths) == 1 else paths), data.options)})",
            f"analysis = explorer.cluster({_arguments('data', cut.analysis.settings.keywords)})",
            f"cut = analysis.cut({_arguments('', cut.recipe)})",
        ]
    return "\n".join(["import explorer", "", *lines, "print(cut.labels)", ""])


def as_command(cut: Partition, project: str | None = None) -> str:
    words = ["dendrogram-explorer", "cluster", *([project] if project else _absolute(cut))]
    options = {} if project else {**cut.analysis.data.options, **cut.analysis.settings.keywords, **cut.recipe}
    for key, value in options.items():
        name = flag(key)
        for each in value if isinstance(value, list | tuple) else [value]:
            words += (
                [name]
                if each is True
                else [f"{name}={each}"]
                if str(each).startswith("-")
                else [name, str(each)]
            )
    return " ".join(map(_for_powershell, words)) if os.name == "nt" else shlex.join(words)


def _for_powershell(word: str) -> str:
    return word if word.replace("-", "").isalnum() else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _absolute(cut: Partition) -> list[str]:
    return [str(Path(path).absolute()) for path in cut.analysis.data.paths]


def _arguments(first: str, keywords: Mapping[str, Any]) -> str:
    return ", ".join(filter(None, [first, *(f"{key}={value!r}" for key, value in keywords.items())]))
