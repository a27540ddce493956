"""Declaim: a text-to-speech narrator that speaks every word exactly once and never hangs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from declaim.errors import DeclaimError
    from declaim.narration.api import narrate_catalogue
    from declaim.output.report import Report
    from declaim.project.api import narrate
    from declaim.render.speech import Speech
    from declaim.render.voice import Voice, load_voice
    from declaim.text.lexicon import load_lexicon

__version__ = "0.2.0"
__all__ = [
    "DeclaimError",
    "Report",
    "Speech",
    "Voice",
    "load_lexicon",
    "load_voice",
    "narrate",
    "narrate_catalogue",
]

# Each name is imported when it is first used, so that `import declaim` costs nothing.
_HOMES = {
    "DeclaimError": "errors",
    "Report": "output.report",
    "Speech": "render.speech",
    "Voice": "render.voice",
    "load_lexicon": "text.lexicon",
    "load_voice": "render.voice",
    "narrate": "project.api",
    "narrate_catalogue": "narration.api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
