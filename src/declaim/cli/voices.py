"""`declaim voices`: the bundled voices and vocoders, and a sample of each voice."""

import argparse
import json
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill

from declaim.cli.terminal import Status, tell
from declaim.errors import MissingExtraError
from declaim.voices import Card, list_voices
from declaim.voices.finding import find

_WIDEST = 100
_TITLES = {
    "tacotron2": "Tacotron 2",
    "transformer": "Transformer TTS",
    "griffin-lim": "Griffin-Lim",
    "hifi-gan": "HiFi-GAN",
    "waveglow": "WaveGlow",
    "wavenet": "WaveNet",
    "wavernn": "WaveRNN",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="VOICE", help="names, blends or folders (default: all bundled)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print a JSON list")
    add("--play", action="store_true", help="play a sample of each voice")
    add("-o", "--output", type=Path, metavar="FOLDER", help="save a sample of each, as NAME.wav")


def run(arguments: argparse.Namespace) -> int:
    cards = [find(name).card for name in arguments.names] or list_voices()
    if arguments.json:
        print(json.dumps([card.summary() for card in cards], indent=2))
    elif arguments.play or arguments.output:
        for name in arguments.names or [card.name for card in cards if card.kind == "voice"]:
            try:
                _sample(name, arguments.output)
            except MissingExtraError as error:
                if arguments.names:
                    raise
                tell(f"no sample of {name}: {error}")
    else:
        _print_credits(cards)
        _print_table(cards)  # It comes last, so that it is what stays on the screen.
    return Status.DONE


def _sample(name: str, folder: Path | None) -> None:
    from declaim.audio.playback import play
    from declaim.languages.registry import load_language
    from declaim.render.voice import load_voice

    voice = load_voice(name)
    speech = voice.say(load_language(voice.language).sample)
    print(voice.name, flush=True)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        speech.save(folder / f"{Path(voice.name).name}.wav")
    else:
        play([speech.samples], speech.sample_rate)


def _print_credits(cards: list[Card]) -> None:
    width = min(get_terminal_size().columns, _WIDEST)
    for data, licence in dict.fromkeys((card.data, card.licence) for card in cards):
        names = (card.name for card in cards if (card.data, card.licence) == (data, licence))
        print(fill(", ".join(names), width))
        for label, text in {"  Data: ": data, "  Licence: ": licence}.items():
            print(fill(text, width, initial_indent=label, subsequent_indent="    "))
    print()


def _model_of(card: Card) -> str:
    """Architectures go by their titles here, since "tacotron2" and others also name voices."""
    title = _TITLES.get(card.architecture, card.architecture)
    if card.kind == "vocoder":
        return f"A {title} vocoder"
    if card.attention == "duration":
        return f"A {title} voice with predicted durations"
    return f"A {title} voice with {card.attention} attention"


def _print_table(cards: list[Card]) -> None:
    rows = [("NAME", "LANGUAGE", "GENDER", "DESCRIPTION")]
    for card in cards:
        each = card.summary()
        description = each["description"] or _model_of(card)
        rows.append((card.name, each["language"] or "-", each["gender"] or "-", description))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
