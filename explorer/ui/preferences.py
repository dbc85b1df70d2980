"""What the program remembers from one run to the next."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from explorer.engine.core.folders import state_folder


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(state_folder() / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return json.loads(str(self._store.value(key)))
        except ValueError:
            return default

    def set(self, key: str, value: Any) -> None:
        self._store.setValue(key, json.dumps(value))

    @property
    def recent(self) -> list[list[str]]:
        return [paths for paths in self.get("recent", []) if all(Path(path).exists() for path in paths)]

    def remember(self, paths: Sequence[str]) -> None:
        entry = [str(Path(path).absolute()) for path in paths]
        self.set("recent", [entry, *(each for each in self.get("recent", []) if each != entry)][:10])
        self.set("folder", str(Path(entry[0]).parent))
