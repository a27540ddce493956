"""Tacotron 2 (Shen et al., 2018), with the alignment given by durations (Shen et al., 2020)."""
