"""The graphs that speak against the PyTorch definitions, down to the waveform."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from declaim.audio.excitation import analyse_source, harmonics, noise_spectra
from declaim.engine.acoustic import Request
from declaim.engine.duration.model import DurationModel
from declaim.engine.vocoders.source_filter import SourceFilterVocoder
from declaim.models.storage import load_model
from declaim.text import read_text
from declaim.text.timing import frame_layout
from declaim.voices import find_voice
from declaim.voices.finding import find

WORDS = next(read_text("Well, the ferry leaves at noon.")).words


@torch.no_grad()
def defined_mel(model, card, durations):
    ids = torch.tensor(card.alphabet().ids(card.alphabet().tokens(WORDS)))[None]
    speaker, language = model.speaker_vectors()[:1], torch.tensor([card.language_index("en-US")])
    encodings, _, tone = model.encode(ids, speaker, language)
    tone[..., 0] *= model.liveliness
    length = int(durations.sum())
    layout = map(torch.from_numpy, frame_layout(durations, -(-length // 3) * 3))
    hints, contexts = model.attention(encodings, tone, *(part[None] for part in layout))
    frames, detail = model.decoder(contexts, model.decoder.run_free(contexts), False)
    noise = np.random.default_rng(0).standard_normal((1, length, model.sizes.noise), np.float32)
    detail = (detail + hints)[:, :length]
    return model.render(frames[:, :length], detail, torch.tensor(noise), speaker)[0].numpy()


def spoken_mel(stored):
    vector = np.array(stored.card.speaker.vector, np.float32) if stored.card.takes_speaker else None
    request = Request(WORDS, False, 1, np.random.default_rng(0), speaker=vector)
    (made,) = DurationModel(stored, "cpu").inspect(request)
    return made.mel, made.alignment.sum(axis=0).astype(np.int64)


def test_float32_graphs_give_the_defined_mel(untrained):
    folder, (model, _) = untrained(int8=False)
    mel, durations = spoken_mel(find_voice(folder))
    np.testing.assert_allclose(
        mel, defined_mel(model, find_voice(folder).card, durations), atol=1e-3
    )


@pytest.mark.parametrize("name", ["clara", "hazel"])
def test_the_bundled_int8_graphs_stay_near_their_definition(name):
    stored = find_voice(name)
    mel, durations = spoken_mel(stored)
    assert np.abs(mel - defined_mel(load_model(stored), stored.card, durations)).mean() < 0.05


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 0.002), (True, 0.1)])
def test_the_vocoder_gives_the_defined_waveform(untrained, int8, tolerance):
    folder, (_, model) = untrained(int8=int8)
    mel = np.random.default_rng(1).normal(-4, 1, (20, 80)).astype(np.float32)
    vocoder = SourceFilterVocoder(find_voice(folder).own_vocoder(), "cpu")
    with torch.no_grad():
        logits, bend, filters = model(torch.tensor(mel)[None], post_filter=True)
        hz = (model.pitch.estimate(logits) * bend.exp())[0].numpy()
        pitch = np.interp(np.arange(20 * 256), np.arange(20) * 256 + 128, hz)
        source = analyse_source(harmonics(pitch.cumsum() / 22050, 22050 / hz), 256)
        noise = noise_spectra(np.random.default_rng(0), len(source), 256)
        defined = model.voiced_part(filters, torch.tensor(source)[None])
        defined = (defined + model.noise_part(filters, torch.tensor(noise)[None]))[0].numpy()
    samples = vocoder.vocode(mel, np.random.default_rng(0))
    assert np.linalg.norm(samples - defined) < tolerance * np.linalg.norm(defined)


def test_each_weight_is_stored_once_in_about_a_byte(untrained):
    folder, (model, _) = untrained(int8=True)
    count = sum(weight.numel() for weight in model.parameters())
    assert (folder / "weights.safetensors").stat().st_size < 1.5 * count
    assert (folder / "decoder.onnx").stat().st_size < 20_000
    for name, weight in load_model(find(folder)).state_dict().items():
        original = model.state_dict()[name]
        assert (weight - original).abs().max() <= original.abs().max() / 250


@torch.no_grad()
def test_padding_does_not_reach_the_encodings(untrained):
    _, (model, _) = untrained(int8=False)
    tokens = torch.tensor([[1, 20, 30, 40, 3, 0, 0, 0]])
    given = model.speaker_vectors()[:1], torch.tensor([1])
    padded = model.encode(tokens, *given, (tokens > 0)[..., None])
    for with_padding, alone in zip(padded, model.encode(tokens[:, :5], *given), strict=True):
        torch.testing.assert_close(with_padding[:, :5], alone, atol=1e-5, rtol=0)
