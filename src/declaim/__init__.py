"""Declaim: a text-to-speech narrator that speaks every word exactly once and never hangs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from declaim.errors import DeclaimError as DeclaimError
    from declaim.narration.api import narrate_catalogue as narrate_catalogue
    from declaim.output.report import Report as Report
    from declaim.project.api import narrate as narrate
    from declaim.render.speech import Speech as Speech
    from declaim.render.voice import Voice as Voice
    from declaim.render.voice import load_voice as load_voice
    from declaim.text.lexicon import load_lexicon as load_lexicon

__version__ = "0.6.0"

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
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
