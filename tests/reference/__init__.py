"""Synthetic inputs and the results that established tools give for them. README.md has the provenance."""

import csv
import json
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent


def results(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def table(name):
    """The numbers of an input file, without its id and group columns. Empty cells are NaN."""
    header, *rows = csv.reader((FOLDER / f"{name}.csv").read_text().splitlines())
    first = 2 if header[1] == "group" else 1
    return np.array([[float(cell or "nan") for cell in row[first:]] for row in rows])
