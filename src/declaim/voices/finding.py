"""From a name or a path to a checked voice or vocoder folder."""

from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path

from declaim.core.script import DEFAULT_LANGUAGE, primary_language
from declaim.errors import VoiceError
from declaim.voices.card import CARD_FILE, GRIFFIN_LIM, Card, check_files, damaged, read_card
from declaim.voices.speakers import Speaker, blend, is_blend, parse_blend

BUNDLED = Path(__file__).with_name("bundled")
DEFAULT_VOICE = "clara"
SHARED_MODEL = "ensemble"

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
    cards = [each.card for each in _bundled().values()]
    return sorted(cards, key=lambda card: (card.kind != "voice", card.name != DEFAULT_VOICE))


@cache
def shared_speakers() -> dict[str, Speaker]:
    """The shared model's speakers by name. Its weights are not opened."""
    return {speaker.name: speaker for speaker in read_card(BUNDLED / SHARED_MODEL).speakers}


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
    """A mixture of the shared model's voices, such as "clara(2)+miles(1)"."""
    weights, model = parse_blend(name), _checked(BUNDLED / SHARED_MODEL)
    speakers = shared_speakers()
    if unfit := [part for part in weights if part not in speakers]:
        raise VoiceError(f"{unfit[0]} cannot be blended; choose from {', '.join(speakers)}")
    speaker = blend([speakers[part] for part in weights], list(weights.values()))
    return replace(model, card=model.card.narrowed_to(speaker))


def _find_bundled(name: str) -> Stored | None:
    """The shared model whole, a voice, a vocoder, or a voice's vocoder as NAME-vocoder."""
    wanted = DEFAULT_VOICE if name.lower() == "default" else name.lower()
    if wanted == SHARED_MODEL:
        return _checked(BUNDLED / SHARED_MODEL)
    if found := _bundled().get(wanted):
        return replace(_checked(found.folder), card=found.card)
    owner = _bundled().get(wanted.removesuffix("-vocoder"))
    return owner.own_vocoder() if owner and owner.card.kind == "voice" else None


@cache
def _bundled() -> dict[str, Stored]:
    """The bundled voices and vocoders by name, with their files not yet checked.

    A voice that also has a model of its own speaks with that, and blends with the shared one.
    """
    folders = sorted(path.parent for path in BUNDLED.rglob(CARD_FILE))
    folders.sort(key=lambda folder: folder.name != SHARED_MODEL)
    return {
        card.name: Stored(folder, card) for folder in folders for card in read_card(folder).voices()
    }


@cache
def _checked(bundled: Path) -> Stored:
    return _open(bundled)


def _open(folder: Path) -> Stored:
    card = read_card(folder)
    check_files(card, folder)
    return Stored(folder, card)
