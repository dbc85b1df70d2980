"""From the data to series that can be compared."""

from explorer.engine.data.prepare.catalogue import PREPARATION
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.data.prepare.prepared import Prepared, prepare
from explorer.engine.data.prepare.scalings import SCALINGS

__all__ = ["PREPARATION", "SCALINGS", "Curves", "Prepared", "prepare"]
