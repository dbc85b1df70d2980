"""Questions about a result: its members, its typical curves, and what other settings would give."""
