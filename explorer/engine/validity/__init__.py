"""How good a clustering is."""

from explorer.engine.validity.indices import INDICES
from explorer.engine.validity.rules import RULES

__all__ = ["INDICES", "RULES"]
