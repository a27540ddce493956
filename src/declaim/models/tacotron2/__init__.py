"""Tacotron 2 as published (Shen et al., 2018)."""
