"""The commands: open the window, `inspect` and `cluster`."""

import atexit
import gc
import math
import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from explorer import arguments, export, qt
from explorer.arguments import as_option
from explorer.engine import readers
from explorer.engine.core.cache import Cache
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.memory import trying_anyway
from explorer.engine.core.params import NO_VALUES, Keywords
from explorer.engine.core.progress import Progress
from explorer.engine.core.terminal import expand_wildcards, prepare_streams, show_status
from explorer.engine.core.text import counted, duration
from explorer.engine.data.dataset import Dataset
from explorer.engine.insight.members import membership
from explorer.engine.insight.offers import Offer, offers
from explorer.engine.insight.second_opinion import second_opinion
from explorer.engine.insight.shortcuts import Shortcuts, shortcuts
from explorer.engine.model.analysis import Partition
from explorer.engine.model.criteria import NUMBERS, WAYS_TO_CUT, cut_keywords, parse_cut
from explorer.engine.model.figure import FIGURE_PARAMS, FigureSettings
from explorer.engine.model.keywords import keywords_of, revised, settings, unused
from explorer.engine.model.pipeline import run
from explorer.engine.model.project import Project, project_among, read_project
from explorer.engine.model.spec import Spec
from explorer.engine.model.stages import Stages
from explorer.engine.model.succession import moves_between
from explorer.engine.model.view import Zoom
from explorer.engine.summaries.colours import inherited_palette
from explorer.engine.writers.content import Content
from explorer.engine.writers.sheets import Table, write_text
from explorer.engine.writers.single_table import save_table
from explorer.engine.writers.tables import TABLES

T = TypeVar("T")


def main(words: Sequence[str] | None = None) -> int:
    prepare_streams()
    rest = list(sys.argv[1:] if words is None else words)
    commands = {
        "cluster": (arguments.cluster_parser, _cluster),
        "inspect": (arguments.inspect_parser, _inspect),
    }
    named = bool(rest) and rest[0] in commands
    make_parser, command = commands[rest.pop(0)] if named else (arguments.window_parser, _window)
    parsed = vars(make_parser().parse_intermixed_args(rest))
    parsed["paths"] = expand_wildcards(parsed["paths"])
    if words is None and named:
        _own_the_process()
    try:
        return command({key: value for key, value in parsed.items() if value is not None})
    except InputError as error:
        return _fail(error.worded(as_option))
    except MemoryError:
        return _fail("The computer ran out of memory.")
    except ImportError as error:
        return _fail(f"{error}. On Linux, `python3 make.py run` in a checkout installs Qt's libraries.")
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return 141


def _own_the_process() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A kill, like Ctrl-C, then leaves no draft.
    # Searching the libraries' objects for garbage, as they load and at exit, is a quarter of a small job.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _fail(text: str) -> int:
    print(f"{arguments.PROGRAM}: {text}", file=sys.stderr)
    return 1


@contextmanager
def _printing() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or it fails again at exit.
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(f"Could not write the output: {error.strerror}.") from error


def _window(given: Keywords) -> int:
    qt.require_display()
    from explorer.ui import app  # Only now, as it loads Qt.

    return app.main(given["paths"], arguments.reading_options(given))


def _inspect(given: Keywords) -> int:
    if path := project_among(given["paths"]):
        project = read_project(path, Progress())
        spec = project.spec
        text = f"{readers.describe(project.source)}\nSettings: {keywords_of(spec)}\nCut: {cut_keywords(spec.cut)}"
    else:
        text = readers.inspect(given["paths"], as_option, **arguments.reading_options(given))
    with _printing():
        print(text)
    return 0


def _cluster(given: Keywords) -> int:
    if given.get("try_anyway"):
        trying_anyway.set()
    if given.get("assign"):
        return _assign(given)
    key = given.get("content")
    outputs = {path: export.content_for(path, key) for path in given.get("output", [])}
    if not outputs and key not in (None, *TABLES):
        raise InputError(
            f"Only a table can be printed ({', '.join(TABLES)}). Give --output for anything else."
        )
    progress = Progress(given.get("threads"))
    cut = _watched(partial(_compute, given, outputs, progress), progress)
    mean = cut.scores.mean
    silhouette = "not defined" if math.isnan(mean) else f"{mean:.2f}"
    _say(f"{cut.spec.summary}: {counted(cut.k, 'cluster')}, silhouette {silhouette}")
    _say(str(_watched(partial(cut.analysis.verdict, progress), progress)))
    for path, content in outputs.items():
        if content.draws:
            qt.application(offscreen=True)
        _watched(partial(export.save, cut, path, content, progress, given.get("size")), progress)
    if not outputs:
        whole = key or cut.extras.view.display.second
        table = TABLES[key or "membership"].make(cut, progress) if whole else _short_membership(cut)
        with _printing():
            write_text(sys.stdout, table, progress)
    return 0


def _assign(given: Keywords) -> int:
    progress = Progress(given.get("threads"))
    project, source = _watched(partial(_read, given, progress), progress)
    if project is None or source is project.source:
        raise InputError(Keyword("assign"), " needs a project, and after it the files with the new series.")
    if changed := sorted(given.keys() & {*settings(), *WAYS_TO_CUT, NUMBERS.key, "content"}):
        raise InputError(
            Keyword(changed[0]), " cannot be given with ", Keyword("assign"), ", which keeps the clusters."
        )
    placement = _watched(lambda: project.run(progress).placement(source, progress), progress)
    for note in (*placement.notes, placement):
        _say(str(note))
    for path in given.get("output", []):
        save_table("Placed", Table.of(placement.columns), path, (project.source, source), progress)
    if "output" not in given:
        with _printing():
            write_text(sys.stdout, Table.of(placement.columns), progress)
    return 0


