"""One module or folder a view. A view draws the state, reports intent, and knows no other view."""
