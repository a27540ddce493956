"""Failures that a user can mend. Each message is one line: the cause, then the remedy."""


class DeclaimError(Exception):
    """The base of every error that Declaim raises on purpose."""


class UsageError(DeclaimError):
    """An option's value is out of range, or options conflict."""


class DocumentError(DeclaimError):
    """A document cannot be read."""


class LexiconError(DeclaimError):
    """A lexicon file cannot be read."""


class NothingToSayError(DeclaimError):
    """The text holds no word that can be spoken."""


class VoiceError(DeclaimError):
    """A voice or vocoder is unknown, damaged, or does not fit its partner."""


class AudioError(DeclaimError):
    """Audio cannot be read or played."""


class OutputError(DeclaimError):
    """An output cannot be written."""


class TrainingError(DeclaimError):
    """A dataset cannot be used, or a training run cannot go on."""


class CheckpointError(DeclaimError):
    """Another project's checkpoint cannot be imported."""


class MissingExtraError(DeclaimError):
    """An optional package or program is needed and not installed."""


def missing_extra(need: str, extra: str) -> MissingExtraError:
    return MissingExtraError(f"{need}; in Declaim's source folder, run: pip install '.[{extra}]'")
