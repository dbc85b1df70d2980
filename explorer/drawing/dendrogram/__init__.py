"""The dendrogram, with all that stands beside and under it."""
