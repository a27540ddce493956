"""Models with soft attention (Tacotron 2 and Transformer TTS), and their guard."""
