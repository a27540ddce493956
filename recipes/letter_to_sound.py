"""Trains the bundled letter-to-sound model on the dictionary, carrying on where it stopped.

python -m recipes.letter_to_sound WORK_FOLDER
"""

import argparse
import io
import json
import random
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from declaim.languages.en.pronunciation.dictionary import DICTIONARY_FILE
from declaim.languages.en.pronunciation.guessing import LETTERS, MODEL_FILE, Guesser
from declaim.languages.en.pronunciation.phones import Phones, is_vowel, without_stress
from declaim.training.hardware import mixed_precision
from declaim.training.letter_alignment import align

EPOCHS = 10
BATCH_WORDS = 256
LEARNING_RATE = 6e-3
RAREST_SOUND = 8
STRESS_LEVELS = 3
NO_STRESS = -100


class LetterToSound(nn.Module):
    """A bidirectional LSTM that gives each letter no phone, one or two, so that it always ends."""

    def __init__(self, letters: int, sounds: int, width: int = 128, dropout: float = 0.1) -> None:
        super().__init__()
        self.embedding = nn.Embedding(letters, width // 2)
        self.lstm = nn.LSTM(width // 2, width, num_layers=2, bidirectional=True, dropout=dropout)
        self.hidden = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * width, 2 * width), nn.ReLU())
        self.sound = nn.Linear(2 * width, sounds)
        self.stress = nn.Linear(2 * width, STRESS_LEVELS)

    def forward(self, letters: Tensor) -> tuple[Tensor, Tensor]:
        """(length, words) indices to logits (length, words, sounds) and (length, words, 3)."""
        features = self.hidden(self.lstm(self.embedding(letters))[0])
        return self.sound(features), self.stress(features)


def split_dictionary() -> tuple[dict[str, Phones], dict[str, Phones]]:
    """The entries to train on, and the 5% that are kept out."""
    training: dict[str, Phones] = {}
    held_out: dict[str, Phones] = {}
    for line in DICTIONARY_FILE.read_text(encoding="ascii").splitlines():
        word, *phones = line.split()
        (training if zlib.crc32(word.encode()) % 20 else held_out)[word] = tuple(phones)
    return training, held_out


def make_examples(entries: dict[str, Phones]) -> tuple[list[Phones], list[Tensor]]:
    """The sounds, and for each length of word a tensor (words, length, letter/sound/stress)."""
    aligned = align(entries)
    counts = Counter(without_stress(sound) for word in aligned.values() for sound in word)
    sounds = sorted(sound for sound, count in counts.items() if count >= RAREST_SOUND)
    numbers = {sound: number for number, sound in enumerate(sounds)}
    by_length = defaultdict(list)
    for word, parts in aligned.items():
        labels = [numbers.get(without_stress(part)) for part in parts]
        if None not in labels:
            rows = zip(map(LETTERS.index, word), labels, map(_stress, parts), strict=True)
            by_length[len(word)].append(list(rows))
    return sounds, [torch.from_numpy(np.array(words)) for words in by_length.values()]


def _stress(sound: Phones) -> int:
    return next((int(phone[-1]) for phone in sound if is_vowel(phone)), NO_STRESS)


def train(model: LetterToSound, examples: list[Tensor], checkpoint: Path, epochs: int) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["epochs"]
    for epoch in range(done, epochs):
        batches = _batches(examples, seed=epoch)
        total = 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(progress * 30, 1 - progress)
            loss = _loss(model, batch)
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimizer.step()
            total += loss.item()
        state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
        torch.save({**state, "epochs": epoch + 1}, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)
        print(f"epoch {epoch + 1} of {epochs}: loss {total / len(batches):.3f}", flush=True)


def _batches(examples: list[Tensor], seed: int) -> list[Tensor]:
    """Batches of words of one length, which need no padding."""
    torch.manual_seed(seed)
    shuffled = (words[torch.randperm(len(words))] for words in examples)
    batches = [batch for words in shuffled for batch in torch.split(words, BATCH_WORDS)]
    random.Random(seed).shuffle(batches)
    return batches


def _loss(model: LetterToSound, batch: Tensor) -> Tensor:
    """The loss a word, over a full batch so that small batches weigh less."""
    letters, sounds, stresses = batch.permute(2, 1, 0)
    with mixed_precision():
        sound_logits, stress_logits = model(letters)
    sound_loss = cross_entropy(sound_logits.float().flatten(0, 1), sounds.ravel(), reduction="sum")
    stress_loss = cross_entropy(
        stress_logits.float().flatten(0, 1), stresses.ravel(), reduction="sum"
    )
    return (sound_loss + stress_loss / 2) / BATCH_WORDS


def export(model: LetterToSound, sounds: list[Phones], path: Path) -> None:
    """Write the graph, with its weights stored as float16 and its sounds as metadata."""
    buffer = io.BytesIO()
    torch.onnx.export(
        model.eval(),
        (torch.zeros(4, 1, dtype=torch.int64),),
        buffer,  # type: ignore[arg-type]
        input_names=["letters"],
        output_names=["sound", "stress"],
        dynamic_axes={name: {0: "length"} for name in ("letters", "sound", "stress")},
        opset_version=17,
        dynamo=False,
    )
    exported = onnx.load_from_string(buffer.getvalue())
    for weight in exported.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT:
            name, half = weight.name, onnx.numpy_helper.to_array(weight).astype(np.float16)
            weight.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            exported.graph.node.insert(0, cast)
    onnx.helper.set_model_props(exported, {"sounds": json.dumps(sounds)})
    onnx.save(exported, path)


def accuracy(guesser: Guesser, entries: dict[str, Phones]) -> tuple[float, float]:
    """The share of words that match their entry with stress aside, and with stress."""
    pairs = [(guesser.guess(word), phones) for word, phones in entries.items()]
    alike = sum(without_stress(guess) == without_stress(phones) for guess, phones in pairs)
    return alike / len(pairs), sum(guess == phones for guess, phones in pairs) / len(pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the checkpoint")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    training, held_out = split_dictionary()
    sounds, examples = make_examples(training)
    torch.manual_seed(0)
    model = LetterToSound(len(LETTERS), len(sounds))
    train(model, examples, arguments.work / "letter_to_sound.pt", arguments.epochs)
    export(model, sounds, MODEL_FILE)
    plain, stressed = accuracy(Guesser(MODEL_FILE), held_out)
    print(f"{len(held_out)} held-out words: {plain:.1%} right, {stressed:.1%} with stress")


if __name__ == "__main__":
    main()
