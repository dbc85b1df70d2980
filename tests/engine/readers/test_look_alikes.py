"""Plain tables that resemble the special ones, and must be read plainly."""

import numpy as np
import pandas as pd
import pytest

from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.readers import Pasted, describe, load
from tests.engine.readers.test_exports import MONTHS, NOISE
from tests.engine.readers.test_kinds import DATES, NAMES, STEPS, VALUES, across, down, lines, long

JULY_TO_JUNE = pd.date_range("2022-07", periods=12, freq="MS")
AS_TEXT = np.argsort(JULY_TO_JUNE.strftime("%m/%Y"))


def block(title, months, names=NAMES):
    return lines([title]) + across([["Site", *MONTHS[months]]], names, VALUES[:, months])


def named(names, *unit):
    rows = (
        [day, name, *unit, value]
        for name, own in zip(names, VALUES, strict=False)
        for day, value in zip(DATES, own, strict=False)
    )
    return lines(["Date", "Product", *["Unit"] * len(unit), "Sold"], *rows)


def by_time(heading, times, names=NAMES):
    rows = (
        [time, name, value]
        for time, row in zip(times, VALUES.T, strict=True)
        for name, value in zip(names, row, strict=True)
    )
    return lines([heading], *rows)


UNEVEN = [0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 24]
SAME_VALUES = {
    "times under an unknown heading, taking turns": by_time("TAD,Subject,Conc", UNEVEN),
    "financial years, taking turns": by_time("FY,Region,Sales", range(2001, 2013)),
    "uneven times across, beside an unknown heading": across([["Reactor", *UNEVEN]]),
    "ear tags, which are no German days": long("tag,Date,Weight", DATES, [101, 104, 107, 110]),
    "German days": long("Tier,Tag,Gewicht", range(1, 13)),
    "counted weeks, sorted as text": down(
        "Week", sorted(f"W{step}" for step in STEPS), values=VALUES[:, np.argsort(list(map(str, STEPS)))]
    ),
    "sizes in the names": named(["Coffee 250g", "Sugar 1kg", "Tea 100g", "Rice 2kg"]),
    "countries that spell units": named(["GB", "TW", "KW", "MW"]),
    "twelve months sorted as text": down(
        "Month", JULY_TO_JUNE.strftime("%m/%Y")[AS_TEXT], values=VALUES[:, AS_TEXT]
    ),
    "the control last": across(
        [["Gene", *(f"{2 * step + 2}h" for step in STEPS[1:]), "0h"]], values=np.roll(VALUES, -1, axis=1)
    ),
    "a financial year, newest first": down("Month", [*MONTHS[3:], *MONTHS[:3]][::-1], values=VALUES[:, ::-1]),
    "a figure amid the months": across(
        [["Site", *MONTHS[:6], "Budget", *MONTHS[6:]]], values=np.insert(VALUES, 6, 99.5, axis=1)
    ),
    "dates after the names": across(
        [["Run", *STEPS]], [f"{n} - {day}" for n, day in zip(NAMES, DATES, strict=False)]
    ),
    "ranges that begin together": down("Period", [f"01/01/2022 - 01/{step + 9}/2022" for step in STEPS]),
    "remarks between the series": down(
        "Date",
        DATES,
        [*NAMES[:2], "", "Comment", *NAMES[2:]],
        [*VALUES[:2], [""] * 12, ["wet", *[""] * 11], *VALUES[2:]],
    ),
    "blocks of unlike widths": block(2021, slice(4)) + "\n" + block(2022, slice(4, 12)),
    "a visit before the baseline": down(
        "Visit", ["Day -7", "Baseline", *(f"Day {step}" for step in STEPS[2:])]
    ),
}


@pytest.mark.parametrize("table", SAME_VALUES)
def test_the_table_gives_the_plain_values(table):
    assert np.array_equal(load(Pasted(SAME_VALUES[table])).series.block[:, :, 0], VALUES)


@pytest.mark.parametrize("times", [["Q1", "Q2", "Q3", "Q4"], ["00:00", "06:00", "12:00", "18:00"]])
def test_shuffled_rows_do_not_turn_the_times_round(times):
    rows = [
        [name, time, value]
        for name, own in zip(NAMES, VALUES, strict=False)
        for time, value in zip(times, own, strict=False)
    ]
    for seed in range(40):
        shuffled = np.random.default_rng(seed).permutation(np.array(rows, object))
        assert list(load(Pasted(lines(["Name", "Time", "Value"], *shuffled))).axis.labels) == times


def test_a_late_first_series_does_not_turn_the_year_round():
    days = pd.date_range("2023-01", periods=12, freq="MS").strftime("%Y-%m-%d")
    spans = {"late": slice(3, 12), "whole": slice(12), "early": slice(3)}
    rows = ([name, day, 1.5 + at] for name, span in spans.items() for at, day in enumerate(days[span]))
    assert list(load(Pasted(lines(["Store", "Month", "Sales"], *rows))).axis.labels) == list(days)


def test_whole_numbers_in_another_column_do_not_make_thousands_of_decimals():
    text = down("Date", DATES, ["Temp", "Humidity"], [[f"{20.085 + step:.3f}" for step in STEPS], [555] * 12])
    with pytest.raises(AmbiguousError, match="decimal mark"):
        load(Pasted(text.replace(",", ";")))


def test_a_day_s_total_is_no_reading_at_midnight():
    clocks = [f"{DATES[at // 4]},{['9:00', '10:00', '11:00', ''][at % 4]}" for at in STEPS]
    with pytest.raises(InputError, match='column "Time": the time is missing'):
        load(Pasted(down("Date,Time", clocks)))


