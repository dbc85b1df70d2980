"""The invented files in `cases` open with no options, and give the clusters that were built into them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.engine.readers import as_dataset

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8"))
FRAMES = [name for name, facts in CASES.items() if "call" in facts]
REFUSED = "nem12_one_channel.csv"


@pytest.mark.parametrize("name", sorted(CASES.keys() - {REFUSED, "api_distances.csv"}))
def test_a_case_gives_its_series(name):
    facts = CASES[name]
    if name in FRAMES:
        data = as_dataset(pd.read_csv(FOLDER / name, index_col=0, parse_dates="dated" in name))
    else:
        data = explorer.load(FOLDER / name)
    assert sorted(data.names) == sorted(facts["names"])
    first = data.series[data.names.index(facts["names"][0])]
    np.testing.assert_array_equal(first[:, 0], np.array(facts["first_series"], float))
    assert np.nansum(data.series.values) == pytest.approx(facts["value_sum"])


@pytest.mark.parametrize("name", [name for name, facts in CASES.items() if "groups" in facts])
def test_the_default_finds_the_groups(name):
    data = explorer.load(FOLDER / name)
    labels = dict(zip(data.names, explorer.cluster(data).cut().labels.tolist(), strict=True))
    found = [{labels[member] for member in group} for group in CASES[name]["groups"]]
    assert [len(numbers) for numbers in found] == [1] * len(found)
    assert len(set.union(*found)) == len(found)


def test_a_labelled_frame_of_distances_is_not_taken_for_series():
    frame = pd.read_csv(FOLDER / "api_distances.csv", index_col=0)
    assert explorer.cluster(frame).distances.tolist() == [1, 5, 8, 4, 7, 2.5]


def test_a_meter_format_is_refused_by_name():
    with pytest.raises(explorer.InputError, match="NEM12"):
        explorer.load(FOLDER / REFUSED)
