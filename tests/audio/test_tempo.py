import numpy as np

from declaim.audio.tempo import retime

RATE = 22050


def test_sounds_move_to_their_new_times_and_keep_their_pitch_and_level():
    time = np.arange(RATE) / RATE
    tones = np.sin(2 * np.pi * np.where(time < 0.5, 110, 300) * time).astype(np.float32)
    short = retime(tones, RATE, np.array([0, RATE // 2, RATE]), np.array([0, 8000, 12000]))
    assert len(short) == 12000
    for part, hz in ((short[400:7600], 110), (short[8400:11600], 300)):
        assert abs(np.abs(np.fft.rfft(part, RATE)).argmax() - hz) <= 2
        assert abs(part.std() - 0.5**0.5) < 0.03
