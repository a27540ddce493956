"""Written text to spoken words, phonemes and phrases."""
