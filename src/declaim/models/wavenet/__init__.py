"""WaveNet (van den Oord et al., 2016), as the vocoder of Tacotron 2."""
