"""One folder for each language: written text in, words with phonemes out."""
