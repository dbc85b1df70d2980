"""Made-up exports of meters, gauges, plate readers, gene tables and shops."""

import calendar
import json
import zipfile
from datetime import datetime, time, timedelta

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from scipy.io import savemat

from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.readers import Pasted, as_dataset, describe, load, preview

VALUES = (20 + np.random.default_rng(0).normal(size=(4, 12)).cumsum(axis=1)).round(2)
NAMES = ["Alder", "Birch", "Cedar", "Dune"]
WELLS = ["A1", "A2", "B1", "B2"]
DAYS = pd.date_range("2022-03-14", periods=12)
DATES = DAYS.strftime("%Y-%m-%d").tolist()
STEPS = range(12)
WEEKDAYS = ["Mon", "Tue", "Wed", "Thu"]
AUTUMN = pd.date_range("2023-10-28 22:00", periods=12, freq="h", tz="Europe/Berlin")


def lines(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def down(heading, times, names=NAMES, values=VALUES):
    return lines([heading, *names], *zip(times, *values, strict=True))


def across(headings, names=NAMES, values=VALUES):
    return lines(*headings, *([name, *row] for name, row in zip(names, values, strict=True)))


def long(heading, times, names=NAMES):
    rows = zip(names, VALUES, strict=True)
    return lines([heading], *([name, *pair] for name, row in rows for pair in zip(times, row, strict=True)))


PLATE_MAP = lines(["Layout"], ["", 1, 2], ["A", "BLK", "SPL1"], ["B", "SPL2", "SPL3"], [])
DETAILS = lines(
    ["Software Version", "3.11.19"], [], ["Plate Number", 1], ["Date", "3/14/2022"], ["Set", 37], []
)
YEARS = ["name", *range(2001, 2013)]
SAME_VALUES = {
    "hours past a day": down("Time", [f"{5 * step}:30:00" for step in STEPS], WELLS),
    "days and hours": down("Time", [f"{step // 4}.{step % 4 * 6:02}:00:00" for step in STEPS], WELLS),
    "a printed duration": down("", pd.to_timedelta(np.arange(12) * 5, "h"), WELLS),
    "a clock past midnight": down("Time", [f"{step * 6 % 24}:00:00" for step in STEPS], WELLS),
    "seconds with their unit": down("Time", [f"{600 * step}s" for step in STEPS], WELLS),
    "cycles and temperature down": down(
        "Cycle Nr.,Time [s],Temp. [°C]",
        [f"{step + 1},{step * 600.3:.1f},37.{step % 3}" for step in STEPS],
        WELLS,
    ),
    "cycles and temperature across": DETAILS
    + across(
        [
            ["Cycle Nr.", *range(1, 13)],
            ["Time [s]", *(round(600.3 * step, 1) for step in STEPS)],
            ["Temp. [°C]", *(37 + step % 3 / 10 for step in STEPS)],
        ],
        WELLS,
    )
    + "\nEnd Time:,3/14/2022 10:00\n",
    "a plate between its layout and its results": DETAILS
    + PLATE_MAP
    + down("Time,T° 600", [f"{step}:09:10,37.0" for step in STEPS], WELLS)
    + lines([], ["Results"], ["", 1, 2, ""], ["A", 0.5, 0.7, "Max V"], ["B", 0.2, 0.3, "Max V"]),
    "two measures of a plate": "OD\n"
    + down("Time", [f"{step}:00:00" for step in STEPS], WELLS)
    + "\nGFP\n\n"
    + down("Time", [f"{step}:01:00" for step in STEPS], WELLS, VALUES * 100),
    "hours and minutes in a second heading": across(
        [["Well", *["Raw Data"] * 12], ["", *(f"{step // 3} h {step % 3 * 20} min" for step in STEPS)]], WELLS
    ),
    "weekday and hour across": across(
        [["meter", *(f"{day} {hour:02}:00" for day in WEEKDAYS for hour in (0, 8, 16))]]
    ),
    "weekday and hour down": long(
        "meter,weekday,hour,kWh", [f"{day},{hour}" for day in WEEKDAYS for hour in (0, 8, 16)]
    ),
    "intervals across": across([["meter", *(f"{step:02}:00-{step + 1:02}:00" for step in STEPS)]]),
    "intervals down": down(
        "MTU", [f"14.03.2022 {step:02}:00 - 14.03.2022 {step + 1:02}:00" for step in STEPS]
    ),
    "periods of a day": down("Date,Period", [f"{DATES[step // 4]},{step % 4 + 1}" for step in STEPS]),
    "a day of the year": down("Year,DOY", [f"2020,{step + 100}" for step in STEPS]),
    "clocks put back": down("time", AUTUMN.tz_localize(None)),
    "clocks put back, newest first": down("time", AUTUMN.tz_localize(None)[::-1], values=VALUES[:, ::-1]),
    "clocks put back, with offsets": long("meter,time,kWh", AUTUMN),
    "clocks put back, with zones": long("site_no,datetime,tz_cd,flow", AUTUMN.strftime("%Y-%m-%d %H:%M,%Z")),
    "replicates across": across(
        [["gene", *(f"WT_{hour}h_{rep}" for hour in (0, 2, 6, 24) for rep in "abc")]]
    ),
    "a season that is no name": down(
        "date,season", [f"{DATES[step]},{'dry' if step < 6 else 'wet'}" for step in STEPS]
    ),
    "a gauge's number": down("gauge,date", [f"4711,{day}" for day in DATES]),
    "the same names again below": across([YEARS]) + "\nShares\n" + across([YEARS], values=VALUES / 100),
    "another measure below": across([YEARS]) + "\nDepths\n" + across([YEARS], values=VALUES + 1),
    "a page break": across([YEARS], NAMES[:2], VALUES[:2])
    + "\nContinued\n"
    + across([YEARS], NAMES[2:], VALUES[2:]),
    "a table beside it": lines(
        ["date", *NAMES, "", "date", "Elm"],
        *(
            [day, *row, "", day.replace("2022", "2021"), 1.5]
            for day, row in zip(DATES, VALUES.T, strict=True)
        ),
    ),
    "a total": across([YEARS], [*NAMES, "Total"], [*VALUES, VALUES.sum(axis=0).round(1)]),
    "a firm called Total": across([YEARS], [*NAMES[:3], "Total"]),
    "a long preamble": "".join(f"Note {row} of the office\n" for row in range(600)) + down("date", DATES),
    "periods under years": across(
        [
            ["", *(year if not part else "" for year in (2019, 2020, 2021) for part in range(4))],
            ["", *["I kw.", "II kw.", "III kw.", "IV kw."] * 3],
        ]
    ),
    "a stopwatch": down(
        "Time", [f"{m}:00" if m < 60 else f"{m // 60}:{m % 60:02}:00" for m in range(0, 120, 10)], WELLS
    ),
    "cycles": down("Cycle", range(1, 13), WELLS),
    "two commented headings": "#YY MM DD hh mm A B C D\n#yr mo dy hr mn m m m m\n"
    + lines(*([2021, "03", "01", step // 2, step % 2 * 30, *VALUES[:, step]] for step in STEPS)).replace(
        ",", " "
    ),
    "a state on its own times": long("entity_id,last_changed,state", DATES).replace("Alder", "ALDER", 1),
    "places by their coordinates": long(
        "lat,lon,date,rain", DATES, ["40.25,3.5", "40.25,4.5", "41.25,3.5", "41.25,4.5"]
    ),
    "years beside months, without headings": down(
        ",", [f"{2020 + step // 6},{calendar.month_name[step % 6 + 1]}" for step in STEPS]
    ),
    "a serial number": down("Beleg,Datum", [f"{7000 + step},{DATES[step]}" for step in STEPS]),
    "values with a unit": down("Time", DATES, values=[[f"{value} ms" for value in row] for row in VALUES]),
    "milliseconds apart": down("Date,ms", [f"{day},0" for day in DATES]),
    "a time among other words": down(
        "Reading,avg. time [s]", [f"{step + 1},{900.2 * step:.1f}" for step in STEPS]
    ),
    "details as wide as the table": lines(
        ["Channels", 4], ["Samples", *[12] * 4], ["Delta", *[0.5] * 4], ["End"]
    )
    + down("X_Value", [step / 2 for step in STEPS]),
    "dates under the heading of an id": down("Series ID", DATES),
    "weights of the columns": across([["gene", *(f"{step} min" for step in STEPS)], ["EWEIGHT", *[1] * 12]]),
    "a total by another name": across([YEARS], [*NAMES, "All sites"], [*VALUES, VALUES.sum(axis=0)]),
    "a mean and extremes": across(
        [YEARS], [*NAMES, "Mean", "Max"], [*VALUES, VALUES.mean(axis=0), VALUES.max(axis=0)]
    ),
    "a day in each column": down("Time", [f"{2 * step}:00" for step in STEPS], DATES[:4]),
    "hours from and to": down("Date,Hours", [f"{DATES[0]},{step:02} - {step + 1:02}" for step in STEPS]),
    "a date and a bare hour": down("Time", [f"{DATES[0]} {step:02}" for step in STEPS]),
    "a baseline before the weeks": across(
        [["animal", "Baseline", *(f"Week {week}" for week in range(1, 12))]]
    ),
    "a channel that all series share": long(
        "node,date,opr_hr,mw", [f"{day},{7 * step % 24}" for step, day in enumerate(DATES)]
    ),
    "JSON lines": "\n".join(
        json.dumps({"id": name, "at": day, "reading": {"kWh": value}})
        for name, row in zip(NAMES, VALUES.tolist(), strict=True)
        for day, value in zip(DATES, row, strict=True)
    ),
    "JSON columns": json.dumps(
        {"units": {"a": "mm"}, "daily": {"time": DATES, **dict(zip(NAMES, VALUES.tolist(), strict=True))}}
    ),
    "JSON of pandas": pd.DataFrame(VALUES.T, DAYS, NAMES).to_json(date_format="iso"),
}


@pytest.mark.parametrize("kind", SAME_VALUES)
def test_the_same_series_in_any_dress(kind):
    data = load(Pasted(SAME_VALUES[kind]))
    assert data.kind == "series" and not data.unordered
    assert len(data.axis) == 12, describe(data)
    np.testing.assert_array_equal(data.series.block[:, :, 0], VALUES, describe(data))
    assert data.series.channels == 1
    assert data.axis.times is None or (np.diff(data.axis.times) > 0).all()


@pytest.mark.parametrize("mark", [-200, -9999, 999.9, 9999, 32767, "unavailable", "Ice", "#WERT!", "#N/D"])
def test_a_code_or_word_for_no_value_is_a_gap(mark):
    marked = VALUES.astype(object)
    marked[1, [3, 4, 7]] = mark
    data = load(Pasted(down("date", DATES, values=marked)))
    np.testing.assert_array_equal(data.series.block[:, :, 0], np.where(marked == mark, np.nan, VALUES))
    assert str(mark) in describe(data) or mark.startswith("#")


@pytest.mark.parametrize(
    "row", [[0, 0, 21, 22, 23, 22, 21, 24, 25, 26, 20, 21], [99, 99, *range(80, 90)], [-1, -1, *range(10)]]
)
def test_a_true_value_is_no_code(row):
    data = load(Pasted(down("date", DATES, values=[row, *VALUES[1:]])))
    assert data.series[0].ravel().tolist() == row


def test_fractions_among_percentages_are_put_on_their_scale():
    data = load(Pasted("id,2001,2002,2003\na,12%,0.13,14%\nb,0.5,0.25,0.75\n"))
    assert data.series.block[:, :, 0].tolist() == [[12, 13, 14], [0.5, 0.25, 0.75]]
    assert "1 fraction" in describe(data)


def test_replicates_in_rows_are_averaged():
    text = lines(["time", "rep", *NAMES], *([step // 2, step % 2 + 1, *VALUES[:, step]] for step in STEPS))
    np.testing.assert_allclose(load(Pasted(text)).series.block[:, :, 0], VALUES.reshape(4, 6, 2).mean(axis=2))


@pytest.mark.parametrize(
    "headings",
    [
        ["ID", *(f"SRR10000{step:02}" for step in STEPS)],
        ["gene", *(f"{kind}_{rep}" for kind in ("liver", "lung", "skin") for rep in range(4))],
        ["gene", *(f"ALL_{number}_B" for number in (9, 3, 7, 1, 8, 2)), *(f"AML_{n}" for n in range(6))],
    ],
)
def test_samples_are_not_times(headings):
    data = load(Pasted(across([headings])))
    assert (data.kind, data.unordered) == ("series", True)


def test_a_log_of_sales_is_added_up_for_each_product_and_day():
    sales = [(f"N{row}", DATES[row % 7], NAMES[row % 4], row % 3 + 1, row + 0.5) for row in range(20)]
    log = Pasted(lines(["Invoice", "Date", "Product", "Quantity", "Total"], *sales))
    assert load(log, **preview(log).with_values([3])).series[0].ravel().tolist() == [1, 3, 2, 0, 2, 1, 0]
    data = load(log)
    assert (data.names, data.series[0].ravel().tolist()) == (NAMES, [0.5, 8.5, 16.5, 0, 4.5, 12.5, 0])
    assert '"Total" added up for each "Product" and day' in data.notes


@pytest.mark.parametrize("headings", ["order_id,date,pizza_name,total", "Cliente,Fecha,Producto,Importe"])
def test_a_log_is_not_split_by_its_orders_or_customers(headings):
    rng = np.random.default_rng(0)
    moments = DAYS[0] + pd.to_timedelta(np.sort(rng.integers(0, 12 * 86400, 200)), "s")
    sales = ([f"C{row // 2}", moments[row], rng.choice(NAMES), 2.5] for row in range(200))
    data = load(Pasted(lines([headings], *sales)))
    assert (sorted(data.names), len(data.axis), data.series.values.sum()) == (NAMES, 12, 500)


def test_year_month_and_day_need_no_headings():
    days = pd.date_range("2017-04-01", periods=48)
    values = np.tile(VALUES, 4)
    data = load(Pasted(lines(*zip(days.year, days.month, days.day, *values, strict=True))))
    assert describe(data) == "4 series, 2017-04-01 to 2017-05-18"


def test_a_log_without_numbers_is_counted():
    events = [(f"{DATES[row % 3]} {row:02}:15", NAMES[row % 2]) for row in range(14)]
    data = load(Pasted(lines(["opened", "queue"], *events)))
    assert data.series.block[:, :, 0].tolist() == [[3, 2, 2], [2, 3, 2]]


def test_a_later_table_is_read_by_its_heading_row():
    first = down("year", range(1400, 2000), ["a"], [range(600)])
    data = load(Pasted(first + "\nSecond\n" + down("date", DATES)), header_row=604)
    np.testing.assert_array_equal(data.series.block[:, :, 0], VALUES)
    assert (
        "the table from row 604 on not read" in load(Pasted(first + "\nSecond\n" + down("date", DATES))).notes
    )


def test_dates_both_ways_are_asked_about():
    with pytest.raises(AmbiguousError) as caught:
        load(Pasted(across([["", *DATES]], DATES[:4])))
    assert caught.value.choices == ("rows", "columns")


def test_a_first_row_that_rises_is_a_series():
    values = np.random.default_rng(1).normal(size=(10, 30)).round(3)
    values[0] = np.sort(values[0])
    assert len(load(Pasted(lines(*values)))) == 10


def test_repeated_rows_are_merged_as_told():
    data = load(Pasted("id,2001,2002\na,1,2\nb,3,5\na,10,20\n"), duplicates="sum")
    assert (data.names, data.series[0].ravel().tolist()) == (["a", "b"], [11, 22])


def test_a_long_table_offers_each_measure():
    seen = preview(Pasted("id,year,rain,sun\na,2001,1,5\na,2002,2,3\nb,2001,3,7\nb,2002,4,8\n"))
    assert "2 channels (rain, sun)" in describe(seen.data)
    assert [seen.with_values([at])["value_columns"] for at in seen.measures] == [["rain"], ["sun"]]


def test_a_workbook_keeps_its_types(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.csv") as book:
        hidden = book.add_worksheet("Old")
        sheet = book.add_worksheet("New")
        for row in range(9):
            hidden.write_row(row, 0, [1, 2, row])
        sheet.activate()
        hidden.hide()
        sheet.write_row(0, 0, ["Time", "a", "b"])
        for row, cells in enumerate([[1.125, 1], [2.375, 2], ["2,5", 4]], 1):
            sheet.write_number(row, 0, (15 * row - 14.5) / 24, book.add_format({"num_format": "h:mm:ss"}))
            sheet.write_row(row, 1, cells)
    data = load(path)
    assert (data.series[0].ravel().tolist(), data.axis.times.tolist()) == (
        [1.125, 2.375, 2.5],
        [0.5, 15.5, 30.5],
    )


@pytest.mark.parametrize(
    ("times", "values"),
    [
        ([1 / 3, 1.125, 2.375], [1 / 3, 1.125, 2.375]),
        ([timedelta(microseconds=n) for n in (36, 72, 144)], [1e-8, 2e-8, 4e-8]),
        ([time(23), datetime(1900, 1, 1), datetime(1900, 1, 1, 1)], [23, 24, 25]),
    ],
)
def test_typed_times_keep_their_values(times, values):
    frame = pd.DataFrame({"time": pd.Series(times, dtype=object), "a": ["1,5", 2, 3], "b": [4, 6, 5]})
    assert as_dataset(frame).axis.times.tolist() == values


def test_a_sheet_for_each_series(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "wells.xlsx") as book:
        book.add_worksheet("About").write_row(0, 0, ["Levels in metres"])
        for name, row in zip(NAMES, VALUES, strict=True):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["Date", *DATES])
            sheet.write_column(0, 1, ["Level", *row])
    assert (load(path).names, len(load(path, sheet="Birch"))) == (NAMES, 1)
    np.testing.assert_array_equal(load(path).series.block[:, :, 0], VALUES)


def test_merged_headings_name_their_replicates():
    rows = ([step, *VALUES[:3, step], *VALUES[1:, step]] for step in STEPS)
    data = load(Pasted(lines(["Hours", "WT", "", "", "KO", "", ""], *rows)))
    assert data.names == ["WT", "WT (2)", "WT (3)", "KO", "KO (2)", "KO (3)"]


def test_a_file_for_each_sample_is_joined(tmp_path):
    for step in STEPS:
        (tmp_path / f"sample{step}.txt").write_text(lines(*zip(NAMES, VALUES[:, step], strict=True)))
    data = load(tmp_path)
    assert (data.names, data.unordered) == (NAMES, True)
    np.testing.assert_array_equal(data.series.block[:, :, 0], VALUES)


def test_flags_and_what_only_some_files_have_are_no_channels(tmp_path):
    for name, row in zip(NAMES, np.tile(VALUES, 3), strict=True):
        extra = {"Alder": [row + 1]}.get(name, [])
        headings = ["TG", "Q_TG", "TX"][: 2 + len(extra)]
        (tmp_path / f"{name}.csv").write_text(
            down("year", range(1950, 1986), headings, [row, 9 * (row > 20), *extra])
        )
    np.testing.assert_array_equal(load(tmp_path).series.block, np.tile(VALUES, 3)[:, :, None])


def test_an_accent_far_down_decides_the_encoding(tmp_path):
    rows = [[f"town {row}", 1.5, 2.5] for row in range(15_000)]
    (path := tmp_path / "towns.csv").write_bytes(lines(*rows, ["Новосибирск", 1.5, 2]).encode("cp1251"))
    assert load(path).names[-1] == "Новосибирск"


@pytest.mark.parametrize(
    "index",
    [
        DAYS,
        AUTUMN,
        DAYS.to_period("D"),
        pd.period_range("2020Q1", periods=12, freq="Q"),
        pd.Index(range(2001, 2013)),
        pd.to_timedelta(np.arange(12) * 5, "h"),
    ],
)
def test_an_index_of_times_means_series_in_columns(index, tmp_path):
    frame = pd.DataFrame(VALUES.T, index, NAMES)
    frame.to_parquet(tmp_path / "table.parquet")
    for data in (as_dataset(frame), load(tmp_path / "table.parquet")):
        assert data.names == NAMES
        np.testing.assert_array_equal(data.series.block[:, :, 0], VALUES)


@pytest.mark.parametrize(
    ("frequency", "first"), [("Y", "2020"), ("Q-NOV", "2019 Q4"), ("M", "2020-01"), ("h", "2020-01-15 00:00")]
)
def test_a_period_is_known_by_its_start(frequency, first):
    frame = pd.DataFrame(VALUES, NAMES, pd.period_range("2020-01-15", periods=12, freq=frequency))
    for data in (as_dataset(frame), as_dataset(frame.T)):
        assert (data.names, data.axis.labels[0]) == (NAMES, first)


def test_a_frame_of_features_is_read_as_its_file_would_be():
    frame = pd.DataFrame({"length": [5.1, 4.9, 7, 6.4], "width": [3.5, 3, 3.2, 2.9], "target": [0, 0, 1, 1]})
    assert describe(as_dataset(frame)) == describe(load(Pasted(frame.to_csv(index=False))))
    assert describe(as_dataset(frame)) == "4 rows of 2 features, 2 known classes"


@pytest.mark.parametrize(("shape", "channels"), [((10, 1, 50), 1), ((10, 3, 50), 3), ((10, 50, 3), 3)])
def test_the_long_axis_of_an_array_is_time(shape, channels):
    assert as_dataset(np.ones(shape)).series.block.shape == (10, 50, channels)


def test_a_zip_of_several_files_is_read_like_a_folder(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "gauges.zip", "w") as archive:
        for name, row in zip(NAMES, VALUES, strict=True):
            archive.writestr(f"data/{name}.csv", down("date", DATES, ["level"], [row]))
        archive.writestr("about.json", '{"version": 2}')
        archive.writestr("__MACOSX/data/._Alder.csv", b"\0\5")
    data = load(path)
    assert (data.title, data.names, data.notes) == ("gauges", NAMES, ["about.json not read"])


def test_the_largest_array_of_a_matlab_file(tmp_path):
    savemat(path := tmp_path / "arrays.mat", {"y": np.arange(4), "X": VALUES})
    np.testing.assert_array_equal(load(path).series.block[:, :, 0], VALUES)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Köln", "Bonn", "Essen", "Mainz"]),
        ("cp1250", ["Łódź", "Poznań", "Gdańsk", "Białystok"]),
        ("cp1251", ["Москва", "Казань", "Самара", "Новосибирск"]),
        ("cp949", ["서울특별시", "부산광역시", "대구광역시", "경기도"]),
        ("big5", ["臺北市", "高雄市", "新竹縣", "花蓮縣"]),
        ("utf-16-le", ["Köln", "Bonn", "Essen", "Mainz"]),
    ],
)
def test_legacy_encodings(encoding, names, tmp_path):
    (path := tmp_path / "towns.csv").write_bytes(down("date", DATES, names).encode(encoding))
    assert load(path).names == names
    assert load(path, encoding=encoding.removesuffix("-le")).names == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<?xml version='1.0'?><a>1</a>", "XML"),
        ("%PDF-1.7", "PDF"),
        ('{"a": [{"b": [{"c": 1}]}]}', "JSON"),
        ("100,NEM12,2022", "NEM12"),
        ("LOCATION,Alder,-\nDESIGN CONDITIONS,0", "EPW"),
    ],
)
def test_a_format_that_is_not_read_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        load(Pasted(text))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("3\nStrain 1   0 1 2\nStrain 2   1 0 3\nStrain 3   2 3 0\n", ["Strain 1", "Strain 2", "Strain 3"]),
        (
            "3\nHuman     0.0 1.0 2.0\nChimpanzee1.0 0.0 3.0\nGorilla   2.0 3.0 0.0\n",
            ["Human", "Chimpanzee", "Gorilla"],
        ),
        ("@relation x\n@attribute series_name string\n@data\nT1:1,2,3\nT2:4,5\n", ["T1", "T2"]),
        ("@relation x\n@attribute a real\n@attribute b real\n@data\n1\t2\n3\t5\n", ["1", "2"]),
        ("@relation x\n@attribute a real\n@attribute b real\n@data\n1,2,{2}\n3,5, {0.5}\n", ["1", "2"]),
    ],
)
def test_dialects_of_the_archive_formats(text, names):
    assert load(Pasted(text)).names == names


@pytest.mark.parametrize("headings", [range(1, 49), [f"Hour {hour}" for hour in range(24)]])
def test_a_row_for_each_day_is_a_series(headings):
    values = np.random.default_rng(0).random((12, len(headings)))
    assert load(Pasted(across([["date", *headings]], DATES, values))).names == DATES


def test_a_frame_without_labels_is_its_array():
    counts = np.random.default_rng(0).poisson(3, (40, 6)).cumsum(axis=0)
    counts[3, 2] = -999
    np.testing.assert_array_equal(as_dataset(pd.DataFrame(counts)).series.block[:, :, 0], counts)


def test_a_number_sign_may_head_the_row_numbers():
    rows = [[step + 1, DATES[step], *VALUES[:, step], ""] for step in STEPS]
    assert load(Pasted(lines(["#", "date", *NAMES, "event"], *rows))).names == NAMES
