"""The judges, by the names that options and reports use."""

from collections.abc import Callable, Collection

from declaim.evaluation.judging import is_english
from declaim.evaluation.quality import DistillMos, DnsMos
from declaim.evaluation.recognition import Recogniser, Wav2Vec2, Whisper

RECOGNISERS: dict[str, Callable[[], Recogniser]] = {"whisper": Whisper, "wav2vec2": Wav2Vec2}
PREDICTORS: dict[str, type[DistillMos | DnsMos]] = {"distillmos": DistillMos, "dnsmos": DnsMos}
TITLES = {
    "whisper": "Whisper base",
    "wav2vec2": "wav2vec2",
    "distillmos": "Distill-MOS",
    "dnsmos": "DNSMOS P.808",
}
LITERAL = "wav2vec2"
"""The recogniser by which skips and repeats are counted. It knows only English."""


def judges_for(language: str) -> list[str]:
    """The names of all the judges that can judge speech in this language."""
    return [name for name in TITLES if name != LITERAL or is_english(language)]


class Panel:
    """The named judges, loaded at once so that a missing one is known before any work."""

    def __init__(self, names: Collection[str] = TITLES) -> None:
        self.predictors = {name: load() for name, load in PREDICTORS.items() if name in names}
        self.recognisers = {name: load() for name, load in RECOGNISERS.items() if name in names}
