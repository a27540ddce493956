"""The body of a speech request: OpenAI's fields, and those that Kokoro-FastAPI adds."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from declaim.core.speech import FASTEST, SLOWEST

SAMPLE_RATE = 24000
"""OpenAI's clients take raw samples to be at this rate."""


class VoiceId(BaseModel):
    id: str


class VoiceAlias(BaseModel):
    voice: str
    rate: float | None = Field(None, ge=SLOWEST, le=FASTEST)


class SpeechRequest(BaseModel):
    """Any other field, such as `model` or `instructions`, is taken and has no effect."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    input: str
    """Prose, Markdown or SSML."""
    voice: str | VoiceId = "default"
    """A name of ours, of OpenAI's or of Kokoro's, or a blend such as clara(2)+miles."""
    response_format: Literal["mp3", "opus", "aac", "flac", "wav", "pcm"] = "mp3"
    """Always mono, at 24 kHz."""
    speed: float = Field(1.0, ge=SLOWEST, le=FASTEST)
    """From 0.25 to 4."""
    stream_format: Literal["audio", "sse"] = "audio"
    """Plain bytes, or server-sent events."""
    stream: bool = True
    """If false, a WAV is sent whole, with its true length. A FLAC always is."""
    lang_code: str | None = None
    """The language of the input, as Kokoro's letter or a tag such as en-GB."""
    volume_multiplier: float | None = Field(1.0, ge=0, le=10)
    """Scales the samples, whose peaks are then limited."""
    allow_voice_tags: bool = False
    """Whether [voice:NAME] and [rate:1.2] in the input are obeyed."""
    voice_aliases: dict[str, str | VoiceAlias] | None = None
    """Names for voices in this request, each with an optional rate."""
    return_download_link: bool = False
    """Whether a copy of the audio is kept, at /v1 followed by the header X-Download-Path."""
    return_timing: bool = False
    """Whether each phrase's times are kept with that copy, at X-Timing-Path."""

    @property
    def voice_name(self) -> str:
        return self.voice if isinstance(self.voice, str) else self.voice.id


class Turn(BaseModel):
    voice: str = Field(pattern=r"^\w[^\[\]\n]{0,300}$")
    text: str


class DialogueRequest(SpeechRequest):
    """Its `input` is made from its turns."""

    input: str = ""
    turns: list[Turn]
    pause_between_turns: float = Field(0.0, ge=0, le=10)

    def model_post_init(self, context: object) -> None:
        between = f" [pause:{self.pause_between_turns:f}s] " if self.pause_between_turns else " "
        self.input = between.join(f"[voice:{turn.voice}] {turn.text}" for turn in self.turns)
        self.allow_voice_tags = True
