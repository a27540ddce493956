"""Datasets, alignment and the training loop."""
