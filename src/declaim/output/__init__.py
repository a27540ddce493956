"""Finished files: mastering, encoders, subtitles, chapters and the report."""
