"""British English: the American reading, with its own sounds, numbers and dates."""
