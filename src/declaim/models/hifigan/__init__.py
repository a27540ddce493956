"""HiFi-GAN (Kong et al., 2020)."""
