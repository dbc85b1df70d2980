"""Every step of reshaping, in the order in which they run."""

from dataclasses import replace

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import registry
from explorer.engine.data.dataset import Dataset, StepRecord
from explorer.engine.data.reshape import combining, filtering, labelling, splitting
from explorer.engine.data.steps import steps_to_run

RESHAPING = registry(
    labelling.LABEL,
    combining.GROUP,
    combining.RESAMPLE,
    splitting.SPLIT,
    splitting.PROFILE,
    filtering.KEEP,
    filtering.TOP,
)

_KIND_NAMES = {"features": "a table whose columns are not times", "distances": "a table of distances"}


def completed_reshaping(source: Dataset, given: Values) -> Values:
    """One long series alone cannot be clustered, so it is split unless the user has said how."""
    if len(source) > 1 or given.keys() & {"split", "profile"}:
        return given
    period = splitting.usual_period(source, given.get("resample", ""))
    return Values({**given, "split": period}) if period else given


def reshape(source: Dataset, given: Values, progress: Progress) -> Dataset:
    """The source itself, if no step is set."""
    if splitting.SPLIT.is_set(given) and splitting.PROFILE.is_set(given):
        raise InputError("Use either ", Keyword("split"), " or ", Keyword("profile"), ", not both.")
    data = source
    for step, values in steps_to_run(RESHAPING, given):
        progress.stage(step.label)
        if data.kind not in step.kinds:
            raise InputError(Keyword(step.params[0].key), f" does not apply to {_KIND_NAMES[data.kind]}.")
        done = step.apply(data, values)
        data = replace(done.data, history=(*data.history, StepRecord(step.key, done.outcome, done.notes)))
    return data
