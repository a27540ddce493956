"""Which voice speaks for whom."""

from collections.abc import Collection
from itertools import cycle

from declaim.core.script import Script, primary_language
from declaim.errors import UsageError
from declaim.narration.options import Options, VoiceChoice
from declaim.render.voice import Voice, load_voice
from declaim.voices import default_voice, list_voices


def speakers_in(script: Script) -> list[str]:
    """In the order in which they first speak."""
    paragraphs = (paragraph for chapter in script.chapters for paragraph in chapter.paragraphs)
    names = (
        name
        for paragraph in paragraphs
        for name in (paragraph.speaker, *(passage.speaker for passage in paragraph.passages))
    )
    return list(dict.fromkeys(name for name in names if name))


def check_cast(given: Collection[str], speakers: Collection[str]) -> None:
    known = {_plain(name) for name in speakers}
    for name in given:
        if _plain(name) not in known:
            listed = ", ".join(list(speakers)[:12])
            remedy = f"choose from {listed}" if speakers else f"start their lines with {name}:"
            raise UsageError(f"the script has no speaker {name!r} to cast; {remedy}")


def stand_ins() -> list[str]:
    """The bundled voices that are fit to be given a part unasked."""
    return [card.name for card in list_voices() if card.attention == "duration"]


class Casting:
    """Keeps each voice loaded, however many speakers and documents use it."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._loaded: dict[VoiceChoice, Voice] = {}

    def chosen(self, language: str | None = None) -> dict[str | None, Voice]:
        """The voices that the user chose; the narrator's is under None.

        If the user chose neither a narrator nor a language, the narrator speaks `language`.
        """
        narrator = self._options.voice
        if not (narrator or self._options.loading.get("language") or language in (None, "en")):
            narrator = default_voice(language)
        voices: dict[str | None, Voice] = {None: self._load(narrator)}
        for name, choice in self._options.cast.items():
            voices[_plain(name)] = self._load(choice)
        return voices

    def cast(self, speakers: Collection[str], language: str | None) -> dict[str | None, Voice]:
        """A voice for the narrator and for each speaker.

        One who is not cast gets the bundled voice of the same name, or else the next free voice
        of the narrator's language.
        """
        chosen = self.chosen(language)
        voices = {name: chosen[_plain(name)] for name in speakers if _plain(name) in chosen}
        bundled = stand_ins() if len(voices) < len(speakers) else []
        for name in speakers:
            if name not in voices and _plain(name) in bundled:
                voices[name] = self._load(_plain(name))

        narrator = chosen[None]
        pool: dict[str, VoiceChoice] = {narrator.name: narrator}
        foreign = {
            card.name
            for card in list_voices()
            if primary_language(card.speaker.language) != primary_language(narrator.language)
        }
        pool |= {name: name for name in bundled if name not in pool and name not in foreign}
        taken = {voice.name for voice in voices.values()}
        turns = cycle(sorted(pool, key=lambda name: name in taken))
        for name in speakers:
            if name not in voices:
                voices[name] = self._load(pool[next(turns)])
        return {None: narrator, **{name: voices[name] for name in speakers}}

    def _load(self, choice: VoiceChoice) -> Voice:
        if isinstance(choice, Voice):
            return choice
        if choice not in self._loaded:
            self._loaded[choice] = load_voice(choice, **self._options.loading)
        return self._loaded[choice]


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())
