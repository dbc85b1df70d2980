"""Workbooks, archives, arrays, and several files at once."""

import subprocess
import sys
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from explorer.engine.core.errors import InputError
from explorer.engine.readers import Pasted, as_dataset, describe, load, preview


def values(data):
    return [item.squeeze(axis=1).tolist() if item.shape[1] == 1 else item.tolist() for item in data.series]


def test_a_workbook_opens_at_the_sheet_with_the_data(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx", {"default_date_format": "d/m/yy"}) as book:
        book.add_worksheet("About").write_row(0, 0, ["Version", 2])
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Data")
        sheet.merge_range("B2:D2", "Sales of 2020")
        sheet.write_row("B4", ["Day", "007", "South"])
        for day in range(1, 4):
            sheet.write_row(3 + day, 1, [date(2020, 2, day), day / 3, 1.234])
        other = book.add_worksheet("Other")
        other.write_row(0, 0, ["a", 1, 2])
        other.write_row(1, 0, ["b", 4, "oops"])
    data = load(path)
    assert describe(data) == '2 series, 2020-02-01 to 2020-02-03, from sheet "Data" of 4'
    assert (data.names, values(data)) == (["007", "South"], [[1 / 3, 2 / 3, 1], [1.234] * 3])
    assert preview(path).cells[3] == ["", "Day", "007", "South"]
    with pytest.raises(InputError, match="Row 2, column 3"):
        load(path, sheet="4")
    with pytest.raises(InputError, match="About, Empty, Data, Other"):
        load(path, sheet="Lost")


def test_ods(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in [[1, 5], [3, 2]]
    )
    with zipfile.ZipFile(path := tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<a><table:table table:name="S">{rows}</table:table></a>')
    assert values(load(path)) == [[1, 5], [3, 2]]


def test_parquet_keeps_its_index_and_exact_values(tmp_path):
    frame = pd.DataFrame({"a": [0.1, 1 / 3], "b": [2.0, 3.0]}, pd.to_datetime(["2020-01-01", "2020-01-02"]))
    frame.to_parquet(tmp_path / "table.parquet")
    data = load(tmp_path / "table.parquet")
    assert (describe(data), values(data)) == ("2 series, 2020-01-01 to 2020-01-02", [[0.1, 1 / 3], [2, 3]])


def test_npy(tmp_path):
    block, path = np.arange(12).reshape(2, 3, 2), tmp_path / "array.npy"
    np.save(path, block)
    assert values(load(path)) == block.tolist()
    assert values(load(path, layout="columns")) == block.swapaxes(0, 1).tolist()
    np.save(path, [[0, 1, 2], [1, 0, 3], [2, 3, 0]])
    assert load(path).distances.tolist() == [1, 2, 3]
    np.save(path, np.array([{"a": 1}], dtype=object))
    with pytest.raises(InputError, match="Object arrays"):
        load(path)


def test_the_encoding_can_be_given(tmp_path):
    (path := tmp_path / "cities.csv").write_bytes("id,t0,t1\nОмск,1,2\nТула,3,4\n".encode("cp1251"))
    assert load(path, encoding="cp1251").names == ["Омск", "Тула"]


def test_ts_with_gaps_channels_and_unequal_lengths():
    data = load(Pasted("# About\n@classLabel true up down\n@data\n1,?,3:4,5,6:up\n7,8:9,10:down\n"))
    assert describe(data) == "2 series of 2 to 3 values, 2 channels, 2 known classes, 1 gap"
    assert (values(data)[1], data.classes) == ([[7, 9], [8, 10]], ["up", "down"])


def test_tsf_series_that_end_together_share_a_calendar():
    header = (
        "@relation x\n@attribute series_name string\n@attribute start_timestamp date\n@frequency quarterly\n"
    )
    data = load(Pasted(header + "@data\nT1:1990-07-01 00-00-00:1,2,3\nT2:1990-10-01 00-00-00:4,5\n"))
    assert (describe(data), data.starts.tolist()) == ("2 series, 1990 Q3 to 1991 Q1", [0, 1])


def test_arff_with_named_attributes_is_a_feature_table():
    header = "@relation x\n@attribute 'petal size' real\n@attribute age numeric\n@attribute kind {1,2}\n"
    data = load(Pasted(header + "@data\n1.5,2,1\n3,?,'2'\n"))
    assert (data.kind, data.axis.labels, data.classes) == ("features", ["petal size", "age"], ["1", "2"])


def test_text_columns_of_a_feature_table_are_kept():
    data = load(Pasted("name,colour,height,weight\na,red,1,2\nb,blue,3,4\nc,red,5,1\n"))
    assert (data.axis.labels, data.annotations["colour"]) == (["height", "weight"], ["red", "blue", "red"])


def folder(path, **files):
    for name, text in files.items():
        (path / f"{name}.csv").write_text(text)
    return path


def test_a_folder_of_quotes(tmp_path):
    folder(
        tmp_path,
        AA="Date,Open,Close\n2020-01-02,1,2\n2020-01-03,3,4\n",
        BB="Date,Close,Open\n2020-01-06,8,7\n2020-01-03,6,5\n",
        README="About these files",
    )
    data = load(tmp_path)
    assert (data.names, values(data), data.starts.tolist()) == (["AA", "BB"], [[2, 4], [6, 8]], [0, 1])
    assert data.prices and data.paths == [str(tmp_path)]
    assert values(load(tmp_path, value_columns="Open")) == [[1, 3], [5, 7]]
    assert values(load(tmp_path, value_columns="Open,Close"))[1] == [[5, 6], [7, 8]]


def test_files_with_one_column_each(tmp_path):
    data = load(folder(tmp_path, s10="level\n1\n5\n2\n", s2="height\n3\n1\n"))
    assert (data.names, values(data)) == (["s2", "s10"], [[3, 1], [1, 5, 2]])


def test_train_and_test_are_appended(tmp_path):
    folder(tmp_path, X_TRAIN="1,5,6\n2,7,9\n", X_TEST="2,1,2\n2,4,3\n")
    data = load([tmp_path / "X_TRAIN.csv", tmp_path / "X_TEST.csv"])
    assert (data.title, data.names) == ("X", ["TRAIN 1", "TRAIN 2", "TEST 1", "TEST 2"])
    assert (data.classes, values(data)[2]) == (["1", "2", "2", "2"], [1, 2])


def test_a_file_for_each_year_is_joined(tmp_path):
    folder(
        tmp_path,
        y2020="date,a,b\n2020-01-01,1,2\n2020-07-01,3,4\n",
        y2021="date,b,a\n2021-01-01,6,5\n2021-07-01,8,7\n",
    )
    assert values(load(tmp_path)) == [[1, 3, 5, 7], [2, 4, 6, 8]]
    assert load(tmp_path, files="series").names == ["y2020", "y2021"]
    assert len(load(tmp_path, files="append")) == 4


def test_a_fault_names_its_file(tmp_path):
    folder(tmp_path, good="t,a\n1,2\n2,3\n", poor="t,a\n1,2\n2,x\n")
    with pytest.raises(InputError, match=r"^poor\.csv: Row 3"):
        load(tmp_path)
    assert preview(tmp_path).name == "poor.csv"


def test_arrays_and_lists():
    data = as_dataset([[np.nan, 1, 2], np.array([3.0, np.inf, 4, 5]), []])
    assert describe(data) == "3 series of 1 to 4 values, 2 gaps, 1 infinite value read as missing"
    assert as_dataset(data) is data
    assert as_dataset(np.ones((2, 3, 4))).series.channels == 4


def test_a_data_frame():
    frame = pd.DataFrame({"group": ["p", "p"], 2001: [1, 2], 2002: [3.5, 4]}, index=["a", "a"])
    data = as_dataset(frame)
    assert (data.names, data.classes, values(data)) == (["a", "a (2)"], ["p", "p"], [[1, 3.5], [2, 4]])
    assert data.axis.times.tolist() == [2001, 2002]
    with pytest.raises(InputError, match='Row 3, column "b": "x"'):
        as_dataset(pd.DataFrame({"a": [1, 2, 3], "b": [1, "x", 3]}))


def test_a_precomputed_matrix_may_be_square_or_condensed():
    square = np.array([[0, 1, 2], [1, 0, 3], [2, 3, 0]])
    for matrix in (square, [1, 2, 3], pd.DataFrame(square)):
        assert as_dataset(matrix, precomputed=True).distances.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("data", "precomputed", "message"),
    [
        ([[0, 1], [2, 0]], True, "the other way"),
        ([[1, 1], [1, 0]], True, "to itself"),
        ([[0, np.nan], [1, 0]], True, "missing"),
        ([1, -2, 3], True, 'from "1" to "3" is -2'),
        ([1, 2, np.inf], True, 'from "2" to "3" is inf'),
        ([1, 2], True, "one for each pair"),
        (np.ones((2, 3)), True, "2 × 3"),
        (np.ones(3), False, "shape"),
        ([], False, "list of series"),
        ([["a"]], False, "real numbers"),
        (np.full((2, 2), np.nan), False, "no values"),
    ],
)
def test_bad_arrays_are_refused(data, precomputed, message):
    with pytest.raises(InputError, match=message):
        as_dataset(data, precomputed=precomputed)


def test_arrays_need_no_pandas():
    code = (
        "import sys, explorer.engine.readers as r; r.as_dataset([[1, 2]]); sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
