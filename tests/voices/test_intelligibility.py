"""A real recogniser hears every bundled model and vocoder."""

import pytest

pytest.importorskip("transformers")

import declaim
from declaim.evaluation.errors import word_errors
from declaim.evaluation.recognition import Wav2Vec2
from declaim.voices import list_voices

SENTENCE = "The children walked home along the river."


def pairs():
    """One English voice for each acoustic model, and the default voice for each other vocoder."""
    cards, by_model = list_voices(), {}
    for voice in (declaim.load_voice(card.name) for card in cards if card.kind == "voice"):
        if voice.language.startswith("en"):
            by_model.setdefault(voice.synthesizer, voice.name)
    heard = {synthesizer.vocoder_card.name for synthesizer in by_model}
    vocoders = [card.name for card in cards if card.kind == "vocoder" and card.name not in heard]
    return [(name, None) for name in by_model.values()] + [("default", name) for name in vocoders]


@pytest.fixture(scope="module")
def error_rate():
    recogniser = Wav2Vec2()  # It has no language model with which to guess at a mumble.

    def hear(voice):
        speech = voice.say(SENTENCE)
        return word_errors(SENTENCE, recogniser.transcribe(speech.samples, speech.sample_rate)).rate

    return hear


@pytest.mark.parametrize(("voice", "vocoder"), pairs())
def test_it_is_understood(error_rate, voice, vocoder):
    assert error_rate(declaim.load_voice(voice, vocoder=vocoder)) < 0.3


def test_mels_played_backwards_are_not_understood(error_rate, monkeypatch):
    voice = declaim.load_voice()
    vocoder = voice.synthesizer.vocoder
    vocode = vocoder.vocode
    monkeypatch.setattr(
        vocoder, "vocode", lambda mel, *rest, **named: vocode(mel[::-1].copy(), *rest, **named)
    )
    assert error_rate(voice) > 0.7
