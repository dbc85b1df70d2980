"""One self-contained HTML page: the figures, the clusters, the evidence for k, and the methods."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import Template
from typing import Any

from explorer.engine.core.folders import resource
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted, listed, rating
from explorer.engine.model.analysis import Partition
from explorer.engine.validity import INDICES, RULES
from explorer.engine.validity.assessment import Assessment
from explorer.engine.writers.methods import methods_paragraph
from explorer.engine.writers.tables import TABLES

MOST_LISTED = 200
"""Of clusters, and of the members of each."""


def report(
    cut: Partition, assessment: Assessment | None, figures: Mapping[str, bytes], progress: Progress
) -> str:
    """`figures` are PNG images, under the keys "overview" and, with a survey, "evidence"."""
    analysis = cut.analysis
    clusters = TABLES["clusters"].make(cut, progress)
    members = []
    for label, title in enumerate(cut.cluster_names[1 : MOST_LISTED + 1], start=1):
        names = [analysis.data.names[row] for row in cut.members(label).tolist()]
        heading = f"Cluster {label}{f' ({title})' if title else ''}: {len(names):,} series"
        members.append(
            f"<details><summary>{escape(heading)}</summary><p>{escape(listed(names, MOST_LISTED))}</p></details>"
        )
    evidence = "<p>There are too few series to compare cuts.</p>"
    if assessment:
        rules = [
            (rule.label, assessment.picks.get(key) or "none", rule.summary) for key, rule in RULES.items()
        ]
        readings = [
            (INDICES[key].label, each.k or "abstains", each.reason or INDICES[key].summary)
            for key, each in assessment.results.items()
        ]
        evidence = (
            f"<p>{escape(' '.join([assessment.summary, *assessment.notes]))}</p>"
            f"{_image(figures['evidence'], 'Charts of the rules for k')}"
            f"{_table(('Rule', 'Picks', 'How'), rules)}"
            f"<details><summary>The {len(readings)} indices</summary>"
            f"{_table(('Index', 'Picks', 'What it rewards'), readings)}</details>"
        )
    approximate = " The result is approximate: the tree is of a sample." if analysis.approximate else ""
    return Template(resource("report.html").read_text(encoding="utf-8")).substitute(
        title=escape(analysis.data.title or "Clustering"),
        lead=escape(
            f"{len(analysis.prepared.rows):,} series in {counted(cut.k, 'cluster')}. "
            f"{analysis.spec.summary}.{approximate}"
        ),
        overview=_image(figures["overview"], "The dendrogram, the clusters and the silhouettes"),
        clusters=_table(
            [heading.capitalize() for heading in clusters.headings], list(clusters.rows)[:MOST_LISTED]
        ),
        members="".join(members)
        + (f"<p>The first {MOST_LISTED} clusters are listed.</p>" if cut.k > MOST_LISTED else ""),
        evidence=evidence,
        methods=escape(methods_paragraph(cut)),
        notes="".join(f"<li>{escape(str(note))}</li>" for note in analysis.notes if note.names),
    )


def _image(png: bytes, description: str) -> str:
    return f'<img alt="{description}" src="data:image/png;base64,{b64encode(png).decode()}">'


def _table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def line(tag: str, cells: Sequence[Any]) -> str:
        texts = (rating(cell) if isinstance(cell, float) else str(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    return "<table>" + line("th", headings) + "".join(line("td", row) for row in rows) + "</table>"
