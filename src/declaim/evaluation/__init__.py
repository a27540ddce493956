"""Judges of speech."""
