"""Other services' names for voices and languages, and the nearest of ours."""

import re

from declaim.core.script import primary_language
from declaim.languages.detection import supported_languages
from declaim.voices.finding import shared_speakers

_OPENAI = """alloy:clara ash:miles ballad:edmund cedar:russ coral:hazel echo:owen fable:alfie
    marin:nora nova:ruth onyx:amos sage:tess shimmer:ivy verse:felix"""
_KOKORO_TEACHERS = """af_heart:clara af_alloy:nora af_aoede:june af_kore:tess af_nova:ruth
    af_river:wren af_sarah:hazel af_sky:ivy am_michael:miles am_adam:grant am_echo:owen am_eric:dean
    am_fenrir:russ am_liam:theo am_onyx:amos am_puck:felix am_santa:walter bf_emma:beatrice
    bf_isabella:imogen bf_lily:poppy bm_daniel:rupert bm_fable:alfie bm_george:edmund ef_dora:lucia
    em_alex:mateo ff_siwis:amelie if_sara:giulia im_nicola:marco pf_dora:luana pm_alex:tiago"""
_KOKORO_OTHERS = "af_bella:hazel af_jessica:wren af_nicole:june bf_alice:poppy bm_lewis:rupert"
"""No voice learned from these. Each is kept apart from the first voice of its kind."""
ALIASES = dict(pair.split(":") for pair in f"{_OPENAI} {_KOKORO_TEACHERS} {_KOKORO_OTHERS}".split())

_KOKORO_LANGUAGES = {"a": "en-US", "b": "en-GB", "e": "es", "f": "fr", "i": "it", "p": "pt"}
_KOKORO_NAME = re.compile(r"([abefhijpz])([fm])(?:_\w+)?")
"""Its letters give the language and the gender."""
_SUBTRACTED = re.compile(rf"- *{_KOKORO_NAME.pattern}\b(?: *\([\d. ]*\))?")
_MOST_WORDS = 200
"""More than the names and weights of the longest blend."""


def own_names(asked: str) -> str:
    """A name or a blend in lower case, with ours for other services'. None is subtracted."""
    added = _SUBTRACTED.sub("", asked).strip()
    return re.sub(r"\w+", lambda name: _own_name(name[0]), added, count=_MOST_WORDS)


def aliases_of(name: str) -> list[str]:
    return [alias for alias, own in ALIASES.items() if own == name]


def language_of_code(code: str | None) -> str | None:
    """From Kokoro's letter or a tag; None for a language that has no rules here."""
    tag = _KOKORO_LANGUAGES.get((code or "").lower(), code or "")
    return tag if primary_language(tag) in supported_languages() else None


def _own_name(name: str) -> str:
    if ALIASES.get(name) in shared_speakers():
        return ALIASES[name]
    if not (kind := _KOKORO_NAME.fullmatch(name)):
        return name
    language = _KOKORO_LANGUAGES.get(kind[1])
    return min(
        shared_speakers().values(),
        key=lambda each: (each.language != language, not (each.gender or "").startswith(kind[2])),
    ).name
