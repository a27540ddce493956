"""Each origin's tiny checkpoint against upstream's outputs, in PyTorch and in the ONNX graphs."""

import json
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from declaim.audio.mel import MelSpec, mel_spectrogram
from declaim.engine.attention.decoding import Row, decode_rows
from declaim.engine.runtime import Graph
from declaim.engine.vocoders import load_vocoder
from declaim.engine.vocoders.autoregressive import Drive
from declaim.engine.vocoders.waveglow import denoise
from declaim.importers.checkpoint import Settings
from declaim.importers.loading import load_checkpoint
from declaim.models.wavenet.mixture import Mixture
from declaim.text import spoken_words

TACOTRONS = [
    "tacotron2_nvidia/checkpoint.pt",
    "tacotron2_hub/checkpoint.pt",
    "tacotron2_speechbrain/model.ckpt",
]
TRANSFORMERS = [f"espnet2_transformer_{k}norm/train.loss.ave_5best.pth" for k in ("pre", "post")]
HIFI_GANS = [
    "hifigan_resblock1/g_00001000",
    "hifigan_resblock2/g_00001000",
    "hifigan_speechbrain/generator.ckpt",
]
WAVEGLOWS = [
    *(f"waveglow_{kind}/module_legacy.pt" for kind in ("fused", "percond", "split", "alternating")),
    "waveglow_fused/module_zip.pt",
    "waveglow_fused/state_dict.pt",
    "waveglow_hub/checkpoint.pt",
]
WAVENETS = [f"wavenet_{year}/checkpoint_step000001000_ema.pth" for year in (2018, 2019)]


@pytest.fixture(autouse=True)
def _no_gradients():
    with torch.no_grad():
        yield


def assert_matches(found, expected, tolerance=1e-4):
    assert np.shape(found) == expected.shape
    assert np.abs(np.asarray(found) - expected).max() <= tolerance


def tokens_of(stored):
    alphabet = stored.card.alphabet()
    tokens = alphabet.tokens(spoken_words("Hello, tiny world!"))
    return tokens, alphabet.ids(tokens)


def run_graphs(stored):
    """The engine's own loop, unguarded and with the pre-net's dropout off."""
    encoder, decoder, postnet = (
        Graph(stored, f"{name}.onnx", "cpu") for name in ("encoder", "decoder", "postnet")
    )

    def without_dropout(keep, **inputs):
        return decoder(keep=np.ones_like(keep), **inputs)

    without_dropout.shapes = decoder.shapes
    tokens, ids = tokens_of(stored)
    row = Row(tokens, encoder(tokens=ids[None]), np.random.default_rng(0))
    decode_rows(without_dropout, [row], 0.01, guard=False, heads=True)
    _, mel = postnet(frames=row.stacked(0).reshape(1, -1, 80))
    return mel[0], row.stacked(1), row.stacked(3)[..., : len(ids)].swapaxes(0, 1)


def teacher_forced(model, ids, mel):
    tokens, mel = torch.tensor(ids)[None], torch.as_tensor(mel)[None]
    masks = (torch.ones(1, size, 1, dtype=torch.bool) for size in (len(ids), mel.shape[1]))
    return model(model.encode(tokens), next(masks), mel, next(masks), None)


@pytest.mark.parametrize("case", TACOTRONS)
def test_tacotron2(imported, case):
    model, stored, io = imported(case)
    ids = tokens_of(stored)[1]
    np.testing.assert_array_equal(ids, io["ids"][0])
    assert_matches(model.encode(torch.tensor(ids)[None]), io["encoder_out"])
    free = model.run_free(torch.tensor(ids)[None], 100, dropout=False)
    for made, kind in ((free, "free"), (teacher_forced(model, ids, io["tf_mel_in"][0].T), "tf")):
        assert_matches(made.before.mT, io[f"{kind}_mel_pre"])
        assert_matches(made.after.mT, io[f"{kind}_mel_post"])
        assert_matches(made.stop[..., 0], io[f"{kind}_gate_logit"])
        assert_matches(made.heads[:, 0], io[f"{kind}_alignment"])
    mel, stop, heads = run_graphs(stored)
    assert_matches(mel.T, io["free_mel_post"][0])
    assert_matches(stop, io["free_gate_logit"][0])
    assert_matches(heads, io["free_alignment"])


def test_the_prenets_dropout_is_nvidias(imported):
    model, _, io = imported(TACOTRONS[0])
    memory = model.remember(model.encode(torch.tensor(io["ids"])))
    frames, state = [torch.zeros(1, 1, 80)], model.blank_state(1, 18)
    for keep in torch.tensor(io["masked_keep"]).float():
        places, lengths = torch.arange(18)[None], torch.tensor([[18]])
        made = model.step(frames[-1], 2 * keep[None], places, lengths, memory, state)
        frames, state = [*frames, made.frames], made.state
    assert_matches(model.refine(torch.cat(frames[1:], dim=1))[1].mT, io["masked_mel_post"])


def test_torchaudios_names_give_the_same_weights(imported, golden, tmp_path):
    weights = torch.load(golden / TACOTRONS[0], "cpu")["state_dict"]
    weights = {k.replace(".linear_layer", "").replace(".conv.", "."): v for k, v in weights.items()}
    weights["embedding.weight"] = weights["embedding.weight"][[*range(12), *range(38, 64)]]
    torch.save(weights, tmp_path / "characters_wavernn.pth")
    card, model, notes = load_checkpoint(tmp_path / "characters_wavernn.pth", Settings())
    assert "torchaudio" in notes[0]
    assert card.mel.hop == 275
    ids = card.alphabet().ids(card.alphabet().tokens(spoken_words("Hello, tiny world!")))
    made = model.run_free(torch.tensor(ids)[None], 100, dropout=False)
    assert_matches(made.after.mT, imported(TACOTRONS[0])[2]["free_mel_post"])


