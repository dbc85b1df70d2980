"""What the program remembers from one run to the next. An entry that makes no sense counts as absent."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings

from explorer.engine.core.folders import reachable, state_folder

T = TypeVar("T")
MOST_RECENT = 10


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(state_folder() / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: T) -> T:
        """The stored value, if it is of the default's type."""
        try:
            value = json.loads(str(self._store.value(key)))
        except (ValueError, RuntimeError):
            return default
        return value if isinstance(value, type(default)) else default

    def set(self, key: str, value: object) -> None:
        self._store.setValue(key, json.dumps(value))

    @property
    def theme(self) -> str:
        return self.get("theme", "system")

    @property
    def folder(self) -> str:
        """Where the last file was opened or saved."""
        return self.get("folder", "")

    @property
    def layout(self) -> dict[str, QByteArray]:
        """The saved states of the window and its splitters."""
        parts = self.get("layout", dict[str, object]())
        return {key: QByteArray.fromHex(str(text).encode(errors="ignore")) for key, text in parts.items()}

    @layout.setter
    def layout(self, parts: dict[str, QByteArray]) -> None:
        self.set("layout", {key: bytes(part.data()).hex() for key, part in parts.items()})

    @property
    def recent(self) -> list[list[str]]:
        return [paths for paths in self._remembered() if all(map(reachable, paths))]

    def remember(self, paths: Sequence[str]) -> None:
        entry = [str(Path(path).absolute()) for path in paths]
        self.set("recent", [entry, *(each for each in self._remembered() if each != entry)][:MOST_RECENT])
        self.set("folder", str(Path(entry[0]).parent))

    def _remembered(self) -> list[list[str]]:
        entries = [entry for entry in self.get("recent", list[object]()) if isinstance(entry, list) and entry]
        return [entry for entry in entries if all(isinstance(path, str) for path in entry)]
