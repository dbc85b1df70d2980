"""Made-up exports whose extra rows and columns must not pass for data."""

import numpy as np
import pandas as pd
import pytest

from explorer.engine.core.errors import InputError
from explorer.engine.readers import Pasted, describe, load
from tests.engine.readers.test_kinds import DATES, NAMES, STEPS, VALUES, across, down, lines, long

RNG = np.random.default_rng(8)
NOISE = RNG.normal(10, 1, (200, 12)).round(2)
HOURS = pd.date_range("2024-04-09", periods=200, freq="h").strftime("%Y-%m-%d %H:%M").tolist()
EVENTS = pd.Timestamp("2024-03-13") + pd.to_timedelta(np.sort(RNG.choice(3_000_000, 200, False)), unit="s")
VISITS = ["Screening", "Baseline", *(f"Week {week}" for week in range(1, 10)), "End of study"]
MONTHS = pd.date_range("2021-01", periods=12, freq="MS").strftime("%b").tolist()
MINUTES = [f"{10 * step} min" for step in STEPS]


def rows_of(name):
    return ([name, *pair] for pair in zip(DATES, VALUES[NAMES.index(name)], strict=True))


def with_mean(group, rows):
    members = [[group * (not at), at + 1, *row] for at, row in enumerate(rows)]
    return [*members, ["", "Mean", *rows.mean(axis=0)], ["", "SD", *rows.std(axis=0, ddof=1)], []]


