"""One module a container: its rates, its encoder and its tags."""
