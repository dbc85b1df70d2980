"""The report as one self-contained page: the findings, then the evidence, the methods and the members."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from string import Template
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.folders import resource
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted, listed, printable, rating
from explorer.engine.data.dataset import class_codes
from explorer.engine.data.prepare import SCALINGS
from explorer.engine.insight.explain import findings
from explorer.engine.insight.members import Column
from explorer.engine.insight.second_opinion import Match, saved_second_opinion
from explorer.engine.insight.sweep import SCORE_TITLES, tried
from explorer.engine.model.analysis import Partition
from explorer.engine.model.succession import moves_between
from explorer.engine.summaries.labels import telling_labels
from explorer.engine.summaries.phrases import cluster_title
from explorer.engine.validity import INDICES, RULES
from explorer.engine.validity.agreement import adjusted_rand, crosstab
from explorer.engine.writers.methods import methods_paragraph
from explorer.engine.writers.sheets import Table
from explorer.engine.writers.tables import TABLES, ranked_members

MOST_LISTED = 200
"""Of clusters, and of the rows of any one table."""
MOST_MEMBERS = 2000
"""In all the tables of members together."""
MOST_CROSSED = 20
RAND_SCALE = "(1 is the same groups, 0 is chance)"


@dataclass(frozen=True)
class Illustration:
    url: str
    description: str


Illustrations = Mapping[str, Illustration]
"""By the figure's key. The report has a place for each that it is given."""


def report(cut: Partition, figures: Illustrations, progress: Progress) -> str:
    analysis = cut.analysis
    settings = cut.extras.view.display.figure
    sections = {
        "Findings": _findings(cut, figures, progress),
        "What sets each cluster apart": _clusters(cut, figures, progress),
        "What was done to the data": _steps(cut),
        "Evidence": _evidence(cut, figures, progress),
        "Agreement": _agreement(cut, progress),
        "Compared with the pinned result": _comparison(cut, figures),
        "Other settings that were tried": _sweep(cut),
        "Changes since the earlier data": _moves(cut),
        "Methods": [_paragraph(methods_paragraph(cut))],
        "Members": _members(cut),
    }
    written = {heading: "\n".join(parts) for heading, parts in sections.items()}
    approximate = " The result is approximate: the tree is of a sample." if analysis.approximate else ""
    page = Template(resource("report.html").read_text(encoding="utf-8")).substitute(
        title=escape(settings.title or analysis.data.title or "Clustering"),
        lead=escape(
            f"{len(analysis.prepared.rows):,} series in {counted(cut.k, 'cluster')}: "
            f"{analysis.spec.summary}.{approximate}"
        ),
        notes="".join(_paragraph(line) for line in settings.notes.splitlines() if line.strip()),
        sections="\n".join(f"<h2>{heading}</h2>\n{body}" for heading, body in written.items() if body),
    )
    return printable(page)


def _findings(cut: Partition, figures: Illustrations, progress: Progress) -> Iterator[str]:
    yield _paragraph(str(cut.analysis.verdict(progress)))
    recommended = cut.analysis.recommendation
    yield _paragraph(f"Recommended: {recommended.reason}")
    if recommended.k != cut.k:
        yield _paragraph(f"This report is of another cut, with {counted(cut.k, 'cluster')}.")
    yield from _images(figures, "cards")


def _clusters(cut: Partition, figures: Illustrations, progress: Progress) -> Iterator[str]:
    yield _listing(TABLES["clusters"].make(cut, progress))
    for finding in findings(cut, progress)[:MOST_LISTED]:
        yield f"<h3>{escape(_title(cut, finding.label))}</h3>{_paragraph(str(finding))}"
    yield from _images(figures, "calendar", "heatmap", "dendrogram")


def _steps(cut: Partition) -> Iterator[str]:
    analysis = cut.analysis
    source = analysis.source
    steps = [f"{source.title or 'The data'} was read as {len(source):,} series"]
    for step, values in analysis.spec.steps:
        if analysis.prepared.scaled or source.kind in step.kinds:
            steps.append(step.sentence(values))
    if analysis.prepared.scaled and (scaling := SCALINGS[analysis.spec.scaling]).transform:
        steps.append(f"The scaling was {scaling.label}")
    steps += [str(note) for note in analysis.notes if note.names]
    yield "<ul>" + "".join(f"<li>{escape(step.rstrip('.'))}.</li>" for step in steps if step) + "</ul>"


def _evidence(cut: Partition, figures: Illustrations, progress: Progress) -> Iterator[str]:
    if cut.analysis.tree.n < 3:
        return
    evidence = cut.analysis.evidence
    *_, assessment = evidence.assess(evidence.usual_k_max, progress)
    if "verdict" in figures:
        yield _paragraph("Whether there are groups was tested against similar data that has none.")
    yield from _images(figures, "verdict")
    yield _paragraph(f"Each rule picks a number of clusters in its own way. The charts shade k = {cut.k}.")
    rules = [(rule.label, assessment.picks.get(key) or "none", rule.summary) for key, rule in RULES.items()]
    yield _table(("Rule", "Picks", "How"), rules)
    yield from _images(figures, "evidence", "silhouettes")
    indices = [
        (INDICES[key].label, each.k or "abstains", each.reason or INDICES[key].summary)
        for key, each in assessment.results.items()
    ]
    yield _folded(f"The {len(indices)} indices", _table(("Index", "Picks", "What it rewards"), indices))


