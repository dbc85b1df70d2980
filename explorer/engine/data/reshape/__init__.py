"""From the source to the data that is clustered: new series, with names and labels of their own."""

from explorer.engine.data.reshape.catalogue import RESHAPING, completed_reshaping, reshape

__all__ = ["RESHAPING", "completed_reshaping", "reshape"]
