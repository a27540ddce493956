"""Declaim: a text-to-speech narrator that speaks every word exactly once and never hangs."""
