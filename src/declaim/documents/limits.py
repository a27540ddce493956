"""What a document may ask of the machine, beside its size."""

MAX_NESTING = 200
MAX_PAGES = 20_000
MAX_PAUSE_SECONDS = 300