def test_a_block_that_lacks_the_first_name_is_joined_too():
    blocks = [block(2021, slice(12)), block(2022, slice(12)), block(2023, slice(12), [*NAMES[1:], "Elm"])]
    data = load(Pasted("\n".join(blocks)))
    assert (list(data.names), data.series.lengths.tolist()) == ([*NAMES, "Elm"], [24, 36, 36, 36, 12])


def test_blocks_of_different_measures_are_not_joined():
    data = load(Pasted(block("Revenue 2023", slice(12)) + "\n" + block("Units 2022", slice(12))))
    assert describe(data) == "4 series, Jan to Dec, the table from row 9 on not read"


def test_a_date_that_only_stamps_the_export_makes_no_pair():
    text = lines(
        ["Date", "Sales", "Updated", "Visits"],
        *zip(DATES, VALUES[0], ["2023-04-01"] * 12, VALUES[1], strict=False),
    )
    assert np.array_equal(load(Pasted(text)).series.block[:, :, 0], VALUES[:2])


def test_quarters_beside_months_keep_their_own_times():
    quarters = ["2022 Q3", "2022 Q4", *[""] * 10]
    rows = zip(quarters, [1.5, 2.5, *[""] * 10], JULY_TO_JUNE.strftime("%Y-%m"), VALUES[0], strict=False)
    data = load(Pasted(lines(["Quarter", "GDP", "Month", "CPI"], *rows)))
    np.testing.assert_array_equal(data.series[0].ravel(), [1.5, np.nan, np.nan, 2.5])


def test_the_clock_before_durations_stays_the_time():
    durations = [[f"{at + 1}:{step + 10}" for step in STEPS] for at in range(4)]
    data = load(Pasted(down("Time", [f"{step:02}:00" for step in STEPS], list("ABCD"), durations)))
    assert (data.axis.labels[1], data.series[3][1, 0]) == ("01:00", 251)


def test_durations_stand_under_months():
    durations = [[f"{at + 1}:{step + 10}" for step in STEPS] for at in range(4)]
    assert describe(load(Pasted(across([["Name", *MONTHS]], values=durations)))) == "4 series, Jan to Dec"


def test_a_flat_pivot_table_of_small_counts_keeps_every_row():
    counts = (NOISE[:, :4] > 10.3).astype(int)
    assert (
        len(load(Pasted(across([["Row Labels", *MONTHS[:4]]], [f"P{at}" for at in range(200)], counts))))
        == 200
    )


@pytest.mark.parametrize("spelling", ["%d-%m-%Y", "%m-%d-%Y"])
def test_files_are_joined_in_the_order_of_the_dates_in_their_names(spelling, tmp_path):
    for step, day in enumerate(pd.date_range("2022-12-01", periods=12, freq="7D")):
        text = across([["Name", "Stock"]], values=VALUES[:, [step]])
        (tmp_path / f"stock_{day:{spelling}}.csv").write_text(text)
    assert np.array_equal(load(tmp_path).series.block[:, :, 0], VALUES)


def test_numbered_outlets_beside_a_date_are_no_clock():
    rows = (
        [day, 1001 + outlet, NOISE[outlet, step]]
        for step, day in enumerate(DATES[:4])
        for outlet in range(48)
    )
    assert describe(load(Pasted(lines(["Time", "Outlet", "Sales"], *rows)))).startswith(
        "48 series, 2022-03-14"
    )


def test_values_that_seldom_repeat_are_no_times_whatever_their_heading():
    values = NOISE[:8].round(1)
    rows = ([f"R{at}", step, value] for at, own in enumerate(values) for step, value in enumerate(own))
    data = load(Pasted(lines(["Reactor", "Reading", "Concentration"], *rows)))
    assert np.array_equal(data.series.block[:, :, 0], values)


@pytest.mark.parametrize("gap", ["NaN", ""])
def test_first_rows_without_values_are_no_headings(gap):
    rows = (
        [name, "north", f"W{step}", gap if name == "Alder" and step < 6 else own[step]]
        for name, own in zip(NAMES, VALUES, strict=True)
        for step in STEPS
    )
    data = load(Pasted(lines(["Store", "Area", "Week", "Sales"], *rows)))
    assert (list(data.names), data.series.lengths.tolist()) == (NAMES, [6, 12, 12, 12])


def test_a_first_reading_at_time_zero_is_no_row_of_headings():
    rows = [[0, 1.5, 2.5, 3.5, 4.5], *zip(np.arange(1, 13) / 2, *VALUES, strict=True)]
    assert load(Pasted(lines(*rows))).series.lengths.tolist() == [13] * 4


def workbook(path, sheets, headings, block):
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        for sheet, values in zip(sheets, block, strict=True):
            pd.DataFrame(values, pd.Index(DATES, name="Date"), headings).to_excel(book, sheet_name=sheet)
    return path


def test_a_sheet_for_each_store_gives_its_measures_as_channels(tmp_path):
    block = np.stack([VALUES * 100, VALUES[::-1]], axis=2).round(2)
    data = load(workbook(tmp_path / "stores.xlsx", NAMES, ["Sales", "Visits"], block))
    assert (list(data.names), list(data.channels)) == (NAMES, ["Sales", "Visits"])
    assert np.array_equal(data.series.block, block)


def test_a_sheet_for_each_measure_is_read_alone(tmp_path):
    block = [VALUES[:2].T * size for size in (1, 4, 50)]
    data = load(workbook(tmp_path / "weather.xlsx", ["Warmth", "Damp", "Pressure"], NAMES[:2], block))
    assert np.array_equal(data.series.block[:, :, 0], VALUES[:2])
