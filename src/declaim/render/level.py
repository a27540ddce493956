"""The gain that brings a voice to the level that all voices share."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from declaim.audio.loudness import loudness
from declaim.core.speech import Delivery
from declaim.engine.vocoders import SLOW_VOCODERS
from declaim.languages.en.samples import PASSAGE
from declaim.render.voice import Voice, load_voice
from declaim.text import read_text
from declaim.voices.card import GRIFFIN_LIM, write_card
from declaim.voices.finding import find

VOICE_LUFS = -20.0
_LARGEST_GAIN_DB = 30


def set_level(folder: Path) -> bool:
    """Store each voice's gain in the card. False, with nothing changed, if one makes no speech."""
    stored = find(folder)
    is_slow = stored.own_vocoder().card.architecture in SLOW_VOCODERS
    model = load_voice(folder, vocoder=GRIFFIN_LIM if is_slow else None, guard=False).synthesizer
    speakers = []
    for speaker in stored.card.speakers or [stored.card.speaker]:
        takes = Voice.of(speaker, model).takes(read_text(" ".join(PASSAGE)), Delivery())
        samples = np.concatenate([take.samples for take in takes])
        gain = speaker.gain_db + VOICE_LUFS - loudness(samples, model.sample_rate)
        if not abs(gain) < _LARGEST_GAIN_DB:
            return False
        speakers.append(replace(speaker, gain_db=round(gain, 2)))
    if stored.card.speakers:
        write_card(replace(stored.card, speakers=tuple(speakers)), folder)
    else:
        write_card(replace(stored.card, gain_db=speakers[0].gain_db), folder)
    return True
