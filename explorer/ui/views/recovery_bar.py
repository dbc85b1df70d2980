"""The offer of work that a crash left unsaved. It stays until each copy is recovered, deleted or put off."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from explorer.ui.recovery import RecoveryCopy, abandoned_copies
from explorer.ui.widgets.controls import Picker, ShortLabel, button, having, row


class RecoveryBar(QFrame):
    recover_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        having(self, objectName="recovery", role="notice")
        self.copies: list[RecoveryCopy] = []
        self.choice = Picker(lambda _: None, "Unsaved work")
        self.choice.setMaximumWidth(360)
        words = ShortLabel(fill=True)
        words.say("The program did not close properly, and kept this unsaved work:")
        recover = button("Recover it", lambda: self.recover_requested.emit(self._chosen))
        delete = button("Delete it", self._delete)
        later = button("Later", self.hide, "It is offered again at the next start.", "link")
        self.setLayout(row(words, self.choice, recover, delete, later, margins=(10, 5, 6, 5)))
        self.hide()

    def refresh(self) -> None:
        self.copies = abandoned_copies()
        self.choice.list({str(place): copy.description for place, copy in enumerate(self.copies)})
        self.choice.choose("0")
        self.setVisible(bool(self.copies))

    @property
    def _chosen(self) -> RecoveryCopy:
        return self.copies[self.choice.currentIndex()]

    def _delete(self) -> None:
        self._chosen.delete()
        self.refresh()
