"""Drawings for the screen and for figures. They use QtGui only: no widgets, and no state of their own."""
