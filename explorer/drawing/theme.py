"""Colours and sizes: light, dark, for print, and for a projector."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QFont


@dataclass(frozen=True)
class Theme:
    window: str
    panel: str
    text: str
    muted: str
    faint: str
    outline: str
    border: str
    grid: str
    accent: str
    tint: str
    alarm: str
    alarm_tint: str
    clusters: tuple[str, ...]
    """Neighbours in this order stay apart under the common kinds of colour blindness."""
    classes: tuple[str, ...]
    """For known classes and annotations, so that they are not mistaken for clusters."""
    ramp: tuple[str, ...]
    """From low to high values."""
    scale: float = 1.0
    """Of type, and of the room that it needs."""
    weight: float = 1.0
    """Of lines."""

    def cluster(self, colour: int) -> str:
        """The colour for an entry of `colours_of`."""
        return self.faint if colour < 0 else self.clusters[colour % len(self.clusters)]

    def font(self, size: float = 13, bold: bool = False) -> QFont:
        font = QFont()
        font.setPixelSize(round(size * self.scale))
        font.setBold(bold)
        return font

    def presented(self, screen: QSize) -> "Theme":
        """Type grows with the screen, as a projector's picture is as large whatever its pixels."""
        scale = min(max(min(screen.width() / 820, screen.height() / 680), 1.25), 1.6)
        return replace(self, scale=scale, weight=2.0, muted=self.text, faint=self.muted, grid=self.border)


def _colours(text: str) -> tuple[str, ...]:
    return tuple(f"#{code}" for code in text.split())


LIGHT = Theme(
    window="#f1f3f6",
    panel="#ffffff",
    text="#1c2430",
    muted="#5a6472",
    faint="#98a1ad",
    outline="#cbd1d9",
    border="#dfe3e9",
    grid="#eef0f4",
    accent="#1f66c9",
    tint="#e4eefc",
    alarm="#b93a2b",
    alarm_tint="#fcebe8",
    clusters=_colours("0a72b5 e08e00 059a72 c9599b 47a9de d2500f 6a4bc4 8f9a1b 86264f 2fb5ac 8a5a2b 2b3f8c"),
    classes=_colours("3b4a63 f2c14e 8fd0c4 b5446e b9a7e6 5d8a3a f09a7a 9aa5b1 7a4419 c7e06b 00798c f5c6dd"),
    ramp=_colours("21306b 3f74b3 a6cbe3 f6f3ea f6c183 dd6b3d 8f1d21"),
)
DARK = Theme(
    window="#14181f",
    panel="#1d232c",
    text="#e6eaf0",
    muted="#a2acba",
    faint="#6c7685",
    outline="#3d4654",
    border="#2c3440",
    grid="#262d38",
    accent="#6cabff",
    tint="#24364f",
    alarm="#ff8f80",
    alarm_tint="#3d2527",
    clusters=_colours("4aa3e8 f0a830 2fc79b e585bb 9bd7f5 f2763d a48df5 c2cc4a d9607f 6fe0d6 c99763 7d92e8"),
    classes=_colours("7386a8 f2c14e 8fd0c4 c75582 b9a7e6 6d9e46 f09a7a c3cad3 9c6230 c7e06b 1a96aa f5c6dd"),
    ramp=_colours("9fd0ff 4f8fd1 2d527d 262b33 7d4f2a d1853c ffd28f"),
)