SAME_VALUES = {
    "visits from a baseline": long("subject,visit,score", VISITS),
    "the time headed above a unit": lines(["Time", "Temperature", "", "", ""]) + down("(min)", STEPS),
    "details with units": lines(["Format", 1.0], [4, 11], ["Signals", *"mmmm"]) + down("Time (s)", STEPS),
    "a stopwatch, and a footer with colons": (
        down("Time", [f"{at // 6}:{at % 6}0:00".removeprefix("0:") for at in STEPS])
        + "Saved: 3/14: 10:04:22\n"
    ),
    "initials for month and day": down("Yr,M,D", [f"2024,4,{day + 1}" for day in STEPS]),
    "a date with no clock at midnight": down(
        "Date,Time", [f"{DATES[at // 4]},{f'{at % 4 * 6}:00' if at % 4 else ''}" for at in STEPS]
    ),
    "provisional values": down("date", DATES, values=[*VALUES[:3], [f"{v}# Provisional" for v in VALUES[3]]]),
    "a column of errors for each": down(
        "date", DATES, [*NAMES, *(f"{name} (Std Err)" for name in NAMES)], [*VALUES, *NOISE[:4]]
    ),
    "each with its own falling scale": lines(
        [cell for name in NAMES for cell in (name, "")],
        ["Wavelength", "Abs"] * 4,
        *(
            [c for at, v in enumerate(VALUES[:, step]) for c in (400 + step + at / 99, v)]
            for step in STEPS[::-1]
        ),
    ),
    "a column that is all missing codes": down(
        "date",
        [*DATES, "2022-03-26"],
        [*NAMES, "Tide"],
        [*np.pad(VALUES, ((0, 0), (0, 1)), constant_values=999), [999] * 13],
    ),
    "full marks and a class average": lines(
        ["No.", "Pupil", *(f"Quiz {step + 1}" for step in STEPS)],
        ["", "Out of", *[30] * 12],
        *([at + 1, name, *VALUES[at]] for at, name in enumerate(NAMES)),
        ["", "Class average", *VALUES.mean(axis=0)],
    ),
    "groups with their means": lines(
        ["Group", "Mouse", *MINUTES], *with_mean("Vehicle", VALUES[:2]), *with_mean("Drug", VALUES[2:])
    ),
    "courses in two units": across(
        [
            ["", "Glucose (mg)", *[""] * 11, "Insulin (U)", *[""] * 11],
            ["Name", *["Fasting", *MINUTES[1:]] * 2],
        ],
        values=np.hstack([VALUES, NOISE[:4]]),
    ),
    "a numbered key beside a rare flag": lines(
        ["ID", "PARAM", "Date", "Value", "SYM"],
        *(
            ["XY"[at // 2], at % 2 + 1, day, value, "B" * (step % 2 == at % 2)]
            for at, name in enumerate(NAMES)
            for step, (_, day, value) in enumerate(rows_of(name))
        ),
    ),
    "a measure taken once": lines(
        ["name", "date", "level", "age"],
        *([*row, 30 + at if row[1] == DATES[0] else ""] for at, n in enumerate(NAMES) for row in rows_of(n)),
    ),
    "doses down": down("Concentration (nM)", [3**step for step in STEPS]),
    "ages beside a date of birth": lines(
        ["id", "dob", "age_months", "weight"],
        *([at + 1, DATES[at], step**2, VALUES[at, step]] for at in range(4) for step in STEPS),
    ),
    "ages beside the depths": down("Depth,Age", [f"{2 * step},{step**2 + 40}" for step in STEPS]),
    "numbers about the columns, below the headings": down(
        "time", ["", "", *STEPS], values=np.hstack([NOISE[:4, :2], VALUES])
    ),
    "a sum under another name": down("date", DATES, [*NAMES, "sum_cases"], [*VALUES, VALUES.sum(axis=0)]),
    "a subtotal that names its group": across(
        [["Account", *DATES]],
        [*NAMES[:3], "Total Income", NAMES[3]],
        [*VALUES[:3], VALUES[:3].sum(axis=0), VALUES[3]],
    ),
    "two measures under each month": across(
        [["", *(cell for month in MONTHS for cell in (month, ""))], ["Team", *["Budget", "Actual"] * 12]],
        ["HR", *NAMES[1:]],
        np.dstack([VALUES, NOISE[:4]]).reshape(4, -1),
    ),
    "months under their years": lines(
        ["Row Labels", *NAMES],
        *(
            row
            for year, steps in ((2021, range(6)), (2022, range(6, 12)))
            for row in [
                [year, *VALUES[:, steps].sum(axis=1)],
                *([MONTHS[(6 + at) % 12], *VALUES[:, at]] for at in steps),
            ]
        ),
    ),
    "a date merged over its rows": lines(
        ["Date", "Store", "Level"],
        *(
            [DATES[step] * (not at), name, VALUES[at, step]]
            for step in STEPS
            for at, name in enumerate(NAMES)
        ),
    ),
    "a subtotal with no time for each name": lines(
        ["Notes", "Site", "Date", "Level"],
        *(row for name in NAMES for row in [*(["", *own] for own in rows_of(name)), ["Total", name, "", 99]]),
    ),
    "a second table with blank headings": (
        down("Time", STEPS) + lines([], ["Reference"]) + down("Time", STEPS, [""] * 4, NOISE[:4])
    ),
}


@pytest.mark.parametrize("table", SAME_VALUES)
def test_the_export_gives_the_plain_values(table):
    assert np.array_equal(load(Pasted(SAME_VALUES[table])).series.block[:, :, 0], VALUES)


def meter(*more):
    return lines(["time", "a", "b"], *zip(HOURS, *NOISE[:, :2].T, strict=True), *more)


SENTENCES = {
    "a row twice on a weekday night": (meter([HOURS[24], *NOISE[24, :2]]), "1 repeated row merged"),
    "an empty row off the beat": (
        meter(["2024-04-10 06:07", "Null", "Null"]),
        "1 empty row between the steps",
    ),
    "a row that lost its time": (meter(["", 1, 2], ["2024-04-17 08:00", 3, 4]), "1 row without a time"),
    "a value out of range": (meter(["2024-04-17 08:00", "Low", 4]), '"Low" read as missing'),
    "a heart rate": (
        down("Time", HOURS, ["HR", "Speed"], [(NOISE[:, 0] * 9).round(), NOISE[:, 1]]),
        "2 series",
    ),
    "the cost of the usage": (
        down("Start", HOURS, ["Usage (kWh)", "Cost"], NOISE.T[:2]),
        '"Cost" kept apart',
    ),
    "answers on a form": (
        down(
            "Timestamp,Team",
            [f"{time},{'AB'[time.second % 2]}" for time in EVENTS],
            "pqrs",
            RNG.integers(1, 6, (4, 200)),
        ),
        "200 rows of 4 features",
    ),
    "stations across, and what they measure down": (
        lines(
            ["time", "kind", *(f"{1000 + at}A" for at in STEPS)],
            *([HOURS[at // 2], ["PM10", "SO2"][at % 2], *row] for at, row in enumerate(NOISE)),
        ),
        "12 series, 2024-04-09 00:00 to 2024-04-13 03:00, 2 channels (PM10, SO2)",
    ),
    "thousands beside hundreds of dollars": (
        down("date", DATES, values=[[f"${950 + 40 * step:,}".replace(",", "_") for step in STEPS]] * 4)
        .replace(",", "\t")
        .replace("_", ","),
        "4 series",
    ),
    "a logger with no headings": (
        lines(
            *(
                [2016, at // 60, at % 60, f"{np.sin(at / 30):.3f}", 0, f"{at**0.5:.3f}", at // 190]
                for at in range(200)
            )
        ),
        '2 series of 200 values, time taken to run down the rows, "column 1", "column 2", "column 3" and 2 more',
    ),
    "customers who seldom come": (
        lines(["date", "id"], *([time.date(), at % 60] for at, time in enumerate(EVENTS))),
        'rows counted for each "id" and day',
    ),
    "orders with their total in the first row": (
        lines(
            ["Order", "Paid at", "Total", "Created at", "Quantity", "Item"],
            *(
                [f"N{order}", *([time, 9.5] if not line else ["", ""]), time, 2, NAMES[(order + line) % 4]]
                for order, time in enumerate(EVENTS)
                for line in range(2)
            ),
        ),
        '"Quantity" added up for each "Item" and day',
    ),
}


@pytest.mark.parametrize("table", SENTENCES)
def test_the_sentence_says_how_it_was_read(table):
    text, words = SENTENCES[table]
    assert words in describe(load(Pasted(text)))


def test_many_rows_with_no_time_are_refused():
    with pytest.raises(InputError, match="the time is missing"):
        load(Pasted(meter(*[["", 1, 2]] * 5, ["2024-04-17 08:00", 3, 4])))


@pytest.mark.parametrize(("measures", "channels"), [(["Length", "TPM"], 1), (["Height", "Weight"], 2)])
def test_tables_of_features_for_the_same_names_are_joined_whatever_their_suffix(measures, channels, tmp_path):
    for step in STEPS:
        features = np.column_stack([NOISE[:4, step], VALUES[:, step]])
        (tmp_path / f"day{step}.sf").write_text(across([["Name", *measures]], values=features))
    block = load(tmp_path).series.block
    assert block.shape[2] == channels
    assert np.array_equal(block[:, :, -1], VALUES)


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%b"])
def test_sheets_that_are_named_as_years_are_joined(spelling, tmp_path):
    months = pd.date_range("2021-07", periods=12, freq="MS", name="month")
    with pd.ExcelWriter(tmp_path / "levels.xlsx", engine="xlsxwriter") as book:
        for year, part in pd.DataFrame(VALUES.T, months, NAMES).groupby(months.year):
            part.set_axis(part.index.strftime(spelling)).to_excel(book, sheet_name=str(year))
    data = load(tmp_path / "levels.xlsx")
    assert np.array_equal(data.series.block[:, :, 0], VALUES)
    assert data.notes == ["2 sheets joined"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [(["996 MiB", "1.5 GiB", "985 MiB"], [996, 1536, 985]), (["800 W", "1.2 kW", "2 MW"], [800, 1200, 2e6])],
)
def test_values_with_unlike_prefixes_get_one_unit(cells, values):
    data = load(Pasted(down("date", DATES[:3], "ab", [cells, cells[::-1]])))
    assert data.series.block[:, :, 0].tolist() == [values, values[::-1]]


def test_durations_side_by_side_are_seconds():
    rows = ([name, "15:59", "31:00", "47:00", f"1:0{at}:44"] for at, name in enumerate(NAMES))
    data = load(Pasted(lines(["Name", "Lap 1", "Lap 2", "Lap 3", "Lap 4"], *rows)))
    assert data.series[1].ravel().tolist() == [959, 1860, 2820, 3704]


def test_each_series_may_have_dates_of_its_own():
    columns = [
        cells for at in range(4) for cells in (np.delete(DATES, at + 1), np.delete(VALUES[at], at + 1))
    ]
    heading = [cell for name in NAMES for cell in (name, "")]
    data = load(Pasted(lines(heading, ["Date", "Last"] * 4, *zip(*columns, strict=True))))
    assert list(data.names) == NAMES
    np.testing.assert_array_equal(data.series.block[:, :, 0], np.where(np.eye(4, 12, 1), np.nan, VALUES))


def test_a_file_for_each_thing_and_period_gives_a_series_for_each_thing(tmp_path):
    for name, values in zip(NAMES, VALUES, strict=True):
        for part in (slice(6), slice(6, 12)):
            text = down("date", DATES[part], ["level"], [values[part]])
            (tmp_path / f"{name}_{DATES[part][0]}.csv").write_text(text)
    data = load(tmp_path)
    assert list(data.names) == NAMES
    assert np.array_equal(data.series.block[:, :, 0], VALUES)


@pytest.mark.parametrize("day", ["2024-03-01", "2024-01-03"])
def test_the_date_in_a_file_s_name_settles_the_order(day, tmp_path):
    path = tmp_path / f"prices_{day.replace('-', '')}.csv"
    path.write_text(down("time", [f"03/01/2024 {hour}:00" for hour in STEPS]))
    assert load(path).axis.labels[0] == f"{day} 00:00"
