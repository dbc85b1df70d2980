"""Every real file opens with no options, and gives the facts that are recorded beside it."""

import json

import numpy as np
import pytest

from explorer.engine.core.errors import InputError
from explorer.engine.readers import describe, load, preview


def faults(data, facts):
    found = {"n_series": len(data), "kind": {"distances": "distance_matrix"}.get(data.kind, data.kind)}
    if data.series is None:
        found["value_sum"] = 2 * data.distances.sum()
        found["first_values"] = [0, *data.distances[:2]]
    else:
        first = data.series[0][:, 0]
        found |= {
            "value_sum": np.nansum(data.series.values),
            "first_values": first[~np.isnan(first)][:3].tolist(),
            "min_length": data.series.lengths.min(),
            "max_length": data.series.longest,
            "channels": data.series.channels,
            "missing_inside": np.isnan(data.series.values).sum(),
            "n_times": data.axis and len(data.axis),
            "n_classes": data.classes and len(set(data.classes)),
            "first_label": data.classes and data.classes[0],
        }
    if facts["first_name"] is not None:
        found["first_name"] = data.names[0]
    facts = facts | {"kind": facts["kind"].replace("folder", "series")}
    return {
        key: (value, facts[key])
        for key, value in found.items()
        if key in facts and value != (pytest.approx(facts[key], rel=1e-8) if "value" in key else facts[key])
    }


def test_every_file_gives_its_recorded_facts(corpus):
    expected = json.loads((corpus / "expected.json").read_text())
    found = {name: faults(load(corpus / name), facts) for name, facts in expected.items()}
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


def test_the_sentence_counts_gaps_and_empty_rows(corpus):
    data = load(corpus / "wild/worldbank_fertility_rate.csv")
    assert describe(data) == "254 series, 1960 to 2017, 199 gaps, 10 empty rows left out"


def test_dates_that_a_spreadsheet_rewrote_are_restored(corpus):
    axis = load(corpus / "wild/jhu_covid19_confirmed_global_resaved.csv").axis
    assert (axis.labels[10], axis.labels[-1]) == ("2020-02-01", "2023-03-09")


def test_prices_are_recognised(corpus):
    priced = ["stock_prices_by_column.csv", "vega_stocks.csv", "yahoo_ohlcv", "china_indices_gbk"]
    assert all(load(corpus / "wild" / name).prices for name in priced)
    assert not load(corpus / "wild/us_employment_by_column.csv").prices


def test_the_guesses_given_back_as_options_read_the_same(corpus):
    for path in (corpus / "wild").glob("*.*"):
        seen = preview(path)
        assert load(path, **seen.effective).names == seen.data.names, path.name


OTHER_READINGS = {"gefcom_temperature_day_rows.csv": "value_sum"} | dict.fromkeys(
    ["nse_long_ohlcv.csv", "usgs_stats.txt", "walmart_store_sales.csv"], "n_series"
)
REFUSED = {"nem12_month_solar.csv": "NEM12", "usgs_dv.txt": "JSON"}


def test_files_of_other_kinds_give_their_series(corpus):
    for name, facts in json.loads((corpus / "more/expected.json").read_text()).items():
        if name in REFUSED:
            with pytest.raises(InputError, match=REFUSED[name]):
                load(corpus / "more" / name)
            continue
        data = load(corpus / "more" / name)
        found = {"n_series": len(data), "value_sum": np.nansum(data.series.values)}
        for key in [OTHER_READINGS[name]] if name in OTHER_READINGS else found:
            assert found[key] == pytest.approx(facts[key], rel=1e-8, abs=1e-6), name