def test_nvidias_symbols_are_listed_in_their_order(imported, golden):
    symbols = json.loads((golden / "text.json").read_bytes())["symbols"]
    assert list(imported(TACOTRONS[0])[1].card.symbols) == symbols


@pytest.mark.parametrize("case", TRANSFORMERS)
def test_transformer(imported, case):
    model, stored, io = imported(case)
    ids = tokens_of(stored)[1]
    np.testing.assert_array_equal(ids[:-1], io["ids"])
    assert_matches(model.encode(torch.tensor(ids)[None])[0], io["encoder_out"])
    attention = np.concatenate(io["free_attention"])
    free = model.run_free(torch.tensor(ids)[None], 100, dropout=False)
    for mel, heads in ((free.after[0], free.heads[0]), run_graphs(stored)[::2]):
        assert_matches(mel, io["free_mel_denormalised"])
        assert_matches(heads, attention)
    made = teacher_forced(model, ids, torch.tensor(io["tf_mel_in"]) * model.deviation + model.mean)
    assert_matches((made.before[0] - model.mean) / model.deviation, io["tf_mel_pre"])
    assert_matches((made.after[0] - model.mean) / model.deviation, io["tf_mel_post"])
    assert_matches(made.stop.flatten(), io["tf_stop_logit"])


@pytest.mark.parametrize("case", HIFI_GANS)
def test_hifi_gan(imported, case):
    model, stored, io = imported(case)
    mel = io["mel"][0].T.copy()
    assert_matches(model(torch.tensor(mel)[None]), io["audio"][0])
    assert_matches(load_vocoder(stored).vocode(mel, None), io["audio"][0, 0])


@pytest.mark.parametrize("case", HIFI_GANS[:2])
def test_hifi_gans_pieces_join_exactly(imported, case):
    model, stored, _ = imported(case)
    mel = np.random.default_rng(0).normal(-4, 2, (600, 80)).astype(np.float32)
    assert_matches(
        load_vocoder(stored).vocode(mel, None), model(torch.tensor(mel)[None])[0].numpy()
    )


@pytest.mark.parametrize("case", WAVEGLOWS)
def test_waveglow(imported, case):
    model, stored, io = imported(case)
    parts = [io[f"noise_{part}"] for part in ("after_flow4", "after_flow8", "start")]
    mel, noise = io["mel"][0].T.copy(), np.concatenate(parts, axis=1)[0].T.copy()
    for sigma, audio in ((float(io["sigma"]), io["audio"]), (0, io["audio_sigma0"])):
        assert_matches(model(torch.tensor(mel)[None], torch.tensor(sigma * noise)[None]), audio)
        assert_matches(load_vocoder(stored).generate(mel, sigma * noise.reshape(6, 256)), audio[0])


def test_waveglows_denoiser(imported, golden):
    io = np.load(golden / "waveglow_hub/denoiser.npz")
    bias = load_vocoder(imported(WAVEGLOWS[-1])[1]).bias
    assert_matches(bias, io["bias_spectrum"], 1e-3)
    assert_matches(denoise(io["audio_in"][0], float(io["strength"]) * bias), io["audio_out"][0])


@pytest.mark.parametrize(
    ("case", "variant"), [*((case, "") for case in WAVENETS), (WAVENETS[0], "_plain_sum")]
)
def test_wavenet(imported, golden, tmp_path, case, variant):
    config = json.loads((golden / case).with_name("hparams.json").read_bytes())
    (tmp_path / "settings.json").write_text(json.dumps(config | {"legacy": not variant}))
    model, stored, io = imported(case, tmp_path / "settings.json")
    mel = io["mel"][0].T.copy()
    conditioning = model.upsampling(torch.tensor(mel)[None])
    assert_matches(conditioning.mT, io["mel_upsampled"])
    expected = io["tf_params" + variant].copy()
    expected[:, 20:] = expected[:, 20:].clip(min=stored.card.sizes.smallest_log_scale)
    assert_matches(torch.cat(model(torch.tensor(io["tf_input"]).mT, conditioning), -1).mT, expected)

    vocoder, chance = load_vocoder(stored), io["u_logistic"][:, None]
    drive = Drive(
        vocoder.drive(mel, np.random.default_rng(0)).conditioning,
        io["u_mixture"],
        np.log(chance / (1 - chance)),
    )
    assert_matches(vocoder.generate(drive, folds=1), io["free_audio" + variant][0, 0])


@pytest.mark.parametrize("levels", [256, 65536])
def test_the_mixtures_likelihood(golden, levels):
    io = np.load(golden / "wavenet_2019/loss.npz")
    logits, means, log_scales = torch.tensor(io["params"]).double().mT.chunk(3, dim=-1)
    mixture = Mixture(logits, means, log_scales.clamp(min=float(io["log_scale_min"])))
    assert_matches(
        mixture.cross_entropy(torch.tensor(io["target"]).double(), levels), io[f"nll_{levels}"]
    )


def test_each_origins_mel_recipe(imported, golden):
    io = np.load(golden / "mel/io.npz")
    cases = {"nvidia": TACOTRONS[0], "hifigan": HIFI_GANS[0], "espnet2": TRANSFORMERS[0]}
    for name, case in (cases | {"r9y9_2018": WAVENETS[0], "r9y9_2019": WAVENETS[1]}).items():
        spec = replace(imported(case)[1].card.mel, hop=MelSpec().hop)
        assert_matches(mel_spectrogram(io["pcm16"].astype("f4") / 32768, spec).T, io[name], 1e-3)
