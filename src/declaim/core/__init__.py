"""The plain values that pass between stages, and the reading and writing of files."""
