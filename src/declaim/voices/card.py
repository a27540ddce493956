"""`voice.json`: what a voice or vocoder folder holds, and where it came from."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from declaim.audio.mel import MelSpec, parse_mel
from declaim.errors import VoiceError
from declaim.text.alphabet import READINGS, Alphabet
from declaim.voices.sizes import Sizes, parse_sizes, sizes_class

FORMAT = 2
"""Format 1 lacks `reads`, and has only duration voices and source-filter vocoders."""
CARD_FILE = "voice.json"
WEIGHTS_FILE = "weights.safetensors"
VOCODER_FOLDER = "vocoder"
GRIFFIN_LIM = "griffin-lim"
VOICE_MODELS = ("tacotron2", "transformer")


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    kind: Literal["voice", "vocoder"]
    architecture: str
    sizes: Sizes | None
    mel: MelSpec
    data: str
    """What it was trained on."""
    licence: str
    attention: str | None = None
    symbols: tuple[str, ...] = ()
    vocoder: str | None = None
    """The vocoder that it sounds best with: a folder within this one, or else a bundled name."""
    gain_db: float = 0.0
    """Brings its speech to the level that all voices share."""
    max_phones: int = 200
    reads: str = "phonemes"
    """How words become its symbols: one of `READINGS`."""
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each graph and of the weights."""

    def alphabet(self) -> Alphabet:
        return Alphabet(self.symbols, self.reads)

    def summary(self) -> dict[str, str | None]:
        names = ("name", "kind", "architecture", "attention", "data", "licence")
        return {name: getattr(self, name) for name in names}


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_card(card: Card, folder: Path) -> None:
    text = json.dumps({"format": FORMAT, **asdict(card)}, indent=2, ensure_ascii=False)
    (folder / CARD_FILE).write_text(text + "\n", encoding="utf-8")


def read_card(folder: Path) -> Card:
    path = folder / CARD_FILE
    try:
        return _parse(json.loads(path.read_bytes()), folder)
    except OSError as error:
        raise damaged(folder, f"{CARD_FILE} cannot be read ({error.strerror})") from error
    except KeyError as error:
        raise damaged(folder, f"{CARD_FILE} has no {error}") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(folder, f"{CARD_FILE} is not valid ({error})") from error


def check_files(card: Card, folder: Path) -> None:
    """Refuse a folder whose files are not the ones that its card was written for."""
    for name, digest in card.files.items():
        if Path(name).name != name or not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if file_digest(folder / name) != digest:
            raise damaged(folder, f"{name} does not match its checksum")


def damaged(folder: Path, cause: str) -> VoiceError:
    return VoiceError(f"the voice in {folder} is damaged: {cause}; copy or install it again")


def _parse(fields: dict[str, Any], folder: Path) -> Card:
    if fields.pop("format") > FORMAT:
        raise VoiceError(f"the voice in {folder} needs a newer Declaim; upgrade Declaim")
    kind = sizes_class(fields["architecture"], fields.get("attention"))
    card = Card(
        **{
            **fields,
            "sizes": kind and parse_sizes(kind, fields["sizes"]),
            "mel": parse_mel(fields["mel"]),
            "symbols": tuple(fields["symbols"]),
            "files": dict(fields["files"]),
            "gain_db": float(fields["gain_db"]),
        }
    )
    if not isinstance(card.max_phones, int) or card.max_phones < 1:
        raise ValueError("max_phones is not a positive whole number")
    if not abs(card.gain_db) <= 60:
        raise ValueError("gain_db is not between -60 and 60")
    if kind and WEIGHTS_FILE not in card.files:
        raise ValueError(f"it does not list {WEIGHTS_FILE}")
    if card.kind != ("voice" if card.architecture in VOICE_MODELS else "vocoder"):
        raise ValueError(f"a {card.architecture} model is no {card.kind}")
    if card.kind == "voice":
        if card.vocoder != Path(card.vocoder or "?").name:
            raise ValueError("its vocoder is not a folder within it")
        if card.reads not in READINGS or card.alphabet().missing():
            raise ValueError(f"its symbols cannot spell {card.reads}")
    return card
