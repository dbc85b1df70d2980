"""The parts of the document, put together."""

from explorer.engine.core.progress import Progress
from explorer.ui.document.branches import Branches
from explorer.ui.document.clustering import Clustering
from explorer.ui.document.cutting import Cutting
from explorer.ui.document.second_opinions import SecondOpinions
from explorer.ui.document.selection import Selection
from explorer.ui.document.store import Store
from explorer.ui.document.transfers import Transfers
from explorer.ui.document.verdicts import Verdicts


class Document(Store):
    def __init__(self) -> None:
        super().__init__()
        self.cutting = Cutting(self)
        self.clustering = Clustering(self, self.cutting)
        self.selection = Selection(self, self.clustering)
        self.branches = Branches(self, self.selection)
        self.transfers = Transfers(self)
        self._second_opinions = SecondOpinions(self)
        self._verdicts = Verdicts(self)

    @property
    def progress(self) -> Progress | None:
        """Of the work that the user is waiting for."""
        return self.transfers.progress or self.clustering.queue.progress or self.cutting.queue.progress

    def cancel(self) -> None:
        self.transfers.cancel()
        self.cutting.queue.cancel()
        self.clustering.cancel()
