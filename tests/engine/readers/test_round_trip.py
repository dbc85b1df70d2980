"""Data written in a random layout and dialect comes back as it was, and no bytes at all cause a crash."""

import csv
import gzip
import io
import random
from datetime import date, timedelta

import numpy as np
import pytest

from explorer.engine.core.errors import InputError
from explorer.engine.readers import OPTIONS, describe, load, preview
from explorer.engine.readers.formats import bulk

NAMES = [
    "Zürich",
    "007",
    "NA",
    "São Paulo",
    "a, b",
    'say "hi"',
    "x;y",
    "two\nlines",
    "Total due",
    "1e5",
    "北京",
]
CALENDARS = {
    "%Y-%m-%d": lambda step: date(2019, 12, 20) + timedelta(step),
    "%d.%m.%Y": lambda step: date(2019, 12, 20) + timedelta(step),
    "%m/%d/%y": lambda step: date(2019, 12, 20) + timedelta(7 * step),
    "%d %b %Y": lambda step: date(2019, 12, 20) + timedelta(step),
    "%Y%m%d": lambda step: date(2019, 12, 20) + timedelta(step),
    "%b %Y": lambda step: date(2000 + step // 12, step % 12 + 1, 1),
    "%YM%m": lambda step: date(2000 + step // 12, step % 12 + 1, 1),
    "%Y": lambda step: date(1990 + step, 1, 1),
}


def random_file(seed):
    """The bytes, and the names, values and times that they hold."""
    pick, rng = random.Random(seed), np.random.default_rng(seed)
    encoding = pick.choice(["utf-8", "utf-8-sig", "utf-16"])
    names = ["Oslo", "Lima", *pick.sample(NAMES, pick.randint(1, 6))]
    pick.shuffle(names)
    values = (rng.normal(size=(len(names), pick.randint(4, 30))) * pick.choice([1, 5000])).round(2)
    values[:, 1:-1][rng.random(values[:, 1:-1].shape) < 0.1] = np.nan
    form = pick.choice(list(CALENDARS))
    days = [CALENDARS[form](step) for step in range(values.shape[1])]
    separator = pick.choice(",;\t|")
    comma, grouped, gap = pick.random() < 0.4, pick.random() < 0.3, pick.choice(["", "NA", "..", ":", "#N/A"])

    def written(value):
        text = f"{value:,.2f}" if grouped else f"{value:.2f}"
        return gap if np.isnan(value) else text.translate(str.maketrans(",.", ".,") if comma else {})

    order = pick.choice([slice(None), slice(None, None, -1)])
    times = [day.strftime(form) for day in days][order]
    cells = [[written(value) for value in row[order]] for row in values]
    layout = pick.choice(["rows", "columns", "long"])
    if layout == "rows":
        rows = [["Place", *times], *([name, *row] for name, row in zip(names, cells, strict=True))]
    elif layout == "columns":
        rows = [["Date", *names], *zip(times, *cells, strict=True)]
    else:
        rows = [
            [name, time, cell]
            for name, row in zip(names, cells, strict=True)
            for time, cell in zip(times, row, strict=True)
        ]
        rows = [["Place", "Date", "Amount"], *(pick.sample(rows, len(rows)) if pick.random() < 0.5 else rows)]
    if layout != "rows" and pick.random() < 0.3:
        rows = [row[::-1] for row in rows]
    if pick.random() < 0.3:
        rows.insert(pick.randint(2, len(rows)), [])
    margin = [""] * pick.randint(0, 1)
    above = pick.choice([[], [["Report"], []], [["Updated", "2024-01-05"], ["Rows", "12"], []]])
    below = pick.choice([[], [[], ["Source: the office, 2024"]], [["(1) provisional"]]])
    out = io.StringIO()
    quoting = pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(out, delimiter=separator, quoting=quoting, lineterminator=pick.choice(["\n", "\r\n"]))
    writer.writerows([*margin, *row] for row in [*above, *rows, *below])
    numbers = [day.year if form == "%Y" else (day - date(1970, 1, 1)).days for day in days]
    return out.getvalue().encode(encoding), names, values, numbers


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_a_data_set_comes_back_from_any_layout_and_dialect(first, tmp_path, monkeypatch):
    for seed in range(first, first + 100):
        raw, names, values, times = random_file(seed)
        path = tmp_path / ("data.csv.gz" if seed % 7 == 0 else "data.csv")
        path.write_bytes(gzip.compress(raw) if seed % 7 == 0 else raw)
        monkeypatch.setattr(bulk, "_BLOCK_BYTES", 20 if seed % 5 == 0 else 1 << 20)
        data = load(path)
        read = {
            " ".join(name.split()): item[:, 0] for name, item in zip(data.names, data.series, strict=True)
        }
        expected = {" ".join(name.split()): row for name, row in zip(names, values, strict=True)}
        np.testing.assert_equal(read, expected, err_msg=f"seed {seed}")
        assert data.axis.times.tolist() == times, seed


SEEDS = [
    b"@problemName x\n@classLabel true 1 2\n@data\n1,2,?:3,4,5:1\n4,5:6,7:2\n",
    b"@timeStamps true\n@classLabel false\n@data\n(1,2.5),(2,3):(1,4)\n(2,1),(3,1):(3,2)\n",
    b"@relation x\n@attribute series_name string\n@attribute start_timestamp date\n@frequency monthly\n@data\n"
    b"T1:1990-01-01 00-00-00:1,2,3\nT2:1990-02-01 00-00-00:4,?\n",
    b"@relation x\n@attribute a numeric\n@attribute 'b c' real\n@attribute k {p,q}\n@data\n1,2,p\n3,?,'q'\n",
    b"@relation x\n@attribute r relational\n@attribute a numeric\n@end r\n@attribute k {p}\n@data\n'1,2\\n3,4',p\n",
    b"3\na\nb 1\nc 2 3\n",
    b",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n",
    b"id,year,month,x,y\n1,2020,1,3.5,2\n1,2020,2,4,1\n2,2020,1,5,5\n2,2020,2,6,7\n",
    b"City      2001  2002\nNew York   1.5\nBoston     4.0   5.0\n",
    b"1 0.5 0.25 0.1\n2 1.5 2.5 NaN\n1 3.5 2.5 0.5\n",
]
SCRAPS = [
    *(bytes([byte]) for byte in b",;\t :\"'\n\r@#-.019\0\xff"),
    b"inf",
    b"1e999",
    b"2020",
    b"1/2/03",
    b"\n\n",
    b"Total",
]
VALUES = ["1", "2", "3", "0", "none", "#2", "Date", "1:3", "nonsense"]


def mutated(seed):
    pick = random.Random(seed)
    raw = bytearray(pick.choice(SEEDS) if seed % 3 else random_file(seed)[0][:400])
    for _ in range(pick.randint(0, 6)):
        at = pick.randint(0, len(raw))
        raw[at : at + pick.choice([0, 0, 1, 3, 20])] = pick.choice([b"", *SCRAPS])
    chosen = pick.sample(OPTIONS, pick.choice([0, 0, 1, 2]))
    options = {option.key: pick.choice(list(getattr(option, "options", VALUES))) for option in chosen}
    return (pick.randbytes(pick.randint(0, 60)) if seed % 50 == 0 else bytes(raw)), options


def test_any_bytes_and_options_give_a_sound_data_set_or_a_message(tmp_path):
    read = 0
    for seed in range(800):
        raw, options = mutated(seed)
        path = tmp_path / (
            "data" + (".txt" if seed % 20 else [".xlsx", ".npy", ".parquet", ".gz"][seed // 20 % 4])
        )
        path.write_bytes(raw)
        seen = preview([path] * (1 + (seed % 7 == 0)), **options)
        if (data := seen.data) is None:
            assert isinstance(seen.error, InputError), seed
            continue
        read += 1
        assert describe(data) and len(set(data.names)) == len(data), seed
        assert all(len(texts) == len(data) for texts in data.annotations.values()), seed
        if data.series is not None:
            assert len(data.series) == len(data) and len(data.channels) == data.series.channels, seed
            assert all(np.isfinite(item).any() and not np.isinf(item).any() for item in data.series), seed
            ends = data.series.lengths + (0 if data.starts is None else data.starts)
            assert data.axis is None or ends.max() <= len(data.axis), seed
    assert read > 200
