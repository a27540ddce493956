"""A Script to a finished programme."""
