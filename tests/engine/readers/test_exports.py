"""Made-up exports whose extra rows and columns must not pass for data."""

import numpy as np
import pandas as pd
import pytest

from explorer.engine.core.errors import InputError
from explorer.engine.readers import Pasted, describe, load, preview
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
            ["XY"[at // 2], at % 2 + 1, day, value, "B" * (step % 3 == at % 2)]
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
    "a financial year down": down("Year,Month", [f"2022-23,{MONTHS[(at + 3) % 12]}" for at in STEPS]),
    "financial years by name": down(
        "Year,Month", [f"FY2{at // 6},{MONTHS[(at % 6 + 9) % 12]}" for at in STEPS]
    ),
    "a financial year across": across([["", "FY2023", *[""] * 11], ["Site", *MONTHS[6:], *MONTHS[:6]]]),
    "weeks over New Year": long("site,week,value", [*range(47, 53), *range(1, 7)]),
    "midnight closing its day": down(
        "Date,Time", [f"{DATES[at // 4]},{(at + 1) % 4 * 6:02}:00" for at in STEPS]
    ),
    "weeks as ranges, newest first": down(
        "Week", [f'"Jan {2 * at + 1} - Jan {2 * at + 2}, 2024"' for at in STEPS[::-1]], values=VALUES[:, ::-1]
    ),
    "visits in two units": long(
        "id,visit,score", [*(f"Week {at}" for at in range(6)), *(f"Month {at}" for at in range(2, 8))]
    ),
    "a block for each year": "\n".join(
        across([[year, *MONTHS[6 * half : 6 * half + 6]]], values=VALUES[:, 6 * half : 6 * half + 6])
        for year, half in ((2021, 0), (2022, 1))
    ),
    "a misspelt month": across([["Site", "Jan", "Febuary", *MONTHS[2:]]]),
    "a list beside the table": down(
        "Date",
        DATES,
        [*NAMES, "", "Site", "Average"],
        [*VALUES, [""] * 12, [*NAMES, *[""] * 8], [1, 2, 3, 4, *[""] * 8]],
    ),
    "the groups of a pivot table": across(
        [["Row Labels", *MONTHS]],
        ["Near", *NAMES[:2], "Far", *NAMES[2:]],
        [VALUES[:2].sum(axis=0), *VALUES[:2], VALUES[2:].sum(axis=0), *VALUES[2:]],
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
    "thousands beside hundreds of dollars": (
        down("date", DATES, values=[[f"${950 + 40 * step:,}".replace(",", "_") for step in STEPS]] * 4)
        .replace(",", "\t")
        .replace("_", ","),
        "4 series",
    ),
    "a logger with no headings": (
        lines(*([12, 1, at, f"{np.sin(at / 30):.3f}", 0, f"{at**0.5:.3f}", 0] for at in range(200))),
        '2 series of 200 values, time taken to run down the rows, "column 1", "column 2", "column 3" and 2 more',
    ),
    "a later series that begins with January": (
        lines(
            ["site", "month", "value"],
            *(
                [name, month, 1.5 + at]
                for name, first in (("a", 1), ("b", 0))
                for at, month in enumerate(MONTHS[first:])
            ),
        ),
        "Jan to Dec",
    ),
    "Sweden, near the mean of the others": (
        across([["Country", *DATES]], ["AT", "BE", "DE", "SE"], [*VALUES[:3], VALUES[:3].mean(axis=0)]),
        "4 series",
    ),
    "conditions in brackets": (
        across([["Gene", *(f"{at}h ({kind})" for kind in ("WT", "KO") for at in range(6))]]),
        "0h (WT) to 5h (KO)",
    ),
    "numbered questions for a few people": (
        lines(
            ["person", "week", *(f"q{at + 1}" for at in STEPS)],
            *([NAMES[at % 4], at // 4, *row] for at, row in enumerate(NOISE)),
        ),
        "4 series, 0 to 49, 12 channels",
    ),
    "a column of units": (
        lines(["date", "yield", "unit"], *zip(DATES, VALUES[0], ["kWh", "kWh", "MWh"] * 4, strict=True)),
        "converted to the smallest unit",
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
    rows = ([name, f"1{at}:59", f"3{at}:00", f"4{at}:00", f"1:0{at}:44"] for at, name in enumerate(NAMES))
    data = load(Pasted(lines(["Name", "Lap 1", "Lap 2", "Lap 3", "Lap 4"], *rows)))
    assert data.series[1].ravel().tolist() == [719, 1860, 2460, 3704]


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


def test_a_sheet_that_cannot_be_joined_is_named(tmp_path):
    with pd.ExcelWriter(tmp_path / "levels.xlsx", engine="xlsxwriter") as book:
        for year in (2023, 2022, 2021):
            table = pd.DataFrame(VALUES, NAMES, MONTHS, object)
            table.iloc[1, 3] = "1o.5" if year == 2022 else 10.5
            table.to_excel(book, sheet_name=f"Levels {year}")
    assert describe(load(tmp_path / "levels.xlsx")).endswith('2 sheets joined, "Levels 2022" not read')


def test_one_of_the_pairs_of_columns_can_be_left_out():
    columns = [cells for at in range(3) for cells in (DATES[at : at + 9], VALUES[at, :9])]
    text = Pasted(lines([cell for name in NAMES[:3] for cell in ("Date", name)], *zip(*columns, strict=True)))
    data = load(text, **preview(text).with_role([3], "unused"))
    assert (list(data.names), data.starts.tolist()) == (["Alder", "Cedar"], [0, 2])
