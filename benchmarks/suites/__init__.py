"""One module a suite. Each has `run()`, which yields rows."""
