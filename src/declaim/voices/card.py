"""`voice.json`: what a voice or vocoder folder holds, and where it came from."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from declaim.audio.mel import MelSpec, parse_mel
from declaim.errors import VoiceError
from declaim.text.alphabet import READINGS, Alphabet
from declaim.voices.sizes import DurationSizes, Sizes, parse_sizes, sizes_class
from declaim.voices.speakers import Speaker, parse_speaker

FORMAT = 4
"""Format 3 lacks `consent`, format 2 also `languages` and `speakers`, and format 1 `reads` too."""
CARD_FILE = "voice.json"
NOTICE_FILE = "NOTICE"
WEIGHTS_FILE = "weights.safetensors"
VOCODER_FOLDER = "vocoder"
GRIFFIN_LIM = "griffin-lim"
VOICE_MODELS = ("tacotron2", "transformer")
_BREAK_BEFORE_NUMBER = re.compile(r"\n +(?=[-\d])")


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
    """The gain of a voice that has no `speakers`."""
    max_phones: int = 200
    reads: str = "phonemes"
    """How words become its symbols: one of `READINGS`."""
    languages: tuple[str, ...] = ()
    """Those that its language embedding has learned."""
    speakers: tuple[Speaker, ...] = ()
    """The voices that share this model. One that takes no speaker vector has at most one."""
    consent: str | None = None
    """What its maker confirmed: "own" for their own voice, "agreed" if its speaker agreed."""
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each graph and of the weights."""

    @property
    def takes_speaker(self) -> bool:
        """Whether its model is given a speaker vector and a language."""
        return isinstance(self.sizes, DurationSizes) and self.sizes.speaker > 0

    @property
    def speaker(self) -> Speaker:
        """Who speaks, unless another of its `speakers` is chosen."""
        return self.speakers[0] if self.speakers else Speaker(self.name, gain_db=self.gain_db)

    def narrowed_to(self, speaker: Speaker) -> "Card":
        """The card of one voice of this model."""
        return replace(self, name=speaker.name, speakers=(speaker,))

    def voices(self) -> list["Card"]:
        """A card for each of its speakers, or else this card alone."""
        return [self.narrowed_to(speaker) for speaker in self.speakers] or [self]

    def alphabet(self) -> Alphabet:
        return Alphabet(self.symbols, self.reads)

    def language_index(self, language: str) -> int:
        """The row of its language embedding; 0 stands for any that it has not learned."""
        return self.languages.index(language) + 1 if language in self.languages else 0

    def summary(self) -> dict[str, str | None]:
        names = ("name", "kind", "architecture", "attention", "data", "licence")
        speaker = asdict(replace(self.speaker, vector=())) if self.kind == "voice" else {}
        of_speaker = {name: speaker.get(name) for name in ("language", "gender", "description")}
        return {name: getattr(self, name) for name in names} | of_speaker


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_card(card: Card, folder: Path) -> None:
    text = json.dumps({"format": FORMAT, **asdict(card)}, indent=2, ensure_ascii=False)
    (folder / CARD_FILE).write_text(_BREAK_BEFORE_NUMBER.sub(" ", text) + "\n", encoding="utf-8")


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
    sizes, mel = kind and parse_sizes(kind, fields["sizes"]), parse_mel(fields["mel"])
    embedding = sizes.speaker if isinstance(sizes, DurationSizes) else 0
    speakers = fields.get("speakers", ())
    vector_size = embedding + mel.bands + 1 if embedding else 0
    if (embedding and not speakers) or (not embedding and len(speakers) > 1):
        raise ValueError("its speakers do not fit its model")
    card = Card(
        **{
            **fields,
            "sizes": sizes,
            "mel": mel,
            "languages": tuple(fields.get("languages", ())),
            "speakers": tuple(parse_speaker(each, vector_size) for each in speakers),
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
        if card.vocoder != Path(card.vocoder or "?").name or card.vocoder == "..":
            raise ValueError("its vocoder is not a folder within it")
        if card.reads not in READINGS or card.alphabet().missing():
            raise ValueError(f"its symbols cannot spell {card.reads}")
    return card
