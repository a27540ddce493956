"""Datasets as people have them: finding their clips, and what is wrong with them."""
