"""The body of a speech request: OpenAI's fields, and those that Kokoro-FastAPI adds."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from declaim.core.speech import FASTEST, SLOWEST
from declaim.server.limits import Refusal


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


def parse_request(body: bytes) -> SpeechRequest:
    try:
        return SpeechRequest.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        param = str(first["loc"][0]) if first["loc"] else None
        raise Refusal(400, f"{param or 'the body'}: {first['msg']}", first["type"], param) from None
