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
    """The first eight stay apart under each of the three kinds of colour blindness."""
    classes: tuple[str, ...]
    """For known classes and labels: pale or dull, so that they are not mistaken for clusters."""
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
    clusters=_colours("305fa6 eca524 009a6b bb75cb 61c3f9 b93806 46248d 6b1f38 8f9a1b 2eb5ad 845c3f 896ae0"),
    classes=_colours("31384e ffe4a7 b4ede8 8c7f78 cfc2f1 4d5a2b f9beab b0aeb2 3a2410 b7e499 035761 fddef0"),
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
    clusters=_colours("409af5 eeac33 00dcac d668a5 b7defa da4921 7f5bd5 f2ec8a 8ea03b 1a98a1 c99773 c0a8f5"),
    classes=_colours("676488 ffeee6 2b7251 89816d 504078 a8aeb0 6f3842 ffc3c1 6c5827 b8d09f 1e4a56 9988af"),
    ramp=_colours("9fd0ff 4f8fd1 2d527d 262b33 7d4f2a d1853c ffd28f"),
)
_PRINT = replace(LIGHT, text="#111111", muted="#333333", faint="#7d848d", outline="#8b929b", weight=0.8)
_PALETTES = {
    "standard": _PRINT,
    "muted": replace(
        _PRINT,
        clusters=_colours(
            "314183 ecb761 3d875a b594ad 8ec6e7 6e214d 8979b7 5a4f15 47a588 97538e ab6b2e 969351"
        ),
        ramp=_colours("3d2a66 8a7ab5 d3cde6 f7f7f5 c5e0bd 62a56c 17542f"),
    ),
    "grey": replace(
        _PRINT,
        clusters=_colours(
            "1a1a1a a6a6a6 616161 c8c8c8 3d3d3d 838383 2b2b2b b7b7b7 727272 0a0a0a 949494 4f4f4f"
        ),
        classes=_colours(
            "000000 dddddd 777777 aaaaaa 444444 eeeeee 222222 c4c4c4 5e5e5e 909090 111111 d0d0d0"
        ),
        ramp=_colours("fafafa 111111"),
        accent="#555555",
        tint="#e6e6e6",
    ),
}


def for_print(palette: str) -> Theme:
    """On white, with darker type and finer lines. `palette` is one of `PALETTES`."""
    return _PALETTES[palette]
