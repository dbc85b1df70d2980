"""Ordinary tables whose reading hangs on one sign each."""

import numpy as np
import pandas as pd
import pytest

from explorer.engine.core.errors import AmbiguousError
from explorer.engine.readers import Pasted, describe, load
from tests.engine.readers.test_kinds import (
    DATES,
    DAYS,
    NAMES,
    STEPS,
    VALUES,
    WELLS,
    across,
    down,
    lines,
    long,
)

RNG = np.random.default_rng(3)
NOISE = RNG.normal(10, 1, (120, 24)).round(2)
GENES = (NOISE * RNG.lognormal(0, 2, (120, 1))).round(2)
ROWS = [f"n{row}" for row in range(120)]
YEARS = list(range(2001, 2013))
TWO_WEEKS = pd.date_range("2022-03-14", periods=14).strftime("%Y-%m-%d")
THREE_DAYS = pd.date_range("2022-03-04", periods=12, freq="6h")
SIZES = np.array([10, 0.2, 90, 1, 0.1, 300])
RAMP = np.linspace(0, 3, 120)
SERIES = "4 series, 2022-03-14 to 2022-03-25"


def beside(*columns):
    return [",".join(map(str, cells)) for cells in zip(*columns, strict=True)]


def spaced(text, width=12):
    return "".join("".join(cell.rjust(width) for cell in row.split(",")) + "\n" for row in text.splitlines())