def _read(given: Keywords, progress: Progress) -> tuple[Project | None, Dataset]:
    """Any project, and the source: the files after it, which are read as its own were, or else its own."""
    files = given["paths"]
    options = arguments.reading_options(given)
    project = None
    if path := project_among(files[:1]):
        project = read_project(path, progress)
        files = files[1:]
        options = {**project.source.options, **options}
    if project_among(given["paths"][1:]):
        raise InputError("Give one project, and give it before any files of new data.")
    source = project.source if project and not files else readers.load(files, progress=progress, **options)
    _say(readers.describe(source))
    return project, source


def _short_membership(cut: Partition) -> Table:
    columns = membership(cut)
    keys = ["name", "cluster", "silhouette", *(["placement"] if cut.analysis.approximate else [])]
    return Table.of({key: columns[key] for key in keys})


def _compute(given: Keywords, outputs: Mapping[Path, Content], progress: Progress) -> Partition:
    changes = {key: given[key] for key in settings() if key in given}
    project, source = _read(given, progress)
    spec = revised(project.spec if project else Spec(), changes)
    figure = _figure(FigureSettings.stored(project and project.described["view"].get("figure")), given)
    for output, content in outputs.items():
        sure = not (spec.reshaping or spec.preparation)
        export.check(
            output,
            content,
            given.get("size"),
            source,
            min(spec.sample or len(source), len(source)) if sure else 2,
            figure,
        )

    cache = Cache(0)
    if project:
        cut = _from_project(project, source, spec, given, progress)
    else:
        stages = Stages(source, spec, progress, cache)
        _say_shortcuts(shortcuts(stages, progress.threads))
        cut = run(source, replace(spec, cut=parse_cut(given)), progress, cache=cache)
    if NUMBERS.key in given:
        cut = cut.numbered(given[NUMBERS.key])
    cut.score(progress)
    for note in (*unused(changes, cut.spec, as_option), *cut.analysis.notes):
        _say(note.worded(as_option))
    for offer in offers(cut.analysis.data, cut.spec):
        _say(offer.worded(as_option))
    if earlier := cut.extras.earlier:
        _say(str(moves_between(earlier, cut.roster)))
    _say(cut.caveat)
    if not project and not given.keys() & WAYS_TO_CUT:
        _say(f"Recommended: {cut.analysis.recommendation.reason}")
    return _with_display(cut, given, progress)


def _say_shortcuts(found: Shortcuts | None) -> None:
    if found:
        first = Offer("", "A few seconds", {"shorten": found.first_length})
        ways = ". ".join(offer.worded(as_option) for offer in (first, *found.others))
        _say(f"The exact distances take about {duration(found.seconds)}. There are quicker ways. {ways}.")


def _from_project(
    project: Project, source: Dataset, spec: Spec, given: Keywords, progress: Progress
) -> Partition:
    """The saved cut, changed by the options. Its clusters keep their names and colours."""
    saved = project.run(progress)
    same_tree = source is project.source and saved.spec.same_merges(spec)
    kept = cut_keywords(saved.criterion if same_tree else saved.portable_criterion)
    criterion = parse_cut(given if given.keys() & WAYS_TO_CUT else {**kept, **given})
    spec = replace(spec, cut=criterion)
    if source is not project.source:
        return saved.succeeded_by(source, spec, progress)
    carried_over = not given.keys() & WAYS_TO_CUT
    cut = run(
        project.source, spec, progress, previous=saved.analysis, stored=project.stored, clamp_k=carried_over
    )
    if cut.analysis is saved.analysis:
        return saved if cut.criterion == saved.criterion else replace(cut, extras=saved.extras)
    cut = replace(cut, extras=saved.extras)
    view = replace(saved.extras.view, zoom=Zoom())
    return cut.with_extras(palette=inherited_palette(cut, saved), view=view)


def _figure(settings: FigureSettings, given: Keywords) -> FigureSettings:
    return settings.revised({key: given.get(key) for key in FIGURE_PARAMS})


def _with_display(cut: Partition, given: Keywords, progress: Progress) -> Partition:
    view = cut.extras.view
    chosen = {key: given[key] for key in ("typical", "stage") if key in given}
    display = replace(view.display, figure=_figure(view.display.figure, given), **chosen)
    if "second_opinion" in given:
        display = replace(display, second=given["second_opinion"], second_values=NO_VALUES)
        second_opinion(cut, display, progress)  # So that a refusal is heard.
    return cut.with_extras(view=replace(view, display=display))


def _say(text: str) -> None:
    if text:
        show_status("")
        print("".join(filter(str.isprintable, text)), file=sys.stderr)


def _watched(work: Callable[[], T], progress: Progress) -> T:
    """Run the work on a thread, so that this one can show progress and take Ctrl-C."""
    live = sys.stderr.isatty()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        try:
            while not wait([running], 0.2 if live else 2).done:
                show_status(str(progress.status))
        except KeyboardInterrupt:
            progress.cancel()
            raise
    show_status("")
    return running.result()
