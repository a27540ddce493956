"""Phrases to takes: scheduling, the cache, casting and proof."""
