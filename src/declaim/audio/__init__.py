"""Signal processing and audio files."""
