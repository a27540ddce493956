"""What a document may ask of the machine. docs/documents.md states these figures."""

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 500 * MEGABYTE
"""Of a file, and of all that an archive says it unpacks to, pictures included."""

MAX_TEXT_BYTES = 50 * MEGABYTE
"""Of the text and markup that is parsed: some eighty novels."""

MAX_NESTING = 200
MAX_PAGES = 20_000
MAX_PAUSE_SECONDS = 300
