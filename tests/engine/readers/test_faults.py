"""Bad input is named with its place; doubt is asked about; options settle both."""

import gzip
import tracemalloc

import pytest

from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.readers import Pasted, describe, inspect, load, preview, previews
from explorer.engine.readers.formats import files


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing in it"),
        ("name,a,b\n", "no numbers"),
        ("\0\1\2\3", "not text"),
        ("id,t0,t1\na,1,2\nb,1O,3\n", 'Row 3, column "t0": "1O" is not a number'),
        ("id,t0,t1\na,x,2\nb,y,3\nc,1,2\n", 'Row 2, column "t0": "x"'),
        ("id,a,b,c\np,x,y,2\nq,1,2,3\nr,1,2,3\n", 'Row 2, column "a": "x"'),
        ("name,size\na,big\nb,2\nc,3\n", 'Row 2, column "size": "big"'),
        ("name,size\na,1\nb,2\nc,big\n", 'Row 4, column "size": "big"'),
        ("1.5,2,3\n4.5,five,6\n", 'Row 2, column 2: "five"'),
        ("1.5,2,3\n4.5o,5,6\n2.5,1,1\n", 'Row 2, column 1: "4.5o"'),
        ("date,a,b\n2020-01-01,1,2\n2020-01-02,3,oops\n", 'Row 3, column "b": "oops"'),
        ("date,a,b\n2020-01-01,oops,oops\n2020-01-02,3,4\n", 'Row 2, column "a": "oops"'),
        ("date,a,b\n2020-01-01,1,2\n2020-13-45,3,4\n2020-01-03,3,4\n", 'Row 3, column "date": "2020-13-45"'),
        ("date,a,b\n2020-13-45,1,2\n2020-01-02,3,4\n2020-01-03,3,4\n", 'Row 2, column "date": "2020-13-45"'),
        ("year,a,b\n2001,1,2\n,3,4\n2003,3,4\n", 'Row 3, column "year": the time is missing'),
        ("id,t0,t1\na,1,2\nb,1,5,3\nc,1,2\n", "Row 3, column 4: this cell has no heading"),
        ("id;t0;t1\na;1,5;2,5\nb;1.5;3\n", "`decimal`"),
        ('id,t0,t1\na,1,2\n"b,1,3\nc,1,2\n', "quote"),
        (",a,b\na,0,1\nb,2,0\n", 'from "a" to "b" is 1, but 2 the other way'),
        (",a,b\na,1,0.3\nb,0.3,1\n", "similarities"),
        ("@classLabel true 1\n@data\n1,2:1\n1,x:1\n", '"x", value 2 of line 4'),
        ("@classLabel false\n@data\n1,2:3,4\n1,2\n", "Series 2 has 1 channel,"),
        ("4\na\nb 1\nc 2 3\n", "4 items, but 3 follow"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(InputError) as caught:
        load(Pasted(text))
    assert message in str(caught.value)


def test_faults_beyond_the_sample_are_found():
    rows = "".join(f"s{row},1.5,2\n" for row in range(3000))
    with pytest.raises(InputError, match='Row 3,002, column "t1": "2x"'):
        load(Pasted(f"id,t0,t1\n{rows}late,1,2x\nlast,1,2\n"))
    with pytest.raises(InputError, match="Row 3,002, column 4"):
        load(Pasted(f"id,t0,t1\n{rows}late,1,2,3\n"))
    assert load(Pasted(f"{rows}late,1,2,3,4\n")).series[-1][:, 0].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "option", "answer", "first"),
    [
        ("d,a,b\n01/02/2020,1,0\n02/01/2020,2,0\n", "date_order", "dmy", [2, 1]),
        ("d,a,b\n01/02/2020,1,0\n02/01/2020,2,0\n", "date_order", "mdy", [1, 2]),
        ("id\tt0\tt1\na\t1,234\t2,345\nb\t3,456\t4,567\n", "decimal", "comma", [1.234, 2.345]),
        ("id;t0;t1\na;1.234;2.345\nb;3.456;4.567\n", "decimal", "comma", [1234, 2345]),
        ("id,year,x\na,2001,1\na,2001,3\na,2002,5\nb,2001,1\nb,2002,1\n", "duplicates", "mean", [2, 5]),
        ("id,year,x\na,2001,1\na,2001,3\na,2002,5\nb,2001,1\nb,2002,1\n", "duplicates", "sum", [4, 5]),
        ("date,a,b\n2020-01-01,1,0\n2020-01-01,3,0\n2020-01-02,5,0\n", "duplicates", "last", [3, 5]),
    ],
)
def test_doubt_is_asked_about_and_an_option_settles_it(text, option, answer, first):
    with pytest.raises(AmbiguousError, match=f"`{option}`") as caught:
        load(Pasted(text))
    assert (caught.value.option, answer in caught.value.choices) == (option, True)
    assert load(Pasted(text), **{option: answer}).series[0][:, 0].tolist() == first


