"""Side-by-side runs against peers. Run each from the checkout: `python -m benchmarks.NAME`."""
