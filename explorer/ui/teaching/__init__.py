"""Lessons, the sandbox and help."""
