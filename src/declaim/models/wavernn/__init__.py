"""WaveRNN (Kalchbrenner et al., 2018): a recurrent network that makes one sample a step."""
