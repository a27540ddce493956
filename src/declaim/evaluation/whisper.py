"""Whisper (Radford et al., arXiv 2212.04356): English, greedy, with no timestamps."""

import json
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import gelu

from declaim.audio.mel import MelSpec, filter_bank
from declaim.audio.stft import hann, stft
from declaim.core.speech import Floats
from declaim.evaluation.judging import RATE
from declaim.evaluation.layers import Weights
from declaim.models.precision import fast_dtype

_SPEC = MelSpec(RATE, fft_size=400, window_size=400, hop=160)
_SAMPLES = 30 * RATE
_PROMPT = ("<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>")
_BATCH = 8
_MOST_TOKENS = 224
_TOKENS_A_SECOND = 15
"""More than anyone can say, so that only a loop is cut short."""

Memory = list[list[Tensor]]
"""For each layer, keys and values of shape (clips, heads, frames, head width)."""


class Network:
    def __init__(self, folder: Path) -> None:
        self._dtype = fast_dtype()
        weights = Weights.load(folder / "model.safetensors", self._dtype) / "model"
        self._encoder, self._decoder = weights / "encoder", weights / "decoder"
        self._layers = range(json.loads((folder / "config.json").read_bytes())["decoder_layers"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._rules = json.loads((folder / "generation_config.json").read_bytes())

    @torch.inference_mode()
    def hear(self, windows: list[Floats]) -> list[str]:
        """Transcribe 16 kHz clips of at most 30 seconds."""
        rows = []
        for start in range(0, len(windows), _BATCH):
            batch = windows[start : start + _BATCH]
            budgets = [min(_MOST_TOKENS, _TOKENS_A_SECOND * (1 + len(w) // RATE)) for w in batch]
            rows += self._decode(torch.stack([self._encode(window) for window in batch]), budgets)
        return [self._tokenizer.decode(row) for row in rows]

    def _encode(self, window: Floats) -> Tensor:
        """(samples,) to (1500, width)."""
        hidden = torch.from_numpy(_log_mel(window)).to(self._dtype)
        hidden = gelu((self._encoder / "conv1").convolve(hidden, stride=1, padding=1))
        hidden = gelu((self._encoder / "conv2").convolve(hidden, stride=2, padding=1))
        hidden += self._encoder["embed_positions.weight"]
        for index in self._layers:
            layer = self._encoder / "layers" / index
            normed = (layer / "self_attn_layer_norm").layer_norm(hidden)
            hidden += (layer / "self_attn").self_attend(normed)
            hidden += _feed_forward(layer, hidden)
        return (self._encoder / "layer_norm").layer_norm(hidden)

    def _decode(self, encoded: Tensor, budgets: list[int]) -> list[list[int]]:
        """Tokens for each of (clips, 1500, width). A finished clip leaves the batch."""
        audio = [
            _keys_and_values(self._decoder / "layers" / index / "encoder_attn", encoded)
            for index in self._layers
        ]
        text = [[part[:, :, :0] for part in layer] for layer in audio]
        for token in _PROMPT:
            prompt = torch.tensor([self._tokenizer.token_to_id(token)] * len(budgets))
            hidden = self._step(prompt, text, audio)
        rows: list[list[int]] = [[] for _ in budgets]
        live = list(range(len(rows)))
        while True:
            tokens = self._choose(hidden, first=not rows[0])
            going = []
            for place, (clip, token) in enumerate(zip(live, tokens.tolist(), strict=True)):
                rows[clip].append(token)
                if token != self._rules["eos_token_id"] and len(rows[clip]) < budgets[clip]:
                    going.append(place)
            if not going:
                return rows
            if len(going) < len(live):
                live, tokens = [live[place] for place in going], tokens[going]
                text, audio = ([[p[going] for p in layer] for layer in m] for m in (text, audio))
            hidden = self._step(tokens, text, audio)

    def _step(self, tokens: Tensor, text: Memory, audio: Memory) -> Tensor:
        """(clips,) tokens to (clips, width); their keys and values are added to `text`."""
        position = self._decoder["embed_positions.weight"][text[0][0].shape[2]]
        hidden = (self._decoder["embed_tokens.weight"][tokens] + position)[:, None]
        for index in self._layers:
            layer = self._decoder / "layers" / index
            normed = (layer / "self_attn_layer_norm").layer_norm(hidden)
            newest = _keys_and_values(layer / "self_attn", normed)
            text[index] = [torch.cat(pair, 2) for pair in zip(text[index], newest, strict=True)]
            hidden += (layer / "self_attn").attend(normed, *text[index])
            normed = (layer / "encoder_attn_layer_norm").layer_norm(hidden)
            hidden += (layer / "encoder_attn").attend(normed, *audio[index])
            hidden += _feed_forward(layer, hidden)
        return (self._decoder / "layer_norm").layer_norm(hidden[:, 0])

    def _choose(self, hidden: Tensor, first: bool) -> Tensor:
        logits = (self._decoder / "embed_tokens").linear(hidden)
        logits[:, self._rules["suppress_tokens"]] = -torch.inf
        if first:
            logits[:, self._rules["begin_suppress_tokens"]] = -torch.inf
        # All that follows the end-of-text token in the vocabulary is markup.
        return logits[:, : self._rules["eos_token_id"] + 1].argmax(1)


def _keys_and_values(attention: Weights, hidden: Tensor) -> list[Tensor]:
    return [(attention / "k_proj").heads(hidden), (attention / "v_proj").heads(hidden)]


def _feed_forward(layer: Weights, hidden: Tensor) -> Tensor:
    normed = (layer / "final_layer_norm").layer_norm(hidden)
    return (layer / "fc2").linear(gelu((layer / "fc1").linear(normed)))


def _log_mel(window: Floats) -> Floats:
    """(samples,) to (3000, 80), padded with silence to 30 seconds."""
    padded = np.pad(np.pad(window, (0, _SAMPLES - len(window))), _SPEC.fft_size // 2, "reflect")
    power = np.abs(stft(padded, hann(_SPEC.window_size), _SPEC.hop)[:-1]) ** 2
    mel = np.log10(np.maximum(power @ filter_bank(_SPEC), 1e-10))
    return np.asarray((np.maximum(mel, mel.max() - 8) + 4) / 4, np.float32)
