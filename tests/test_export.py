import csv
import html.parser
import io
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from Bio import Phylo
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from python_calamine import CalamineWorkbook
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

import explorer
from explorer.drawing.figures import KINDS
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.readers import as_dataset
from explorer.engine.writers.methods import methods_paragraph
from explorer.engine.writers.tables import TABLES
from explorer.export import CONTENTS, save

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


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()]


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
    assert book.sheet_names == ["Membership", "Cluster summaries", "Typical curves", "Merges", "Methods"]
    assert [row[0] for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]] == AWKWARD
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("key", TABLES)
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
                else float(text) == pytest.approx(cell)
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


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_is_the_same_as_png_and_svg_and_is_not_clipped(qapp, cut, tmp_path, kind):
    for suffix in ("png", "svg", "pdf"):
        explorer.save(cut, tmp_path / f"a.{suffix}", kind)
    png = QImage(str(tmp_path / "a.png"))
    svg = QImage(png.size(), QImage.Format.Format_RGB32)
    with QPainter(svg) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
    inked = pixels(png) < 250
    assert inked.mean() > 0.02
    assert not (inked[[0, -1]].any() or inked[:, [0, -1]].any())
    assert np.abs(pixels(png).astype(int) - pixels(svg)).mean() < 4
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("n", [5, 200])
def test_the_tall_figure_names_every_leaf_and_shows_the_cut(qapp, tmp_path, n):
    data = cylinder_bell_funnel(n, 24)
    data = replace(data, names=[*AWKWARD[:5], *data.names[5:]])
    explorer.save(explorer.cluster(data).cut(k=3), tmp_path / "a.svg", "tall")
    texts = {
        node.text for node in ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}text")
    }
    assert {*data.names, "0", "bell"} <= texts
    assert any(text.startswith("3 clusters · height") for text in texts if text)


def test_no_text_of_an_svg_lies_outside_its_clip(qapp, cut, tmp_path):
    """Qt's own renderer ignores clips, so that rendering the file back would not show this."""
    explorer.save(cut, tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    clips = {f"url(#{clip.get('id')})": clip[0].get("d") for clip in root.findall(".//{*}clipPath")}
    groups = [group for group in root.findall(".//{*}g") if group.get("clip-path")]
    for group in groups:
        corners = np.array(re.findall(r"([-\d.]+),([-\d.]+)", clips[group.get("clip-path")]), float)
        for text in group.findall(".//{*}text"):
            place = float(text.get("x")), float(text.get("y"))
            assert not text.text or ((corners.min(axis=0) <= place) & (place <= corners.max(axis=0))).all(), (
                text.text
            )
    assert groups


def test_a_png_has_the_size_asked_for(qapp, cut, tmp_path):
    save(cut, tmp_path / "a.png", CONTENTS["dendrogram"], Progress(), (1234, 777))
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (1234, 777)
    with pytest.raises(explorer.InputError, match="too large"):
        save(cut, tmp_path / "b.png", CONTENTS["overview"], Progress(), (90_000, 90_000))
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


def test_the_report_is_self_contained_and_keeps_names_as_text(qapp, cut, tmp_path):
    explorer.save(cut, tmp_path / "a.html")
    tags, texts, page = [], [], html.parser.HTMLParser()
    page.handle_starttag, page.handle_data = lambda *tag: tags.append(tag), texts.append
    page.feed((tmp_path / "a.html").read_text("utf-8"))
    assert all(name in "".join(texts) for name in (*AWKWARD, "<b>$title", methods_paragraph(cut), "Calinski"))
    assert not {"script", "b", "link"} & {tag for tag, _ in tags}
    assert [dict(attributes)["src"][:5] for tag, attributes in tags if tag == "img"] == ["data:"] * 2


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
    [*((f"{key}.csv", key) for key in TABLES), ("a.nwk", None), ("a.svg", None), ("a.html", None)],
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
