"""Rewrites methods.md from the registries, and the images from the real window. Run it from the checkout."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from explorer.engine.model.criteria import ByCount

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent))

from benchmarks.driver import Driver  # noqa: E402
from explorer.engine.data.samples import SAMPLES  # noqa: E402
from explorer.engine.teaching.reference import method_reference  # noqa: E402


def photograph(driver: Driver) -> Image.Image:
    driver.settle()
    image = driver.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    return Image.frombuffer(
        "RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "RGB", image.bytesPerLine()
    )


def animate(driver: Driver) -> None:
    """Drag the cut from two clusters to nine and back."""
    driver.time(lambda: driver.document.cutting.cut_at(ByCount(2)))
    drawing = driver.plot.drawing
    start = drawing.line_x
    end = drawing.at.tree.x(drawing.layout.levels[8:10].mean())
    driver.mouse(QEvent.Type.MouseMove, QPointF(start, 200), False)
    driver.mouse(QEvent.Type.MouseButtonPress, QPointF(start, 200), True)
    frames = []
    for share in np.sin(np.linspace(0, np.pi / 2, 26)) ** 1.5:
        driver.mouse(QEvent.Type.MouseMove, QPointF(start + share * (end - start), 200), True)
        frames.append(photograph(driver))
    driver.mouse(QEvent.Type.MouseButtonRelease, QPointF(end, 200), False)
    QApplication.sendEvent(driver.plot, QEvent(QEvent.Type.Leave))
    palette = frames[-1].quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames + frames[-2:0:-2]
    )
    first.save(
        DOCS / "images/drag.gif",
        save_all=True,
        append_images=rest,
        duration=[600] + [130] * len(rest),
        loop=0,
    )


def main() -> None:
    (DOCS / "methods.md").write_text(method_reference(), encoding="utf-8")
    (DOCS / "images").mkdir(exist_ok=True)
    driver = Driver((1280, 720))
    window, document = driver.window, driver.document

    def keep(name: str) -> None:
        photograph(driver).save(DOCS / f"images/{name}.png", optimize=True)

    driver.time(window.files.open_sample, SAMPLES["control_charts"])
    animate(driver)
    driver.time(window.files.adopt, document.state.analysis.cut(6))
    keep("window")
    driver.time(window.files.open_sample, SAMPLES["el_nino"])
    driver.time(lambda: document.cutting.cut_at(ByCount(5)))
    document.restyle(heat_map=True, upright=True)
    window.workspace.fill_with_tree()
    keep("heat-map")
    window.workspace.fill(None)
    document.restyle(heat_map=False, upright=False)
    document.update(tab="members", selection=np.array([document.state.analysis.data.names.index("1997")]))
    keep("members")
    driver.time(window.files.open_sample, SAMPLES["shifted_peaks"])
    document.update(tab="alignment", selection=np.array([1, 7]))
    document.restyle(upright=True)
    keep("alignment")
    document.restyle(upright=False)
    document.cutting.pin(document.state.cut)
    document.update(tab="compare", selection=np.array([], int))
    document.clustering.configure(window="10%")
    window.choose_theme("dark")
    keep("compare")
    driver.close()


if __name__ == "__main__":
    main()
