"""The voices of the shared model, and whose speech each learns from."""

from typing import NamedTuple


class Source(NamedTuple):
    teacher: str
    """A voice of Kokoro's, or a folder of recordings in the material."""
    language: str
    gender: str
    hours: float
    """That the teacher reads; 0 for recordings, which are taken whole."""


def _kokoro(language: str, hours: float, **teachers: str) -> dict[str, Source]:
    genders = {"f": "female", "m": "male"}
    return {name: Source(its, language, genders[its[1]], hours) for name, its in teachers.items()}


SPEAKERS = {
    **_kokoro("en-US", 2.8, clara="af_heart"),
    **_kokoro("en-US", 0.7, miles="am_michael"),
    "slt": Source("slt", "en-US", "female", 0),
    **_kokoro("en-US", 0.3, nora="af_alloy", june="af_aoede", tess="af_kore", ruth="af_nova"),
    **_kokoro("en-US", 0.3, wren="af_river", hazel="af_sarah", ivy="af_sky"),
    **_kokoro("en-US", 0.3, grant="am_adam", owen="am_echo", dean="am_eric", russ="am_fenrir"),
    **_kokoro("en-US", 0.3, theo="am_liam", amos="am_onyx", felix="am_puck", walter="am_santa"),
    **_kokoro("en-GB", 0.35, beatrice="bf_emma", imogen="bf_isabella", poppy="bf_lily"),
    **_kokoro("en-GB", 0.35, rupert="bm_daniel", alfie="bm_fable", edmund="bm_george"),
    **_kokoro("es", 0.5, lucia="ef_dora", mateo="em_alex"),
    **_kokoro("fr", 1.0, amelie="ff_siwis"),
    **_kokoro("it", 0.5, giulia="if_sara", marco="im_nicola"),
    **_kokoro("pt", 0.45, luana="pf_dora", tiago="pm_alex"),
    "greta": Source("kerstin", "de", "female", 0),
}
LANGUAGES = tuple(dict.fromkeys(source.language for source in SPEAKERS.values()))

DESCRIPTIONS = {
    "clara": "High and even; the default",
    "miles": "Low and unhurried",
    "slt": "Middle and level, from real recordings",
    "nora": "Low, with a varied tune",
    "june": "Middle and soft",
    "tess": "Low and lively",
    "ruth": "Low, soft and even",
    "wren": "Middle, even and brisk",
    "hazel": "High, bright and lively",
    "ivy": "Low and soft",
    "grant": "Low and bright",
    "owen": "Low, soft and unhurried",
    "dean": "High, bright and lively",
    "russ": "Middle, bright and lively",
    "theo": "Middle, lively and brisk",
    "amos": "Very deep, soft and level",
    "felix": "Low, with a varied tune",
    "walter": "Very high, lively and unhurried",
    "beatrice": "Middle, bright, level and brisk",
    "imogen": "High, bright and level",
    "poppy": "High and lively",
    "rupert": "Low, with a varied tune",
    "alfie": "Low, lively and brisk",
    "edmund": "Middle, bright and unhurried",
    "lucia": "Middle, lively and brisk",
    "mateo": "Middle, lively and brisk",
    "amelie": "High, bright and unhurried",
    "giulia": "High, bright, even and brisk",
    "marco": "Deep and soft",
    "luana": "Middle, bright and brisk",
    "tiago": "Middle and brisk",
    "greta": "Middle and even, from real recordings",
}
"""Of the voices that are bundled, from their measured pitch, range, spectral tilt and pace."""
