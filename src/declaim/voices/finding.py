"""From a name or a path to a checked voice or vocoder folder."""

from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path

from declaim.core.script import DEFAULT_LANGUAGE, primary_language
from declaim.errors import VoiceError
from declaim.voices.card import CARD_FILE, GRIFFIN_LIM, Card, check_files, damaged, read_card
from declaim.voices.speakers import blend, is_blend, parse_blend

BUNDLED = Path(__file__).with_name("bundled")
DEFAULT_VOICE = "clara"
SHARED_MODEL = "clara"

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
        if not folder.is_dir():
            own = _find_bundled(self.card.vocoder) or _open(folder)
        else:
            own = _checked(folder) if folder.is_relative_to(BUNDLED) else _open(folder)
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
    cards = [voice for model in _bundled() for voice in model.card.voices()]
    return sorted(cards, key=lambda card: (card.kind != "voice", card.name != DEFAULT_VOICE))


def default_voice(language: str | None) -> str:
    """The first bundled voice of a language, and of its region if there is one."""
    tag = (language or DEFAULT_LANGUAGE).lower().replace("_", "-")
    spoken = {
        card.name: card.speaker.language.lower()
        for card in list_voices()
        if card.attention == "duration"
        and primary_language(card.speaker.language) == primary_language(tag)
    }
    if not spoken:
        raise VoiceError(
            f"no bundled voice speaks the language {language!r}; give a --voice, such as one from "
            "`declaim train`, or a --language if the text is in another"
        )
    return min(spoken, key=lambda name: spoken[name] != tag)


def find_voice(name: Name | None) -> Stored:
    """One voice: of a model with many speakers, the first."""
    stored = find(name or "default")
    if stored.card.kind != "voice":
        raise VoiceError(f"{name} is a vocoder, not a voice; give it as --vocoder")
    return replace(stored, card=stored.card.voices()[0])


def find_vocoder(name: Name) -> Stored:
    """A vocoder, or the vocoder of a voice."""
    return find(name, "vocoder").own_vocoder()


def find(name: Name, kind: str = "voice") -> Stored:
    """A bundled name, in any letter case, comes before a folder; write ./NAME for the folder.

    `kind` is what is suggested if there is neither.
    """
    folder = Path(name).expanduser()
    if isinstance(name, str):
        if stored := _find_bundled(name):
            return stored
        if is_blend(name) and not folder.is_dir():
            return find_blend(name)
    if not folder.is_dir():
        known = ", ".join(card.name for card in list_voices() if card.kind == kind)
        raise VoiceError(f"there is no {kind} called {name}; name a folder, or one of {known}")
    if not (folder / CARD_FILE).exists():
        raise VoiceError(f"{folder} is not a voice: it has no {CARD_FILE}; name a voice folder")
    return _open(folder)


def find_blend(name: str) -> Stored:
    """A mixture of bundled voices, such as "clara(2)+miles(1)". No folder is ever opened."""
    weights = parse_blend(name)
    found = {part: _find_bundled(part) for part in weights}
    voices = [each for each in found.values() if each and len(each.card.speakers) == 1]
    if len(voices) < len(found):
        unfit = next(part for part, each in found.items() if each not in voices)
        known = ", ".join(card.name for card in list_voices() if card.speakers)
        raise VoiceError(f"{unfit} cannot be blended; choose from {known}")
    speaker = blend([each.card.speaker for each in voices], list(weights.values()))
    return replace(voices[0], card=voices[0].card.narrowed_to(speaker))


def _find_bundled(name: str) -> Stored | None:
    """A model, a voice of one, or the vocoder of either, as NAME-vocoder."""
    wanted = DEFAULT_VOICE if name.lower() == "default" else name.lower()
    for model in _bundled():
        for card in (model.card, *model.card.voices()):
            if wanted == card.name:
                return replace(_checked(model.folder), card=card)
            if wanted == f"{card.name}-vocoder" and card.kind == "voice":
                return model.own_vocoder()
    return None


@cache
def _bundled() -> list[Stored]:
    """The bundled models, with their files not yet checked."""
    return [
        Stored(path.parent, read_card(path.parent)) for path in sorted(BUNDLED.rglob(CARD_FILE))
    ]


@cache
def _checked(bundled: Path) -> Stored:
    return _open(bundled)


def _open(folder: Path) -> Stored:
    card = read_card(folder)
    check_files(card, folder)
    return Stored(folder, card)
