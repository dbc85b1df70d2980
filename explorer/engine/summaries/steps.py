"""The line of steps: what was done to the data, in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.engine.core.notes import Note
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Dataset, StepRecord
from explorer.engine.data.prepare import PREPARATION
from explorer.engine.data.prepare.selection import CHANNELS
from explorer.engine.data.reshape import RESHAPING
from explorer.engine.data.steps import Step, steps_to_run
from explorer.engine.model.spec import Spec

TOLD_BY_OUTCOME = ("split", "keep", "top")
"""Steps whose first note says no more than their outcome does."""


@dataclass(frozen=True)
class Link:
    """One in the line. It has no `step` if the program did it of its own accord."""

    step: Step | None
    text: str
    notes: Sequence[Note]

    @property
    def details(self) -> str:
        return "\n\n".join(note.naming(40) for note in self.notes)


def all_steps() -> dict[str, Step]:
    return {**RESHAPING, **PREPARATION}


def links(spec: Spec, data: Dataset, notes: Sequence[Note]) -> list[Link]:
    """`notes` are those of the preparation and later. A step that did nothing unasked has no link."""
    found = [_reshaping_link(record) for record in data.history]
    if len(data.channels) > 1 and not CHANNELS.is_set(spec.preparation):
        together = f"{len(data.channels):,} channels together"
        found.append(Link(CHANNELS, together, [Note("offer", "All count alike", names=data.channels)]))
    for step, values in steps_to_run(PREPARATION, spec.preparation):
        own = [note for note in notes if note.step == step.key]
        text = step.phrase(values) or _gist(own)
        if text or step.is_set(spec.preparation):
            found.append(Link(step, text or step.label, own))
    told = {id(note) for link in found for note in link.notes}
    return found + [Link(None, note.text, [note]) for note in notes if id(note) not in told]


def _gist(notes: Sequence[Note]) -> str:
    """Of several notes, that series were left out matters most."""
    left_out = sum(len(note.names) for note in notes if note.kind == "left out")
    if left_out and len(notes) > 1:
        return f"{left_out:,} series left out ({counted(len(notes), 'note')})"
    return ", ".join(note.text for note in notes)


def _reshaping_link(record: StepRecord) -> Link:
    """It counts the notes that need a look."""
    more = len(record.notes[1:] if record.key in TOLD_BY_OUTCOME else record.notes)
    if record.notes and record.notes[0].kind == "unmatched":
        text = f"{record.outcome}, {len(record.notes[0].names):,} unmatched"
    else:
        text = f"{record.outcome} ({counted(more, 'note')})" if more else record.outcome
    return Link(RESHAPING[record.key], text, record.notes)
