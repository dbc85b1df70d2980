import csv
import html.parser
import io
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from datetime import date, time
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from Bio import Phylo
from python_calamine import CalamineWorkbook
from scipy.cluster.hierarchy import cophenet, leaves_list
from scipy.spatial.distance import pdist, squareform

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import rating
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.insight.explain import findings
from explorer.engine.insight.sweep import sweep
from explorer.engine.model.view import Display
from explorer.engine.readers import as_dataset
from explorer.engine.writers.content import with_figure
from explorer.engine.writers.methods import methods_paragraph
from explorer.engine.writers.tables import TABLES

AWKWARD = [
    "=1+1",
    "O'Neil, (Ltd): [x];",
    "<script>a&b</script>",
    "Zürich",
    "北京市",
    "007",
    '@say "hi"',
    "a_b c",
]


@pytest.fixture(scope="module")
def cut():
    return explorer.cluster(replace(cylinder_bell_funnel(8, 24), names=AWKWARD, title="<b>$title")).cut(k=3)


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"))))


def test_csv_keeps_text_as_text(cut, tmp_path):
    explorer.save(cut.with_extras(names=cut.grouping.renamed((), 1, "-first")), tmp_path / "a.csv")
    header, *rows = rows_of(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert header == ["name", "cluster", "silhouette", "nearest other", "cluster name", "kind"]
    assert [row[0] for row in rows] == ["'" + name if name[0] in "=@" else name for name in AWKWARD]
    assert [(int(row[1]), float(row[2])) for row in rows] == list(
        zip(cut.labels, cut.silhouettes, strict=True)
    )
    assert {row[4] for row in rows} == {"", "'-first"}


def test_a_workbook_has_every_name_and_no_formula(cut, tmp_path):
    explorer.save(cut, tmp_path / "a.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert book.sheet_names == [
        "Membership",
        "Cluster summaries",
        "Typical curves",
        "Merges",
        "Members by cluster",
        "Methods",
    ]
    assert [row[0] for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]] == AWKWARD
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("key", sorted(TABLES.keys() - {"moves", "explanation"}))
def test_a_table_is_the_same_in_both_formats(cut, tmp_path, key):
    for suffix in ("csv", "xlsx"):
        explorer.save(cut, tmp_path / f"a.{suffix}", key)
    sheet = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert len(sheet) > 3
    for texts, cells in zip(rows_of(tmp_path / "a.csv"), sheet, strict=True):
        for text, cell in zip(texts, cells, strict=True):
            assert (
                text.removeprefix("'") == cell
                if isinstance(cell, str)
                else float(text) == pytest.approx(cell, abs=5e-4)
            )


def test_a_saved_matrix_gives_the_same_tree(cut, tmp_path):
    explorer.save(cut, tmp_path / "d.csv", "distances")
    explorer.save(cut, tmp_path / "z.npy")
    again = explorer.cluster(explorer.load(tmp_path / "d.csv"), linkage="ward")
    assert again.linkage_matrix == pytest.approx(np.load(tmp_path / "z.npy"))


def test_another_parser_reads_the_newick_tree(cut, tmp_path):
    explorer.save(cut, tmp_path / "a.nwk")
    tree = Phylo.read(io.StringIO((tmp_path / "a.nwk").read_text("utf-8")), "newick")
    tips = {tip.name: tip for tip in tree.get_terminals()}
    found = [[tree.distance(tips[a], tips[b]) for a in AWKWARD] for b in AWKWARD]
    assert np.array(found) == pytest.approx(2 * squareform(cophenet(cut.analysis.linkage_matrix)))


def test_ties_merged_at_once_are_one_newick_node(tmp_path):
    explorer.save(
        explorer.cluster(np.arange(4.0)[:, None], linkage="single", merge_ties=True).cut(), tmp_path / "a.nwk"
    )
    assert len(Phylo.read(tmp_path / "a.nwk", "newick").root.clades) == 4


@pytest.fixture(scope="module")
def days(tmp_path_factory):
    times = pd.date_range("2024-01-01", periods=24 * 28, freq="h")
    peaks = np.where(times.day_of_week < 5, 8, 15)
    load = np.exp(-((times.hour - peaks) ** 2) / 9) + np.random.default_rng(0).normal(0, 0.05, len(times))
    path = tmp_path_factory.mktemp("days") / "load.csv"
    pd.DataFrame({"time": times, "load": load}).to_csv(path, index=False)
    cut = explorer.cluster(explorer.load(path), "euclidean", split="day").cut(k=2)
    return cut.with_extras(names=cut.grouping.renamed((), int(cut.labels[0]), "Working days"))


