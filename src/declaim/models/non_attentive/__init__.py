"""Tacotron 2 with the alignment given by durations (Non-Attentive Tacotron; Shen et al., 2020)."""
