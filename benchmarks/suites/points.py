"""Trees of 100,000 series with no matrix, from the data to the recommended cut in the window."""

from collections.abc import Iterator

from benchmarks.fresh import measure
from benchmarks.harness import Row


def run() -> Iterator[Row]:
    for metric, length in ("euclidean", 32), ("blend", 128):
        found = measure("first_cut", metric, 100_000, length)
        work = f"{metric.capitalize()}, 100,000 × {length}"
        yield Row(f"{work}: to a usable window", found["usable"], goal=180)
        yield Row(f"{work}: CPU time until then", found["cpu"])
        yield Row(f"{work}: peak memory", found["peak"], goal=4, unit="GB")
