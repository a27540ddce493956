"""Judging speech by machine: word error rates and predicted MOS."""
