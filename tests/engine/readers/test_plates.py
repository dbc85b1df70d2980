"""Plates with a grid of wells for each time, and summaries beside series."""

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from explorer.engine.readers import Pasted, describe, load

PLATES = np.random.default_rng(0).random((70, 8, 12)).round(3)
NUMBERS = list(range(1, 13))


def lettered(title, plates=PLATES):
    rows = [["Reader", "M200"], ["Cycles", len(plates)], []]
    for cycle, plate in enumerate(plates):
        rows += [*title(cycle), ["<>", *NUMBERS]]
        rows += [[letter, *wells] for letter, wells in zip("ABCDEFGH", plate.tolist(), strict=True)]
        rows.append([])
    return rows


def timed_beside():
    rows = [["", "Time", "Temperature", *NUMBERS]]
    for cycle, plate in enumerate(PLATES.tolist()):
        rows.append(["", f"{cycle // 6}:{cycle % 6}0:00", 37, *plate[0]])
        rows += [*(["", "", "", *wells] for wells in plate[1:]), []]
    return rows


def text(rows):
    return Pasted("\n".join("\t".join(map(str, row)) for row in rows))


GRIDS = {
    "0 to 41400": lettered(lambda at: [["Cycle Nr.", at + 1], ["Time [s]", 600 * at], ["Temp.", 20 + at]]),
    "0 h 0 min to 11 h 30 min": lettered(lambda at: [[f"Cycle {at + 1} ({at // 6} h {at % 6 * 10} min)"]]),
    "1 to 70": lettered(lambda at: [[f"Cycle {at + 1}"]]),
    "0:00:00 to 11:30:00": timed_beside(),
}


@pytest.mark.parametrize("span", GRIDS)
def test_each_well_is_a_series_in_text_and_in_a_workbook(span, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "plate.xlsx") as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(GRIDS[span]):
            sheet.write_row(place, 0, row)
    for data in (load(text(GRIDS[span])), load(path)):
        assert describe(data) == f"96 series, {span}, from 70 grids of a plate"
        assert data.names[13] == "B2"
        assert np.array_equal(data.series.block[:, :, 0], PLATES.reshape(70, 96).T)


def test_grids_of_different_measures_are_not_taken_for_times():
    rows = lettered(lambda at: [[f"Absorbance {400 + 100 * at}"]], PLATES[:3])
    assert describe(load(text(rows))).startswith("8 series, 1 to 12, the table from row")


REGIONS = pd.DataFrame(
    np.random.default_rng(1).normal(50, 9, (24, 6)).round(1),
    pd.date_range("2020-01-01", periods=24, freq="MS", name="Month"),
    ["North", "South", "East", "West", "Hills", "Coast"],
)


@pytest.mark.parametrize(
    "summaries",
    [
        {"Total": REGIONS.sum(axis=1)},
        {"Average": REGIONS.mean(axis=1), "SD": REGIONS.std(axis=1)},
        {"Mean": REGIONS.iloc[:, 3:].mean(axis=1), "SEM": REGIONS.iloc[:, 3:].sem(axis=1)},
    ],
)
def test_a_column_that_sums_up_the_others_is_no_series(summaries):
    data = load(Pasted(REGIONS.assign(**summaries).round(2).to_csv()))
    assert list(data.names) == list(REGIONS)
    assert all(f'"{heading}"' in data.notes[0] for heading in summaries)


def test_a_series_that_is_only_named_like_a_summary_stays():
    assert len(load(REGIONS.rename(columns={"West": "SD", "Coast": "Total"}))) == 6
