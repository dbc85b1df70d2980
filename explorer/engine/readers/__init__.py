"""From the files that people have to a `Dataset`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from explorer.engine.dataset import Dataset, Series
from explorer.engine.errors import InputError
from explorer.engine.progress import Progress
from explorer.engine.readers.options import OPTIONS, checked

__all__ = ["OPTIONS", "SUFFIXES", "Pasted", "Source", "as_dataset", "describe", "inspect", "load"]

SUFFIXES = (".csv", ".tsv", ".txt", ".ts")


@dataclass(frozen=True)
class Pasted:
    text: str


Source = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Pasted


def load(source: Source, *, progress: Progress | None = None, **options: Any) -> Dataset:
    if isinstance(source, Pasted):
        paths, text = [], source.text
    else:
        paths = [Path(source)] if isinstance(source, str | os.PathLike) else [Path(p) for p in source]
        try:
            text = "\n".join(path.read_text() for path in paths)
        except (OSError, UnicodeError) as error:
            raise InputError(f"Cannot read the file: {error}") from error
    lines = [line for line in text.splitlines() if line.strip() and line[0] not in "#%@"]
    try:
        if paths and paths[0].suffix == ".ts":
            fields = [line.split(":") for line in lines]
            labels = [row[-1] for row in fields]
            items = [np.array([part.split(",") for part in row[:-1]], float).T for row in fields]
        else:
            rows = [line.split("," if "," in line else None) for line in lines]
            rows = rows[1:] if rows[0][-1][0].isalpha() and rows[0][-1] != "NaN" else rows
            labels = [row[0] for row in rows]
            items = [np.array([cell or "nan" for cell in row[1:]], float)[:, None] for row in rows]
        held = [np.flatnonzero(np.isfinite(item).any(axis=1)) for item in items]
        series = Series.of([item[at[0] : at[-1] + 1] for item, at in zip(items, held, strict=True)])
    except (ValueError, IndexError) as error:
        raise InputError(f"Cannot read the table: {error}") from error
    named = len(set(labels)) == len(labels)
    return Dataset(
        names=labels if named else [str(i + 1) for i in range(len(labels))],
        series=series,
        channels=[f"channel {i + 1}" for i in range(series.channels)],
        annotations={} if named else {"class": labels},
        class_column=None if named else "class",
        title=paths[0].stem if paths else "Pasted table",
        paths=[str(path) for path in paths],
        options=checked(options),
    )


def as_dataset(data: Any, *, precomputed: bool = False) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if precomputed:
        matrix = np.asarray(data, float)
        condensed = matrix if matrix.ndim == 1 else matrix[np.triu_indices(len(matrix), 1)]
        n = int(1 + (1 + 8 * len(condensed)) ** 0.5) // 2
        return Dataset(names=[str(i + 1) for i in range(n)], distances=condensed, kind="distances")
    series = Series.of(
        [np.asarray(item, float) for item in data] if isinstance(data, list) else np.asarray(data)
    )
    return Dataset(names=[str(i + 1) for i in range(len(series))], series=series)


def describe(data: Dataset) -> str:
    return ", ".join([f"{len(data):,} series", *data.notes])


def inspect(source: Source, **options: Any) -> str:
    return describe(load(source, **options))
