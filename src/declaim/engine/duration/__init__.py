"""Tacotron 2 with durations."""
