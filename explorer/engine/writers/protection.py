"""No export takes the place of the data that it came from."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from explorer.engine import readers
from explorer.engine.core.errors import InputError
from explorer.engine.core.folders import reachable
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.spec import Spec


def protect_inputs(path: Path, inputs: Sequence[str]) -> None:
    """Refuse a path that is one of the input files, or a file in an input folder."""
    if reachable(path):
        places = path, path.resolve().parent
        if any(place.samefile(source) for source in filter(reachable, inputs) for place in places):
            raise _refusal(path)


def protect_source(path: Path, source: Dataset) -> None:
    """The source of a project may have moved with it, and in version 1 has only its title. So names count too."""
    protect_inputs(path, [*source.paths, source.project])
    if not (source.project and reachable(path)):
        return
    target = path.resolve()
    if source.paths:
        names = {PureWindowsPath(each).name for each in source.paths}  # It knows both kinds of slash.
        same = bool(names & {target.name, target.parent.name})
    else:
        same = target.suffix.lower() in readers.SUFFIXES and source.title in (target.stem, target.parent.name)
    if same:
        raise _refusal(path)


def protect_label_table(path: Path, spec: Spec) -> None:
    if (table := spec.reshaping.get("label_table")) and table.path:
        protect_inputs(path, [table.path])


def _refusal(path: Path) -> InputError:
    return InputError(
        f'"{path.name}" is an input of this analysis, so it is not overwritten. Choose another name.'
    )
