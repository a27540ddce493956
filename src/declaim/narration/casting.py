"""Which voice speaks for whom."""

import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from declaim.core.script import DIALOGUE, Character, Script, primary_language
from declaim.core.speech import Delivery
from declaim.errors import UsageError
from declaim.languages.document_words import words
from declaim.languages.genders import gender_of_name
from declaim.narration.options import Options, VoiceChoice
from declaim.narration.voice_choice import VoicePool, suits
from declaim.render.voice import Voice, load_voice
from declaim.voices import default_voice, find_voice, list_voices
from declaim.voices.finding import shared_speakers
from declaim.voices.speakers import Speaker


@dataclass(frozen=True, slots=True)
class Part:
    """A voice that is not loaded yet, with its own speed and pitch."""

    choice: VoiceChoice
    speaker: Speaker
    delivery: Delivery = field(default_factory=Delivery)
    shift: float = 0.0
    """Semitones that tell it from another part with this voice, if its vocoder can give them."""

    @property
    def name(self) -> str:
        """As a cast entry: "miles,pitch=-2"."""
        speed, pitch = self.delivery.speed, self.delivery.pitch + self.shift
        return (
            self.speaker.name
            + f",speed={speed:g}" * (speed != 1)
            + f",pitch={pitch:g}" * bool(pitch)
        )


def turns_in(script: Script) -> Iterator[str]:
    """The speaker of each paragraph and passage that has one."""
    for paragraph in script.paragraphs:
        yield from filter(None, (paragraph.speaker, *(each.speaker for each in paragraph.passages)))


def speakers_in(script: Script) -> list[str]:
    """In the order in which they first speak."""
    return list(dict.fromkeys(turns_in(script)))


def names_in(script: Script) -> list[str]:
    """Every name that may be cast: the main characters first, and their aliases last."""
    aliases = (alias for each in script.characters for alias in each.aliases)
    return list(
        dict.fromkeys([*(each.name for each in script.characters), *speakers_in(script), *aliases])
    )


def check_cast(given: Collection[str], speakers: Collection[str]) -> None:
    known = {_plain(name) for name in speakers} | {DIALOGUE}
    for name in given:
        if _plain(name) not in known:
            listed = ", ".join(list(speakers)[:12])
            remedy = f"choose from {listed}"
            if set(speakers) <= {DIALOGUE}:
                remedy = f"start their lines with {name}:, or for a story add --characters"
            raise UsageError(f"the script has no speaker {name!r} to cast; {remedy}")


def stand_ins() -> list[Speaker]:
    """The bundled voices that are fit to be given a part unasked."""
    # A voice with a model of its own is compared by its vector in the shared model.
    vectors = {name: speaker.vector for name, speaker in shared_speakers().items()}
    speakers = (card.speaker for card in list_voices() if card.attention == "duration")
    return [replace(each, vector=vectors.get(each.name, each.vector)) for each in speakers]


def plan_cast(script: Script, options: Options) -> dict[str | None, Part]:
    """A part for each speaker, and under None for the narrator. No model is loaded."""
    chosen = _chosen(options, script.language)
    narrator = chosen[None]
    characters = {each.name: each for each in script.characters}
    # Where no characters are found, speech in the narrator's voice would change nothing.
    dialogue = chosen.setdefault(DIALOGUE, narrator) if characters else narrator
    speakers = {
        name: Character(name, gender_of_name(name), is_narrator=_plain(name) in words("narrators"))
        for name in speakers_in(script)
        if name not in characters
    }
    cast: dict[str, Part] = {}
    for name, each in (characters | speakers).items():
        given = [chosen[key] for key in map(_plain, (name, *each.aliases)) if key in chosen]
        if given or each.is_narrator:
            cast[name] = given[0] if given else narrator

    language = options.loading.get("language") or script.language or narrator.speaker.language
    pool = VoicePool(stand_ins(), language, accent=narrator.speaker.language)
    is_story = bool(characters) or DIALOGUE in speakers
    for part in dict.fromkeys([narrator, dialogue] * is_story + list(cast.values())):
        pool.reserve(part.speaker)
    cast |= _cast_speakers([x for x in speakers.values() if x.name not in cast], narrator, pool)
    for name, each in characters.items():
        if name not in cast:  # A voice of the wrong gender is worse than a plain one.
            is_sure = each.gender and pool.suiting(each.gender)
            cast[name] = _take(pool, each.gender) if is_sure else dialogue
    return {None: narrator, **{name: cast[name] for name in characters | speakers}}


def _cast_speakers(speakers: list[Character], narrator: Part, pool: VoicePool) -> dict[str, Part]:
    """Those of a script get the voice of their name, or else the narrator's, or else another."""
    cast: dict[str, Part] = {}
    namesakes = {voice.name: voice for voice in pool.voices}
    for each in speakers:
        if (voice := namesakes.get(_plain(each.name))) and pool.is_free(voice):
            cast[each.name] = Part(voice.name, voice)
            pool.reserve(voice)
    if pool.is_free(narrator.speaker):
        pool.reserve(narrator.speaker)
        suited = [x for x in speakers if x.name not in cast and suits(narrator.speaker, x.gender)]
        cast |= {each.name: narrator for each in suited[:1]}
    for each in speakers:
        if each.name not in cast:
            cast[each.name] = _take(pool, each.gender) if pool.voices else narrator
    return cast


def _take(pool: VoicePool, gender: str | None) -> Part:
    voice, shift = pool.take(gender)
    return Part(voice.name, voice, shift=shift)


def _chosen(options: Options, language: str | None) -> dict[str | None, Part]:
    """The parts that the user gave. A narrator that is not given speaks the text's language."""
    language = options.loading.get("language") or (language and primary_language(language))
    narrator = options.voice or default_voice(language)
    parts: dict[str | None, Part] = {None: Part(narrator, _speaker_of(narrator))}
    for name, choice in options.cast.items():
        delivery = options.cast_deliveries.get(name, Delivery())
        parts[_plain(name)] = Part(choice, _speaker_of(choice), delivery)
    return parts


def _speaker_of(choice: VoiceChoice) -> Speaker:
    name = choice.name if isinstance(choice, Voice) else choice
    if bundled := next((each for each in stand_ins() if each.name == name), None):
        return bundled
    if isinstance(choice, Voice):
        return Speaker(choice.name, choice.language)
    return find_voice(choice).card.speaker


class Casting:
    """Keeps each voice loaded, however many speakers and documents use it."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._loaded: dict[VoiceChoice, Voice] = {}

    def load_chosen(self) -> None:
        for part in _chosen(self._options, None).values():
            self._load(part.choice)

    def cast(self, script: Script) -> dict[str | None, Voice]:
        """A voice for each speaker, and under None for the narrator."""
        return {name: self._voice(part) for name, part in plan_cast(script, self._options).items()}

    def _voice(self, part: Part) -> Voice:
        voice = self._load(part.choice)
        if not voice.synthesizer.changes_pitch:
            part = replace(part, shift=0)
        pitch = part.delivery.pitch + part.shift
        return replace(voice, name=part.name, speed=part.delivery.speed, pitch=pitch)

    def _load(self, choice: VoiceChoice) -> Voice:
        if isinstance(choice, Voice):
            return choice
        if choice not in self._loaded:
            self._loaded[choice] = load_voice(choice, **self._options.loading)
        return self._loaded[choice]


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace(".", " ").split())
