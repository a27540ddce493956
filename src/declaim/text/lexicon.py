"""The user's own pronunciations: a file of words or phrases, each with a respelling or ARPAbet."""

from declaim.script import Hint, Span


class Lexicon:
    def hints(self, text: str, span: Span) -> list[Hint]:
        """Hints for the entries found in `text` within `span`, in order and not overlapping."""
        return []
