"""Lessons, the sandbox and help. Only `menus` and `hint` are loaded at start-up."""
