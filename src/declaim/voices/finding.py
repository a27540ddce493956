"""From a name or a path to a checked voice or vocoder folder."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from declaim.errors import VoiceError
from declaim.voices.card import CARD_FILE, GRIFFIN_LIM, Card, check_files, damaged, read_card

BUNDLED = Path(__file__).with_name("bundled")
DEFAULT_VOICE = "clara"

Name = str | PathLike[str]


@dataclass(frozen=True, slots=True)
class Stored:
    """A voice or vocoder whose files match its card."""

    folder: Path
    card: Card

    def own_vocoder(self) -> "Stored":
        if self.card.vocoder is None:
            return self
        folder = self.folder / self.card.vocoder
        own = _open(folder if folder.is_dir() else _folders().get(self.card.vocoder, folder))
        if own.card.kind != "vocoder":
            raise damaged(self.folder, f"{self.card.vocoder} is no vocoder")
        return own

    def fitted_to(self, voice: Card) -> "Stored":
        """This vocoder, if it reads that voice's mels. Griffin-Lim takes on any recipe."""
        if self.card.architecture == GRIFFIN_LIM:
            return replace(self, card=replace(self.card, mel=voice.mel))
        if differences := voice.mel.differences(self.card.mel):
            raise VoiceError(
                f"the vocoder {self.card.name} does not fit the voice {voice.name}: their "
                f"mels differ in {', '.join(differences)}; choose another vocoder"
            )
        return self


def list_voices() -> list[Card]:
    """The bundled voices, the default first, and then their vocoders."""
    cards = [card for card, _ in _bundled()]
    return sorted(cards, key=lambda card: (card.kind != "voice", card.name != DEFAULT_VOICE))


def find_voice(name: Name | None) -> Stored:
    stored = find(name or "default")
    if stored.card.kind != "voice":
        raise VoiceError(f"{name} is a vocoder, not a voice; give it as --vocoder")
    return stored


def find_vocoder(name: Name) -> Stored:
    """A vocoder, or the vocoder of a voice."""
    return find(name, "vocoder").own_vocoder()


def find(name: Name, kind: str = "voice") -> Stored:
    """A bundled name, in any letter case, comes before a folder; write ./NAME for the folder.

    `kind` is what is suggested if there is neither.
    """
    folders = _folders()
    if isinstance(name, str):
        wanted = DEFAULT_VOICE if name.lower() == "default" else name.lower()
        if wanted in folders:
            return _open(folders[wanted])
    folder = Path(name).expanduser()
    if not folder.is_dir():
        known = ", ".join(card.name for card in list_voices() if card.kind == kind)
        raise VoiceError(f"there is no {kind} called {name}; name a folder, or one of {known}")
    if not (folder / CARD_FILE).exists():
        raise VoiceError(f"{folder} is not a voice: it has no {CARD_FILE}; name a voice folder")
    return _open(folder)


def _folders() -> dict[str, Path]:
    return {card.name: folder for card, folder in _bundled()}


def _bundled() -> list[tuple[Card, Path]]:
    return [(read_card(path.parent), path.parent) for path in sorted(BUNDLED.rglob(CARD_FILE))]


def _open(folder: Path) -> Stored:
    card = read_card(folder)
    check_files(card, folder)
    return Stored(folder, card)