def test_a_workbook_has_real_dates_rounded_scores_filters_and_named_clusters(days, tmp_path):
    explorer.save(days, tmp_path / "a.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    _, *rows = book.get_sheet_by_name("Membership", load_merged_cells=False).to_python()
    assert [row[0] for row in rows] == [date(2024, 1, day) for day in range(1, 29)]
    assert [row[2] for row in rows] == [round(score, 3) for score in days.silhouettes.tolist()]
    for sheet in ("Typical curves", "Members by cluster"):
        assert "Working days" in "".join(
            book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()[0]
        )
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert b'<autoFilter ref="A1:' in archive.read("xl/worksheets/sheet1.xml")


def sheet_of(cut, content, folder):
    explorer.save(cut, folder / "a.xlsx", content)
    return (
        CalamineWorkbook.from_path(folder / "a.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )


def test_dates_are_real_in_every_sheet_and_heading(days, tmp_path):
    dates = [date(2024, 1, day) for day in range(1, 29)]
    for content in ("members", "merges"):
        cells = [cell for row in sheet_of(days, content, tmp_path) for cell in row]
        assert sorted(cell for cell in cells if isinstance(cell, date)) == dates
    headings, *rows = sheet_of(days, "prepared", tmp_path)
    assert headings[1:] == [time(hour) for hour in range(24)]
    assert [row[0] for row in rows] == dates
    headings, *rows = sheet_of(days, "distances", tmp_path)
    assert headings[1:] == [row[0] for row in rows] == dates
    again = explorer.cluster(explorer.load(tmp_path / "a.xlsx"))
    assert list(again.data.names) == list(days.analysis.data.names)
    assert again.distances == pytest.approx(days.analysis.distances)


@pytest.mark.parametrize(
    "names", [["2024-01-05", "2024-1-6"], ["1850-01-01", "1950-01-01"], ["2024-01", "x"]]
)
def test_a_column_that_is_not_all_dates_stays_text(tmp_path, names):
    explorer.save(explorer.cluster(replace(cylinder_bell_funnel(2, 12), names=names)), tmp_path / "a.xlsx")
    sheet = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_name(
        "Membership", load_merged_cells=False
    )
    assert [row[0] for row in sheet.to_python()[1:]] == names


def test_member_lists_the_leaf_order_and_the_prepared_values(days, tmp_path):
    for key in ("members", "order", "prepared", "explanation", "outliers"):
        explorer.save(days, tmp_path / f"{key}.csv", key)
    names = np.array(days.analysis.data.names)
    for label, (_, column) in enumerate(pd.read_csv(tmp_path / "members.csv").items(), start=1):
        assert column[0] == names[days.medoid(label)]
        assert sorted(column.dropna()) == names[days.members(label)].tolist()
    order = leaves_list(days.analysis.linkage_matrix)
    assert pd.read_csv(tmp_path / "order.csv")["name"].tolist() == names[order].tolist()
    prepared = pd.read_csv(tmp_path / "prepared.csv", index_col=0)
    assert pdist(prepared) == pytest.approx(days.analysis.distances)
    assert "Saturday" in pd.read_csv(tmp_path / "explanation.csv")["value"].tolist()
    assert pd.read_csv(tmp_path / "outliers.csv")["name"][0] == names[days.analysis.outlier_scores.argmax()]


def test_the_moves_table_needs_an_earlier_result(cut, tmp_path):
    with pytest.raises(explorer.InputError, match="does not repeat"):
        explorer.save(cut, tmp_path / "a.csv", "moves")
    later = cut.repeat(replace(cut.analysis.data, names=["new", *AWKWARD[1:]]))
    explorer.save(later, tmp_path / "a.csv", "moves")
    assert [row[0] for row in rows_of(tmp_path / "a.csv")] == ["name", "new", "'=1+1"]


def test_no_export_overwrites_the_label_table(tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text("name,side\na,left\nb,left\nc,right\n")
    cut = explorer.cluster(replace(cylinder_bell_funnel(3, 12), names=list("abc")), label_table=table).cut(
        k=2
    )
    with pytest.raises(explorer.InputError, match="is an input"):
        explorer.save(cut, table)


def report_of(cut, path):
    explorer.save(cut, path)
    tags = []
    texts = []
    page = html.parser.HTMLParser()
    page.handle_starttag = lambda *tag: tags.append(tag)
    page.handle_data = texts.append
    page.feed(path.read_text("utf-8"))
    return tags, texts


def test_the_report_is_self_contained_and_keeps_names_as_text(qapp, cut, tmp_path):
    tags, texts = report_of(with_figure(cut, notes="<i>Mine</i>\nand $more"), tmp_path / "a.html")
    assert {*AWKWARD, "<b>$title", "<i>Mine</i>", "and $more", methods_paragraph(cut)} <= set(texts)
    assert not {"script", "b", "i", "link"} & {tag for tag, _ in tags}
    assert {dict(attributes)["src"][:5] for tag, attributes in tags if tag == "img"} == {"data:"}


def test_the_report_carries_the_findings_and_only_what_was_run(qapp, days, tmp_path):
    _, texts = report_of(with_figure(days, title="January"), tmp_path / "a.html")
    assert {"January", str(days.analysis.verdict()), *map(str, findings(days, Progress()))} <= set(texts)
    assert not {"Agreement", "Compared with the pinned result", "Other settings that were tried"} & set(texts)
    assert any(days.analysis.recommendation.reason in text for text in texts)
    (trial,) = sweep(days, days.spec, [{"linkage": "single"}], Progress())
    view = replace(days.extras.view, display=Display(second="pam", classes="weekday"))
    _, texts = report_of(days.with_extras(pinned=days.analysis.cut(k=3), view=view), tmp_path / "a.html")
    assert {"Agreement", "Compared with the pinned result", "The series that differ"} <= set(texts)
    assert {trial.summary, rating(trial.scores[1])} <= set(texts)
    assert any(text.startswith("PAM (k-medoids) gave a second opinion") for text in texts)


def test_the_report_as_pdf_has_pages_and_pictures(qapp, days, tmp_path):
    explorer.save(days, tmp_path / "a.pdf", "report")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert len(re.findall(rb"/Type /Page\n", pdf)) > 2
    assert pdf.count(b"/Subtype /Image") >= 5


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="It takes Poppler to read a PDF.")
def test_the_pdf_has_all_the_words_of_the_page_and_no_heading_ends_a_sheet(qapp, tmp_path):
    cut = explorer.cluster(cylinder_bell_funnel(150, 16)).cut(k=25)
    _, texts = report_of(cut, tmp_path / "a.html")
    explorer.save(cut, tmp_path / "a.pdf", "report")
    printed = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], encoding="utf-8")
    headings = [text for text in texts if re.fullmatch(r"Cluster \d+: \d+ series|Methods|Members", text)]
    assert len(headings) == 27
    assert [text for text in (*headings, *cut.analysis.data.names) if text not in printed] == []
    sheets = [
        [line.strip() for line in sheet.splitlines() if line.strip()] for sheet in printed.split("\f")[:-1]
    ]
    assert not {line for lines in sheets for line in lines[-2:]} & set(headings)


def test_the_methods_paragraph_states_what_was_done():
    block = np.random.default_rng(0).normal(size=(9, 50))
    block[2, 7] = np.nan
    text = methods_paragraph(explorer.cluster(block, smooth=3, detrend=True, exclude=["4"]).cut(k=2))
    for fact in (
        "1 gap filled",
        "straight line",
        "1 series left out",
        "detrended",
        "3 steps",
        "z-score",
        "10%",
        "5 steps",
        "Generalised Ward",
        "8 series",
        "2 clusters",
    ):
        assert fact in text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((f"{key}.csv", key) for key in TABLES if key not in ("moves", "prepared")),
        ("a.nwk", None),
        ("a.svg", None),
        ("a.html", None),
    ],
)
def test_an_approximate_result_says_so(qapp, tmp_path, name, content):
    explorer.save(
        explorer.cluster(cylinder_bell_funnel(40, 16), sample=20).cut(k=3), tmp_path / name, content
    )
    assert "sample" in (tmp_path / name).read_text("utf-8")


