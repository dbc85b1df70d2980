"""The data set, and the steps that change it before any distance is computed."""
