"""The menus and their shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.engine.core.arrays import NO_ROWS
from explorer.engine.data.samples import SAMPLES
from explorer.engine.writers.scripts import as_command, as_python
from explorer.export import CONTENTS
from explorer.ui.pages import VIEWS
from explorer.ui.shell import Shell
from explorer.ui.views.start_page import recent_name
from explorer.ui.widgets.controls import add_action, fresh_menu

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class Commands:
    def __init__(self, window: Shell) -> None:
        self._window = window
        self._document = window.document
        self.actions: dict[str, QAction] = {}
        """By their text."""
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        bar = window.menuBar()
        self.menus = {title: bar.addMenu(f"&{title}") for title in ("File", "Edit", "View", "Learn", "Help")}
        self._file(self.menus["File"])
        self._edit(self.menus["Edit"])
        self._view(self.menus["View"])
        self._document.changed.connect(self._enable)
        self._enable()

    def add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        *keys: str,
        when: Callable[[], object] | None = None,
        hint: str = "",
    ) -> None:
        """The command is enabled `when` that gives something true."""
        self.actions[text] = action = add_action(menu, text, act, hint)
        action.setShortcuts([QKeySequence(key) for key in keys])
        self._window.addAction(action)  # So that the keys work while the menu bar is hidden.
        if when:
            self._conditions.append((action, when))

    def _enable(self) -> None:
        for action, when in self._conditions:
            action.setEnabled(bool(when()))

    def _has_result(self) -> object:
        return self._document.state.cut

    def _file(self, menu: QMenu) -> None:
        window = self._window
        files = self._window.files
        exports = self._window.exports
        result = self._has_result
        self.add(menu, "Open…", files.ask_open, "Ctrl+O")
        self.add(menu, "Open a folder…", files.ask_open_folder, "Ctrl+Shift+O")
        fresh_menu(menu.addMenu("Open recent"), self._fill_recent)
        samples = menu.addMenu("Open a sample")
        for sample in SAMPLES.values():
            self.add(samples, sample.label, partial(files.open_sample, sample), hint=sample.summary)
        self.add(
            menu,
            "Change how the data is read…",
            files.change_reading,
            when=lambda: (revision := self._document.state.revision) and revision.origin,
        )
        self.add(menu, "Repeat on new data…", partial(self._document.update, tab="moves"), when=result)
        menu.addSeparator()
        self.add(menu, "Save project", files.save, "Ctrl+S", when=result)
        self.add(menu, "Save project as…", files.save_as, "Ctrl+Shift+S", when=result)
        menu.addSeparator()
        for family, title in (("Tables", "Export a table"), ("Tree", "Export the tree")):
            submenu = menu.addMenu(title)
            for key, content in CONTENTS.items():
                if content.family == family:
                    keys = ["Ctrl+E"] if key == "membership" else []
                    self.add(
                        submenu,
                        f"{content.label}…",
                        partial(exports.ask, key),
                        *keys,
                        when=result,
                        hint=content.summary,
                    )
        self.add(
            menu,
            "Export a figure…",
            lambda: exports.ask_figure(window.workspace.current),
            "Ctrl+Shift+E",
            when=result,
        )
        self.add(
            menu,
            "Export a report…",
            partial(exports.ask, "report"),
            when=result,
            hint=CONTENTS["report"].summary,
        )
        menu.addSeparator()
        self.add(menu, "Close", window.close, "Ctrl+Q", "Ctrl+W")

    def _edit(self, menu: QMenu) -> None:
        document = self._document
        exports = self._window.exports
        result = self._has_result

        def selected() -> int:
            return len(document.state.selection)

        self.add(menu, "Undo", document.clustering.undo, "Ctrl+Z", when=lambda: document.history.past)
        self.add(
            menu,
            "Redo",
            document.clustering.redo,
            "Ctrl+Shift+Z",
            "Ctrl+Y",
            when=lambda: document.history.future,
        )
        menu.addSeparator()
        self.add(menu, "Paste a table", self._window.files.paste, "Ctrl+V")
        self.add(menu, "Copy as Python", partial(exports.copy_script, as_python), when=result)
        self.add(menu, "Copy as command", partial(exports.copy_script, as_command), when=result)
        menu.addSeparator()
        self.add(menu, "Find a series…", self._find, "Ctrl+F", when=result)
        self.add(
            menu, "Leave out the selection", document.selection.leave_out, "Del", "Backspace", when=selected
        )
        self.add(
            menu, "Cluster only the selection", document.selection.cluster_alone, "Ctrl+R", when=selected
        )
        self.add(menu, "Cancel, or clear the selection", self._escape, "Esc")

    def _view(self, menu: QMenu) -> None:
        window = self._window
        document = self._document
        result = self._has_result
        self.add(
            menu,
            "Fit the whole tree",
            lambda: window.workspace.dendrogram.plot.zoom_to(None),
            "F",
            when=result,
        )
        self.add(
            menu,
            "Zoom in",
            lambda: window.workspace.dendrogram.plot.box.zoom_by_key(1.12, 1.5),
            "+",
            "=",
            when=result,
        )
        self.add(
            menu,
            "Zoom out",
            lambda: window.workspace.dendrogram.plot.box.zoom_by_key(1 / 1.5, 1 / 1.5),
            "-",
            when=result,
        )
        self.add(
            menu,
            "Zoom to the selection",
            lambda: document.selection.reveal(document.state.selection),
            "Z",
            when=result,
        )
        self.add(menu, "Root on top, or on the left", partial(document.toggle, "upright"), "T", when=result)
        self.add(menu, "Widen or narrow the heat map", partial(document.toggle, "heat_map"), "H", when=result)
        self.add(menu, "More clusters", partial(document.cutting.step, 1), "]", when=result)
        self.add(menu, "Fewer clusters", partial(document.cutting.step, -1), "[", when=result)
        menu.addSeparator()
        for number, (view, question) in enumerate(VIEWS.items(), start=1):
            self.add(
                menu,
                view,
                partial(window.workspace.pane.open_view, view),
                f"Ctrl+{number}",
                when=lambda: document.state.revision,
                hint=question,
            )
        menu.addSeparator()
        workspace = window.workspace
        self.add(menu, "Fill the window with the tree", workspace.fill_with_tree, "Ctrl+T", when=result)
        self.add(menu, "Fill the window with the view", workspace.fill_with_view, "Ctrl+L", when=result)
        self.add(menu, "Show or hide a second view", workspace.toggle_second, "Ctrl+D", when=result)
        menu.addSeparator()
        fresh_menu(menu.addMenu("Theme"), self._fill_themes)
        self.add(menu, "Presentation mode", lambda: window.present(not window.presenting), "F5")

    def _fill_recent(self, menu: QMenu) -> None:
        for paths in self._window.preferences.recent:
            add_action(menu, recent_name(paths), partial(self._window.files.open, paths), "\n".join(paths))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _fill_themes(self, menu: QMenu) -> None:
        for key, text in THEMES.items():
            add_action(
                menu,
                text,
                partial(self._window.choose_theme, key),
                checked=key == self._window.preferences.theme,
            )

    def _find(self) -> None:
        self._document.update(tab="members")
        self._window.workspace.page("members").setFocus()

    def _escape(self) -> None:
        if self._document.progress:
            self._document.cancel()
        elif len(self._document.state.selection):
            self._document.selection.select(NO_ROWS)
        elif self._window.workspace.filled:
            self._window.workspace.fill(None)
        else:
            self._window.present(False)