def test_control_characters_in_names_break_no_file(qapp, tmp_path):
    names = ["bell\x07", "nul\x00", "re\rturn", "two\nlines", "esc\x1b[0m", "\ufffe"]
    matrix = replace(as_dataset(np.arange(1.0, 16), precomputed=True), names=names)
    for data in (replace(cylinder_bell_funnel(6, 12), names=names, title="a\x01"), matrix):
        cut = explorer.cluster(data).cut(k=2)
        for suffix in ("svg", "csv", "nwk"):
            explorer.save(cut, tmp_path / f"a.{suffix}")
        assert "bell" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
        assert [row[0] for row in rows_of(tmp_path / "a.csv")[1:]] == names
        assert (
            Phylo.read(io.StringIO((tmp_path / "a.nwk").read_text("utf-8")), "newick").count_terminals() == 6
        )


def test_names_like_formulas_come_back_from_a_distance_matrix(tmp_path):
    names = ["=1+1", "'=2", "-x", "@a", "it's"]
    explorer.save(
        explorer.cluster(replace(cylinder_bell_funnel(5, 12), names=names)), tmp_path / "d.csv", "distances"
    )
    assert explorer.load(tmp_path / "d.csv").names == names


def test_newick_quotes_only_where_needed_and_begins_with_its_tree(tmp_path):
    names = ["Homo_sapiens", "A-1.2", "Zürich", "two words", *"abcd"]
    data = replace(cylinder_bell_funnel(8, 12), names=names)
    explorer.save(explorer.cluster(data), tmp_path / "all.nwk")
    assert re.findall("'(.*?)'", (tmp_path / "all.nwk").read_text("utf-8")) == ["two words"]
    explorer.save(explorer.cluster(data, sample=4), tmp_path / "some.nwk")
    assert (tmp_path / "some.nwk").read_text("utf-8").startswith("(")
    assert Phylo.read(tmp_path / "some.nwk", "newick").count_terminals() == 4
