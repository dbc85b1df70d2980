"""Lessons, generated data, playback and the method reference."""