def test_first_days_of_many_months_leave_no_doubt():
    rows = "".join(f"01/{month:02}/{year},1,2\n" for year in (2020, 2021) for month in range(1, 13))
    assert describe(load(Pasted("date,a,b\n" + rows))) == "2 series, 2020-01-01 to 2021-12-01"


PANEL = "who,kind,year,x,y\na,p,2001,1,5\na,p,2002,2,-1\nb,q,2001,3,7\nb,q,2002,4,8\n"


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({}, "2 series, 2001 to 2002, 2 channels (x, y)"),
        ({"value_columns": "y"}, "2 series, 2001 to 2002"),
        (
            {"value_columns": ["4", "#5"], "class_column": "KIND"},
            "2 series, 2001 to 2002, 2 channels (x, y), 2 known classes",
        ),
        ({"label_columns": "x"}, "2 series, 2001 to 2002"),
        ({"missing": "-1,none"}, "2 series, 2001 to 2002, 2 channels (x, y), 1 gap"),
        ({"last_row": 3, "layout": "columns"}, "2 series, 2001 to 2002"),
        ({"first_row": "4"}, "2 series, 2001 to 2002"),
        ({"layout": "features"}, "4 rows of 3 features"),
        ({"time_columns": "none", "value_columns": "x:y"}, "4 rows of 2 features"),
        ({"layout": "rows", "value_columns": "x,y"}, "4 series, x to y"),
    ],
)
def test_options_overrule_the_guesses(options, sentence):
    data = load(Pasted(PANEL), **options)
    assert describe(data) == sentence
    assert describe(load(Pasted(PANEL), **data.options)) == sentence


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": "red"}, 'no reading option "colour"'),
        ({"layout": "round"}, "Layout must be one of"),
        ({"header_row": "top"}, "Heading row must be a whole number"),
        ({"name_columns": "nobody"}, 'no column "nobody". The first are: who, kind'),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        load(Pasted(PANEL), **options)


def test_numeric_names_are_still_found_when_the_values_are_chosen():
    data = load(Pasted("plot,year,x,y\n7,2001,1,5\n7,2002,2,6\n9,2001,3,7\n9,2002,4,8\n"), value_columns="y")
    assert (data.names, data.series[1][:, 0].tolist()) == (["7", "9"], [7, 8])


def test_input_past_the_limits_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    (tmp_path / "small.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 1000))
    with pytest.raises(InputError, match="holds more than"):
        load(tmp_path / "small.csv.gz")
    monkeypatch.undo()
    monkeypatch.setattr(files, "MAX_CELLS", 1000)
    with pytest.raises(InputError, match="limit of 1,000 cells"):
        load(Pasted("1,2\n" * 1000))


def test_a_sparse_long_table_stays_small():
    rows = "".join(f"s{time % 3000},{time},1.5\n" for time in range(30_000))
    load(Pasted(PANEL))
    tracemalloc.start()
    data = load(Pasted("id,t,x\n" + rows))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(data), len(data.series.values), data.axis) == (3000, 30_000, None)
    assert peak < 30e6


def test_reading_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        load(Pasted(PANEL), progress=progress)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_preview_of_a_large_file_reads_only_its_start(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(previews, "_LIMIT", 501)
    path = tmp_path / "big.csv"
    path.write_text("Title\nid,t0,t1\n" + "".join(f"é{row},1.25,2.75\n" for row in range(500)), encoding)
    seen = preview(path)
    assert not seen.whole and 5 < len(seen.data) < 50 and seen.data.series[-1][-1, 0] == 2.75
    assert seen.row_roles[:3] == ["unused", "heading", "data"]
    assert seen.column_roles == ["name", "value", "value"]
    assert inspect(path).startswith("big: 500 series, t0 to t1")


def test_inspect_lists_the_options_in_effect():
    lines = [line.split() for line in inspect(Pasted(PANEL), value_columns="y").splitlines()]
    assert ["`layout`", "long", '("year"', "holds", "times)"] in lines
    assert ["`value_columns`", "y", "(given)"] in lines
    assert ["a:", "5,", "-1"] in lines
