"""What the benchmarks share: test material, systems, cached judging and tables."""
