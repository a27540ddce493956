"""What the server will take, and how it says no."""

from collections.abc import Iterator
from contextlib import contextmanager

from declaim.errors import DeclaimError

SPEECH_CHARACTERS = 100_000
"""A long chapter."""
JSON_BYTES = 1_000_000
UPLOAD_BYTES = 50_000_000
RECORDING_BYTES = 500_000_000
SPEECH_SECONDS = 3600
"""Or, if that is more, a second for each `SLOW_CHARACTERS_A_SECOND`."""
SLOW_CHARACTERS_A_SECOND = 7
"""Half of the usual speed."""
DOCUMENT_CHARACTERS = 1_500_000
DOCUMENT_SECONDS = 30 * 3600
PARSING_BYTES = 250_000_000
"""A novel takes under 100 MB, and identifying a language other than English 100 MB more."""
PARSING_SECONDS = 300
LISTENERS = 64
DOCUMENTS = 2
"""That are parsed at once. Others wait."""
GUEST_DOCUMENTS = 64
GUEST_IDLE_SECONDS = 3600
DOWNLOAD_SECONDS = 3600
DOWNLOAD_BYTES = 1_000_000_000
"""Of all copies of speech that are kept. The oldest go first."""
UPLOAD_SECONDS = 120
STALLED_SECONDS = 300
"""A client that takes no audio, or sends no event, for this long is dropped."""


class Refusal(DeclaimError):
    """A request that is turned down, with its HTTP status and what OpenAI's errors carry."""

    def __init__(self, status: int, message: str, code: str, param: str | None = None) -> None:
        # A message may quote a request, whose text need not be valid Unicode.
        super().__init__(message.encode(errors="replace").decode())
        self.status, self.code, self.param = status, code, param

    @staticmethod
    def of(error: Exception) -> "Refusal":
        return error if isinstance(error, Refusal) else Refusal(400, str(error), "invalid_value")


class Capacity:
    """A count of what is under way, for the event loop's thread alone."""

    def __init__(self, most: int, what: str) -> None:
        self._most, self._what = most, what
        self.taken = 0

    @contextmanager
    def take(self) -> Iterator[None]:
        if self.taken >= self._most:
            message = f"{self._most} {self._what} are under way; try again in a moment"
            raise Refusal(429, message, "rate_limit_exceeded")
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1


def check_duration(seconds: float, most: int) -> None:
    if seconds > most:
        message = f"the speech would last over {most // 3600} h; send it in parts, or speed it up"
        raise Refusal(413, message, "audio_too_long", "input")


def check_length(characters: int) -> None:
    if characters > SPEECH_CHARACTERS:
        message = f"the text has over {SPEECH_CHARACTERS:,} characters; send it in parts"
        raise Refusal(413, message, "string_above_max_length", "input")