# The text, and how its sentence begins.
TABLES = {
    "days under their months": (
        lines(
            ["Name", "January", *[""] * 30, "February", *[""] * 27],
            ["", *range(1, 32), *range(1, 29)],
            *([name, *row[:59]] for name, row in zip(NAMES, NOISE.T, strict=False)),
        ),
        "4 series, January 1 to February 28",
    ),
    "Unix seconds": (down("ts", DAYS.as_unit("s").asi8), SERIES),
    "Unix milliseconds under any heading": (down("at", DAYS.as_unit("ms").asi8), SERIES),
    "a spreadsheet's day numbers": (down("Date", range(44634, 44646)), SERIES),
    "run-on dates under any heading": (down("stn,when", DAYS.strftime("7,%Y%m%d")), SERIES),
    "several zones": (
        down("time", [f"{day}T12:00+0{step % 3}:00" for step, day in enumerate(DATES)]),
        "4 series, 2022-03-14 12:00 to 2022-03-25 10:00, times shown in UTC",
    ),
    "year and week": (down("year,week", beside([2021] * 12, range(1, 13))), "4 series, 2021 W01 to 2021 W12"),
    "half hours by number": (
        down(
            "date,period",
            beside([DATES[0]] * 48 + [DATES[1]] * 48, [*range(1, 49)] * 2),
            values=np.tile(VALUES, 8),
        ),
        "4 series, 2022-03-14 00:00 to 2022-03-15 23:30",
    ),
    "decimal commas between spaces": (
        down("year", YEARS).replace(",", " ").replace(".", ","),
        "4 series, 2001 to 2012",
    ),
    "decimal commas between tabs": (
        down("year", YEARS).replace(",", "\t").replace(".", ","),
        "4 series, 2001 to 2012",
    ),
    "aligned, below a title": ("Levels of four wells in 2022\n\n" + spaced(down("date", DATES)), SERIES),
    "aligned, with a hole and comments": (
        "# Levels of 4 wells\n" + spaced(down("date", DATES).replace(str(VALUES[1, 5]), "")),
        SERIES + ", 1 gap",
    ),
    "a summary above the table": (
        lines(["well", "mean"], ["Alder", 2.5], ["Birch", 3.5], []) + down("date", DATES),
        SERIES,
    ),
    "narrow details with no blank row": (
        lines(["Rows", 12], ["Version", 2.1]) + across([["name", *YEARS]]),
        "4 series, 2001 to 2012",
    ),
    "a table of words below": (
        down("date", DATES) + lines([], ["code", "meaning", "office"], [1, "estimated", "north"]),
        SERIES,
    ),
    "a total below the dates": (down("date", DATES) + lines(["Total", *VALUES.sum(axis=1)]), SERIES),
    "a total above the dates": (down("date", ["Total", *DATES[1:]]), "4 series, 2022-03-15 to 2022-03-25"),
    "units below the headings": (down("date", DATES).replace("Dune\n", "Dune\n,m,m,m,m\n"), SERIES),
    "wavelengths and no names": (lines(range(400, 640, 10), *NOISE[:9]), "9 series, 400 to 630"),
    "uneven wavelengths": (lines((400 * 1.01 ** np.arange(24)).round(1), *NOISE[:9]), "9 series, 400 to"),
    "a word above numbered rows": (
        lines(["Plot", 5, 10, 20, 40], *([row + 11, *NOISE[row, :4]] for row in range(6))),
        "6 series, 5 to 40",
    ),
    "uneven years": (across([["", 1990, 2000, 2005, 2008]], values=VALUES[:, :4]), "4 series, 1990 to 2008"),
    "numbers below one heading": (
        across([["", *["Dose"] * 12], ["", *range(5, 65, 5)]]),
        "4 series, 5 to 60",
    ),
    "times above sample names": (
        across([["Time", *range(0, 120, 10)], ["Sample", *(f"X{step * 7 % 12}b" for step in STEPS)]]),
        "4 series, 0 to 110",
    ),
    "a stem for each hour": (
        lines(
            ["zone", "date", *(f"v{hour}" for hour in range(1, 25))],
            *([NAMES[row % 2], DATES[row // 2], *NOISE[row]] for row in range(24)),
        ),
        "24 series, v1 to v24",
    ),
    "components": (across([["name", *(f"PC{step + 1}" for step in STEPS)]]), "4 rows of 12 features"),
    "numbered samples": (
        across([["name", *(f"Sample{step + 1}" for step in STEPS)]]),
        "4 series, Sample1 to Sample12, the columns taken for samples",
    ),
    "tissues": (
        across([["name", "liver", "lung", "skin", "gut", "eye", "bone"]], ROWS, GENES[:, :6]),
        "120 series, liver to bone, the columns taken for samples",
    ),
    "replicates of two kinds": (
        across([["name", "wt1", "wt2", "wt3", "ko1", "ko2", "ko3"]], ROWS[:20], GENES[:20, :6]),
        "20 series, wt1 to ko3, the columns taken for samples",
    ),
    "genes known by their ids": (
        across([["", "liver", "lung", "skin", "gut"]], [f"ENSG{row:011}" for row in range(9)], NOISE[:9, :4]),
        "9 series, liver to gut, the columns taken for samples",
    ),
    "bare rows with a class first": (
        lines(*([row % 3 + 1, *NOISE[row]] for row in range(9))),
        "9 series of 24 values, 3 known classes",
    ),
    "bare counts with a class last": (
        lines(*([*(NOISE[row] * 10).astype(int), row % 2] for row in range(20))),
        "20 series of 24 values, 2 known classes",
    ),
    "bare counts with row numbers": (
        lines(*([row + 1, *(NOISE[row] * 10).astype(int)] for row in range(20))),
        "20 series of 24 values",
    ),
    "one column": (lines(["level"], *VALUES[:1].T), "1 series of 12 values"),
    "a numeric flag": (
        long("site,date,quality,level", beside(DATES, [step // 10 for step in STEPS])),
        SERIES + ', "quality" kept',
    ),
    "bounds beside the value": (
        long("site,date,low,value", beside(DATES, VALUES[0] - 9)).replace(
            "Birch,2022-03-15,", "Birch,2022-03-15,1"
        ),
        SERIES + ', values from "value"',
    ),
    "a remark that differs by series": (
        long("site,comment,date,level", DATES, beside(NAMES, "abcd")),
        SERIES,
    ),
    "an end beside each start": (long("meter,from,to,kWh", beside(DATES, TWO_WEEKS[1:13])), SERIES),
    "numbered sites with a letter": (long("area,date,level", DATES, [11, 12, "2A", 14]), SERIES),
    "two tables side by side": (
        lines(
            ["date", *NAMES, "", "day", "Elm"],
            *zip(DATES, *VALUES, [""] * 12, TWO_WEEKS[2:], VALUES[0], strict=True),
        ),
        SERIES + ", the table from column 7",
    ),
    "wells by their numbers": (long("well,time,od", range(0, 120, 10), [1, 2, 3, 4]), "4 series, 0 to 110"),
    "wells of one plate": (down("Time", range(0, 120, 10), WELLS), "4 series, 0 to 110"),
    "sales by item number": (
        lines(
            ["date", "item", "qty"],
            *zip(RNG.choice(DATES, 200), RNG.integers(101, 105, 200), RNG.integers(1, 9, 200), strict=True),
        ),
        SERIES + ', "qty" added up',
    ),
    "tickets with a priority": (
        lines(
            ["opened", "team", "priority"],
            *zip(RNG.choice(DATES, 200), RNG.choice(NAMES, 200), RNG.integers(1, 4, 200), strict=True),
        ),
        SERIES + ', "priority" kept apart from the values, rows counted',
    ),
    "switches that are on or off": (
        lines(
            ["sensor", "time", "state"],
            *([NAMES[row % 4], DAYS[0] + pd.Timedelta(hours=row), row // 4 % 2] for row in range(80)),
        ),
        "4 series of 20 values",
    ),
    "a lone column of kinds": (
        lines(*([*NOISE[row, :4], "ab"[row % 2]] for row in STEPS)),
        "12 series of 4 values, 2 known classes",
    ),
    "hours by the half day": (
        across([["meter", *(f"{hour or 12} AM" for hour in STEPS)]]),
        "4 series, 12 AM to 11 AM",
    ),
    "the clock before the date": (
        down("time", DAYS.strftime("09:00:00 %d/%m/%Y")),
        "4 series, 2022-03-14 09:00 to 2022-03-25",
    ),
    "ISO intervals": (down("period", [f"{day}T00:00:00/{day}T23:59:59" for day in DATES]), SERIES),
    "a provisional year": (across([["name", *YEARS[:-1], "2012p"]]), "4 series, 2001 to 2012"),
    "dates after a word": (across([["name", *DAYS.strftime("W/E %d/%m/%Y")]]), SERIES),
    "two measures for each year": (
        across(
            [["name", *(f"{what} {year}" for year in YEARS for what in ("Units", "Revenue"))]],
            values=NOISE[:4],
        ),
        '4 series, 2001 to 2012, "Revenue 2001", ',
    ),
    "months down, years across": (
        down("Month", pd.date_range("2021", periods=12, freq="MS").strftime("%b"), YEARS[:4]),
        "4 series, Jan to Dec",
    ),
    "a row for each month": (
        lines(
            ["site", "year", "month", *(f"FLOW{day}" for day in range(1, 32))],
            *([row // 6, 2021, row % 6 + 1, *NOISE[row], *NOISE[-row, :7]] for row in STEPS),
        ),
        "12 series, FLOW1 to FLOW31",
    ),
    "24 meters by the hour": (
        lines(
            ["date", "hour", *range(1, 25)], *([DATES[row // 24], row % 24, *NOISE[row]] for row in range(48))
        ),
        "24 series, 2022-03-14 00:00 to 2022-03-15 23:00",
    ),
    "a sample in each row": (
        lines(["Sample", "Time", *NAMES], *([f"S{row}", row // 2 * 6, *NOISE[row, :4]] for row in range(8))),
        "4 series, 0 to 18, the replicates of each time averaged",
    ),
    "an id for each row of a panel": (
        lines(
            ["id", "site", "year", "level"],
            *([f"r{row}", NAMES[row % 4], YEARS[row // 4], NOISE[row, 0]] for row in range(48)),
        ),
        "4 series, 2001 to 2012",
    ),
    "wells by row and column": (
        lines(
            ["Row", "Col", *range(0, 240, 10)], *(["AB"[row // 6], row % 6 + 1, *NOISE[row]] for row in STEPS)
        ),
        "12 series, 0 to 230",
    ),
    "facts about proteins": (
        lines(
            ["Protein", "Score", *(f"{kind}_{rep}" for kind in "ab" for rep in (1, 2, 3))],
            *([ROWS[row], 900 + 7 * row, *NOISE[row, :6]] for row in STEPS),
        ),
        "12 series, a_1 to b_3, the columns taken for samples",
    ),
    "details wider than the table": (
        lines(["Meter", "Kind", "From", "Unit", "Step"], [1912, "load", DATES[0], "W", 30])
        + down("time", DATES, ["load"], VALUES[:1]),
        "1 series, 2022-03-14 to 2022-03-25",
    ),
    "times under each condition": (
        across([["", *["WT"] * 6, *["KO"] * 6], ["gene", *[0, 1, 2, 6, 12, 24] * 2]]),
        "4 series, WT / 0 to KO / 24",
    ),
    "tags on their own clocks": (
        lines(
            ["TagName", "time", "a", "b"],
            *([NAMES[row % 4], DAYS[0] + pd.Timedelta(minutes=row), *NOISE[row, :2]] for row in range(48)),
        ),
        "4 series of 12 values, 2 channels",
    ),
    "the name of the day": (down("date,Day Name", DAYS.strftime("%Y-%m-%d,") + ["Mon", "Tue"] * 6), SERIES),
    "a lost replicate": (
        lines(
            ["gene", "hours", "rep", "level"],
            *([NAMES[row // 12], row // 3 % 4, row % 3 + 1, NOISE[row, 0]] for row in range(47)),
        ),
        "4 series, 0 to 3, the replicates of each time averaged",
    ),
    "sales reps": (long("rep,week,sales", range(1, 13)), "4 series, 1 to 12"),
    "subtotals": (
        across(
            [["name", *YEARS]],
            [*NAMES[:2], "East Total", *NAMES[2:], "West Total"],
            [*VALUES[:2], VALUES[:2].sum(axis=0), *VALUES[2:], VALUES[2:].sum(axis=0)],
        ),
        '4 series, 2001 to 2012, the rows "East Total", "West Total" left out',
    ),
    "sales at any second": (
        lines(
            ["created", "line", "total", "size"],
            *zip(
                DAYS[0] + pd.to_timedelta(np.sort(RNG.choice(12 * 86400, 200, replace=False)), "s"),
                RNG.choice(NAMES, 200),
                RNG.integers(1, 99, 200),
                RNG.integers(1, 9, 200),
                strict=True,
            ),
        ),
        SERIES + ', "size" kept apart from the values, "total" added up',
    ),
    "a few days, day first": (down("at", THREE_DAYS.strftime("%d/%m/%Y %H:%M")), "4 series, 2022-03-04 00"),
    "a few days, month first, beside their clocks": (
        down("date,time", THREE_DAYS.strftime("%m/%d/%Y,%H:%M")),
        "4 series, 2022-03-04 00:00 to 2022-03-06 18:00",
    ),
    "a clock of bare numbers beside the day": (
        down("year,doy,MST", beside([2022] * 12, [73] * 12, range(0, 2400, 200))),
        "4 series, 2022-03-14 00:00 to 2022-03-14 22:00",
    ),
    "unlike measures with no headings": (lines(*(NOISE[:, :6] * SIZES).round(3)), "120 rows of 6 features"),
    "quiet weekends with no headings": (
        lines(*(NOISE[:, :14] * np.tile([90, 90, 90, 90, 90, 1, 1], 2)).round(1)),
        "120 series of 14 values",
    ),
    "smooth measures beside constant ones": (
        lines(["Area1", "Mean1", "Area2", "Mean2"], *([40, np.sin(at), 55, np.cos(2 * at)] for at in RAMP)),
        "2 series of 120 values",
    ),
    "a class by number, sorted": (
        lines(
            ["width", "depth", "species_id"],
            *([*(NOISE[row, :2] + 5 * (row // 40)), row // 40] for row in range(120)),
        ),
        "120 rows of 2 features",
    ),
    "two model years": (
        lines(
            ["maker", "year", "power", "weight"],
            *([NAMES[row // 3 % 4], 1999 + row // 6 % 2 * 9, *NOISE[row, :2]] for row in range(13)),
        ),
        "13 rows of",
    ),
    "a channel twice": (
        lines(
            ["tag", "date", "level", "shown"],
            *(
                [name, *cells]
                for name, row in zip(NAMES, VALUES, strict=True)
                for cells in zip(DATES, row, row, strict=True)
            ),
        ),
        SERIES + ', "shown" kept apart',
    ),
    "a device's own clock": (
        lines(
            ["date", "glucose", "Transmitter time"],
            *zip(pd.date_range("2022-03-14", periods=120), NOISE[:, 0], range(500, 36500, 300), strict=True),
        ),
        '1 series, 2022-03-14 to 2022-07-11, "Transmitter time" kept apart',
    ),
    "round uneven steps above finer values": (
        lines(
            ["turbine_type", *np.cumsum([0.5, 0.2, 1] * 8).round(1)],
            *([f"E{at}", *NOISE[at]] for at in range(9)),
        ),
        "9 series, 0.5 to 13.6",
    ),
    "lists with semicolons in a cell": (
        lines(
            ["model", "heights", "power", "area"],
            *([name, "80; 94", *NOISE[at, :2]] for at, name in enumerate(NAMES)),
        ),
        "4 rows of 2 features",
    ),
    "a counter beside one series": (lines(*enumerate(NOISE[:, 0], 1)), "1 series, 1 to 120"),
    "uneven times with no heading": (
        lines(*zip(NOISE[:, 0].cumsum().round(3), *NOISE.T[1:4], strict=True)),
        "3 series, ",
    ),
    "days of the year with no heading": (
        lines(*([1981, 140 + day, *NOISE[day, :3]] for day in range(120))),
        "3 series, 1981-05-20 to 1981-09-16",
    ),
    "a code that changes once": (
        lines(["date", "flow", "flow_cd"], *zip(DATES, VALUES[0], "AAAAAAPPPPPP", strict=True)),
        "1 series, 2022-03-14 to 2022-03-25",
    ),
    "tracks": (
        lines(
            ["species", "date", "lon", "lat"],
            *([NAMES[row // 12], DATES[row % 12], *(NOISE[row, :2] + row)] for row in range(48)),
        ),
        SERIES + ", 2 channels (lon, lat)",
    ),
    "terms beside dates": (down("date", DATES, ["1month", "1year", "2year", "5year"]), SERIES),
    "headings between spaces, values between tabs": (
        "date    Alder Birch Cedar Dune\n" + down("date", DATES).partition("\n")[2].replace(",", "\t"),
        SERIES,
    ),
    "numbers as headings, one short": (
        lines([8336, 8337, 8315, 9262], *([row + 1, *NOISE[row, :4]] for row in range(6))),
        "6 series, 8336 to 9262",
    ),
    "measures headed data": (
        lines(["data", "noise"], *zip(NOISE[:, 0].round(1), NOISE[:, 1], strict=True)),
        "120 rows of 2 features",
    ),
    "years in no order, some twice": (
        lines(
            ["cases", "controls", "year"],
            *zip(
                *VALUES[:2],
                [1973, 1948, 1960, 1949, 1977, 1953, 1973, 1961, 1980, 1950, 1968, 1962],
                strict=True,
            ),
        ),
        "12 rows of",
    ),
    "tickers that are words": (
        down("date", DATES, ["ABT", "DOW", "KEY", "MMM"], (VALUES * 1e5).astype(int)),
        SERIES,
    ),
    "names that only look like hours": (
        across(
            [
                [
                    "gene",
                    *(
                        f"Line H{number}"
                        for number in (650, 23, 975, 358, 792, 82, 838, 44, 703, 69, 781, 446)
                    ),
                ]
            ]
        ),
        "4 series, Line H650 to Line H446, the columns taken for samples",
    ),
    "one smooth series beside row numbers": (
        lines(["index", "value"], *enumerate(np.sin(RAMP).round(3))),
        "1 series of 120 values",
    ),
    "tickets, some with letters": (
        lines(
            ["name", "age", "ticket", "fare"],
            *(
                [ROWS[row], NOISE[row, 0], f"{'A/' * (row % 4 == 0)}{row * 37}", NOISE[row, 1]]
                for row in range(12)
            ),
        ),
        "12 rows of 2 features",
    ),
    "words, then numbers, as names": (
        across([["store", *DATES]], ["online", "outlet", "depot", "market", 101, 102], NOISE[:6, :12]),
        "6 series, 2022-03-14 to 2022-03-25",
    ),
    "a first series that counts like years": (
        across([["name", *DATES]], values=[range(1001, 1013), *VALUES[1:]]),
        SERIES,
    ),
    "depths as names": (long("depth,date,temperature", DATES, [0.5, 1.5, 2.5, 4.5]), SERIES),
    "terms as names": (long("term,date,rate", DATES, ["1month", "1year", "2year", "5year"]), SERIES),
    "a country called LAT": (down("year", YEARS, ["EST", "LAT", "LIT", "POL"]), "4 series, 2001 to 2012"),
    "numbered genes beside the time": (
        down(
            "time",
            range(40, 160, 10),
            [f"Y{arm}L{at:03}C" for arm in "AB" for at in (1, 14, 16, 20, 22, 36)],
            NOISE[:12, :12],
        ),
        "12 series, 40 to 150",
    ),
    "words, then numbers, as names of years": (
        long("name,year,value", YEARS, ["Depot", 101, 102, 103]),
        "4 series, 2001 to 2012",
    ),
    "codes with decimals": (long("code,date,value", DATES, ["1.1", "1.10", "1.2", "1.20"]), SERIES),
    "names that are months": (
        down("date", DATES, ["May", "Sue", "June", "Ann", "April", "Tom"], NOISE[:6, :12]),
        "6 series, 2022-03-14",
    ),
    "counts for a state called ID": (
        down(
            "year",
            YEARS,
            ["OR", "OK", "ID", "NE"],
            [*VALUES[:2].astype(int), [0, 1, 2] * 4, VALUES[3].astype(int)],
        ),
        "4 series, 2001 to 2012",
    ),
    "a place above a wide table": (
        lines([37.7, 105.9, "m"], *NOISE[:9]),
        "9 series of 24 values, 1 row above the table left out",
    ),
    "more cycles planned than run": (
        across([["Cycle Nr.", *range(1, 41)], ["Time [s]", *range(0, 7200, 600)]], WELLS)
        + lines([], ["GFP"])
        + across([["Cycle Nr.", *range(1, 41)], ["Time [s]", *range(0, 7200, 600)]], WELLS),
        "4 series, 0 to 6600",
    ),
}


@pytest.mark.parametrize("table", TABLES)
def test_the_sign_settles_the_reading(table):
    text, start = TABLES[table]
    assert describe(load(Pasted(text)))[: len(start)] == start


def test_prose_among_the_comments_is_no_row_of_headings():
    heading, *rows = down("date", DATES).splitlines()
    text = "\n".join([f"# {heading}", "# Measured by the water board, north office, field team", "#", *rows])
    assert list(load(Pasted(text)).names) == NAMES


def test_a_typical_day_of_each_month_may_be_twelve_days():
    times = [f"01/{month:02}/2022 {hour}:00" for month in range(1, 13) for hour in (0, 8, 16)]
    with pytest.raises(AmbiguousError, match="day or the month"):
        load(Pasted(down("at", times, values=NOISE[:36, :4].T)))


def test_a_name_above_a_column_of_dates_heads_the_values_beside_it():
    pairs = [cells for values in VALUES for cells in (DATES, values)]
    text = [",,".join(NAMES) + ",", ",".join(["Date,Level"] * len(NAMES)), *beside(*pairs)]
    assert list(load(Pasted("\n".join(text))).names) == list(NAMES)


@pytest.mark.parametrize("days", [12, 700])
def test_a_titled_table_for_each_station_gives_a_series_each(days):
    dates = pd.date_range("2020-01-01", periods=days).strftime("%Y-%m-%d")
    flows = RNG.normal(9, 1, (len(NAMES), days)).round(2)
    tables = [
        lines([f"Station: {name}"], ["Height: 12 m"], ["Date", "Flow"], *zip(dates, flow, strict=True), [])
        for name, flow in zip(NAMES, flows, strict=True)
    ]
    data = load(Pasted("".join(tables)))
    assert list(data.names) == list(NAMES)
    assert np.array_equal(data.series.block[:, :, 0], flows)
