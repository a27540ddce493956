"""The values of SSML's `prosody`. A pitch or a volume that cannot be read changes nothing."""

import math
import re

from declaim.errors import DocumentError

_RATES = {"x-slow": 0.5, "slow": 0.75, "medium": 1, "default": 1, "fast": 1.3, "x-fast": 1.75}
_PITCHES = {"x-low": -4, "low": -2, "medium": 0, "default": 0, "high": 2, "x-high": 4}
_VOLUMES = {"x-soft": -12, "soft": -6, "medium": 0, "default": 0, "loud": 3, "x-loud": 6}
_SILENT_DB, _LOUDEST_DB = -120, 12
_AMOUNT = re.compile(r"(([-+])?(?:\d{1,9}(?:\.\d+)?|\.\d+))(%|st|hz|db|)")
_USUAL_HZ = 160
"""What hertz are measured against, since a document does not know its voice."""


def parse_rate(rate: str, place: str) -> float:
    """A factor of speed."""
    match = _AMOUNT.fullmatch(rate)
    if match and match[3] in ("%", ""):
        return bool(match[2]) + float(match[1]) / (100 if match[3] else 1)
    if rate not in _RATES:
        raise DocumentError(f'{place}: "{rate}" is no rate; write slow, fast, 80% or +10%')
    return _RATES[rate]


def parse_pitch(pitch: str, outer: float) -> float:
    """In semitones from the voice's own. A change adds to the `outer` pitch."""
    match = _AMOUNT.fullmatch(pitch)
    if not match or match[3] not in ("st", "%", "hz"):
        return _PITCHES.get(pitch, outer)
    change, sign, unit = float(match[1]), match[2], match[3]
    if unit == "hz" and not sign:
        outer, change = 0, change - _USUAL_HZ
    if unit != "st":
        change = 12 * math.log2(max(1 + change / (100 if unit == "%" else _USUAL_HZ), 0.5))
    return min(max(outer + change, -12), 12)


def parse_volume(volume: str, outer: float) -> float:
    """In decibels from the voice's own. A change adds to the `outer`; a number is out of 100."""
    match = _AMOUNT.fullmatch(volume)
    if not match or match[3] not in ("db", "%", ""):
        return _SILENT_DB if volume == "silent" else _VOLUMES.get(volume, outer)
    change = float(match[1])
    if match[3] != "db":
        change = 20 * math.log10(max(bool(match[2]) + change / 100, 1e-6))
    return min(max(outer + change, _SILENT_DB), _LOUDEST_DB)