def _agreement(cut: Partition, progress: Progress) -> Iterator[str]:
    data = cut.analysis.data
    chosen = cut.extras.view.display.classes
    heading = chosen if chosen in data.annotations else data.class_column
    if heading is not None:
        kinds, codes = class_codes(data.annotations[heading])
        unlabelled = np.count_nonzero((codes == 0) & (cut.labels > 0))
        text = f"With “{heading}”, the adjusted Rand index is {rating(adjusted_rand(codes, cut.labels))} {RAND_SCALE}."
        yield _paragraph(text + (f" That leaves out {unlabelled:,} unlabelled series." if unlabelled else ""))
        yield from _crossed(cut, heading, kinds, codes)
    if flat := saved_second_opinion(cut, progress):
        yield _paragraph(f"{flat.label} gave a second opinion. {_match_words(flat.match)}")
        yield from _crossed(cut, flat.label, [str(label) for label in range(1, flat.k + 1)], flat.labels)


def _crossed(cut: Partition, heading: str, kinds: Sequence[str], codes: Ints) -> Iterator[str]:
    if max(len(kinds), cut.k) <= MOST_CROSSED:
        counts = crosstab(codes, cut.labels)[1:, 1:].tolist()
        rows = [(kind, *row) for kind, row in zip(kinds, counts, strict=False)]
        yield _table((heading, *(f"Cluster {label}" for label in range(1, cut.k + 1))), rows)


def _match_words(match: Match) -> str:
    return (
        f"The adjusted Rand index is {rating(match.adjusted_rand)} {RAND_SCALE}, "
        f"and the two differ on {len(match.differing):,} series."
    )


def _comparison(cut: Partition, figures: Illustrations) -> Iterator[str]:
    if pinned := cut.extras.pinned:
        match = Match.of(cut.labels, pinned.labels)
        yield _paragraph(
            f"Pinned: {pinned.spec.summary}, {counted(pinned.k, 'cluster')}. {_match_words(match)}"
        )
        yield from _images(figures, "comparison")
        if names := [cut.analysis.data.names[row] for row in match.differing.tolist()]:
            yield _folded("The series that differ", _paragraph(listed(names, MOST_LISTED)))


def _sweep(cut: Partition) -> Iterator[str]:
    if trials := tried(cut.analysis):
        scores = dict(zip(SCORE_TITLES, np.array([trial.scores for trial in trials]).T, strict=True))
        columns: dict[str, Column] = {
            "settings": [trial.summary for trial in trials],
            "clusters": np.array([trial.k for trial in trials]),
        }
        yield _listing(
            Table.of(columns | {title: each for title, each in scores.items() if not np.isnan(each).all()})
        )


def _moves(cut: Partition) -> Iterator[str]:
    if earlier := cut.extras.earlier:
        moves = moves_between(earlier, cut.roster)
        yield _paragraph(str(moves))
        if moves.names:
            yield _listing(Table.of(moves.columns))


def _members(cut: Partition) -> Iterator[str]:
    data = cut.analysis.data
    labels = [(heading, data.annotations[heading]) for heading in telling_labels(data)]
    shown = [label for label in (*range(1, min(cut.k, MOST_LISTED) + 1), 0) if cut.sizes[label]]
    most = MOST_MEMBERS if len(data) <= MOST_MEMBERS else MOST_MEMBERS // len(shown)
    yield _paragraph("The medoid comes first, and then the others from the highest silhouette down.")
    for label in shown:
        rows = ranked_members(cut, label)
        cells = [
            (data.names[row], float(cut.silhouettes[row]), *(cells[row] for _, cells in labels))
            for row in rows[:most].tolist()
        ]
        table = _table(("Name", "Silhouette", *(heading for heading, _ in labels)), cells)
        yield _folded(f"{_title(cut, label)}: {len(rows):,} series", table + _rest(len(rows), most))
    yield _rest(cut.k, MOST_LISTED)


def _title(cut: Partition, label: int) -> str:
    title = cluster_title(cut, label)
    return title[0].upper() + title[1:]


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary><h3>{escape(summary)}</h3></summary>{body}</details>"


def _rest(count: int, shown: int) -> str:
    return _paragraph(f"These are the first {shown:,} of {count:,}.") if count > shown else ""


def _images(figures: Illustrations, *keys: str) -> Iterator[str]:
    for figure in (figures[key] for key in keys if key in figures):
        yield f'<p class="figure"><img width="640" alt="{escape(figure.description)}" src="{figure.url}"></p>'


def _listing(table: Table) -> str:
    """Without any column that is empty throughout."""
    rows = list(table.rows)[:MOST_LISTED]
    kept = [at for at in range(len(table.headings)) if any(row[at] != "" for row in rows)]
    headings = [table.headings[at].capitalize() for at in kept]
    return _table(headings, [[row[at] for at in kept] for row in rows]) + _rest(table.length, MOST_LISTED)


def _table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def line(tag: str, cells: Sequence[Any]) -> str:
        texts = (rating(cell) if isinstance(cell, float) else str(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
