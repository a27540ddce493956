"""Transformer TTS (Li et al., 2019)."""
