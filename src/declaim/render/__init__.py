"""Phrases to takes: voices, the scheduler, the cache and the spool."""
