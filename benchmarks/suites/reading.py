"""Loading a file with no options, beside a bare `pandas.read_csv` that is told them."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Row, timed, walks
from explorer.engine.readers import load, preview


def wide(values: np.ndarray) -> pd.DataFrame:
    days = pd.date_range("2000-01-01", periods=values.shape[1]).strftime("%Y-%m-%d")
    return pd.DataFrame(values, pd.Index([f"s{i}" for i in range(len(values))], name="name"), days)


def long(values: np.ndarray) -> pd.DataFrame:
    return wide(values).rename_axis(columns="date").stack().rename("value").to_frame()


def tables() -> Iterator[tuple[str, np.ndarray, pd.DataFrame, dict]]:
    values = walks(10_000, 512).round(4)
    yield "10,000 × 512, a series in each row", values, wide(values), {}
    yield "its transpose", values, wide(values).T.rename_axis("date"), {}
    yield "long, 5 million rows", values[:, :500], long(values[:, :500]), {}
    few = values[:2000]
    yield "2,000 × 512 with decimal commas", few, wide(few), {"sep": ";", "decimal": ","}
    log = walks(4, 500_000).round(4)
    seconds = pd.date_range("2020-01-01", periods=500_000, freq="s", name="time")
    yield "4 sensors, 500,000 timestamps", log, pd.DataFrame(log.T, seconds, list("abcd")), {}


def many_files() -> Row:
    days = pd.date_range("2020-01-01", periods=250, name="date")
    with tempfile.TemporaryDirectory() as folder:
        for number, values in enumerate(walks(3000, len(days)).round(3)):
            pd.Series(values, days, name="level").to_csv(Path(folder) / f"s{number}.csv")
        return Row("Load a folder of 3,000 small files", timed(partial(load, folder))[0], goal=5)


def run() -> Iterator[Row]:
    yield many_files()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for work, values, table, dialect in tables():
            table.to_csv(path, **dialect)
            os.sync()  # Or the disk would still be at work during the timing.
            dates = {"parse_dates": ["time"]} if table.index.name == "time" else {}
            theirs, _ = timed(partial(pd.read_csv, path, **dialect, **dates), 2)
            ours, data = timed(partial(load, path), 2)
            np.testing.assert_array_equal(data.series.block[:, :, 0], values)
            yield Row(
                f"Load {work}",
                ours,
                "pandas.read_csv",
                theirs,
                goal=0.5 if values.size >= 2_000_000 else None,
            )
            if work.startswith(
                "long"
            ):  # pandas is much quicker at text where the Parquet extra is installed.
                with pd.option_context("mode.string_storage", "python"):
                    theirs, _ = timed(partial(pd.read_csv, path), 2)
                yield Row(f"Load {work}", ours, "pandas.read_csv without pyarrow", theirs, 0.5)
            yield Row(f"Preview {work}", timed(partial(preview, path))[0], goal=0.5)
