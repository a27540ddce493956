"""What can be wrong with a dataset."""

from dataclasses import dataclass

PROBLEMS = {
    "missing": "The recording is not there.",
    "unreadable": "The recording cannot be opened.",
    "empty": "There is no speech, or no transcript.",
    "too-long": "Cut it into sentences.",
    "duplicate": "It repeats another clip.",
    "clipped": "The peaks are cut off. Record at a lower level.",
    "noisy": "The voice would learn the noise. Record in a quieter room, or nearer the microphone.",
    "hum": "Training notches it out. Running on batteries often cures it.",
    "rate": "It was recorded or saved otherwise than the rest, and may sound different.",
    "mismatch": "The transcript is not what is said.",
    "pause": "There is a long silence within it. Cut it there.",
    "unknown-word": "Its pronunciation is guessed. Respell it if the guess is wrong.",
    "coverage": "The voice will say these sounds less well. Record sentences that have them.",
}


@dataclass(frozen=True, slots=True)
class Finding:
    clip: str | None
    """None if it is about the whole dataset."""
    problem: str
    """One of `PROBLEMS`."""
    detail: str
    left_out: bool = False

    def __str__(self) -> str:
        fate = " (left out)" if self.left_out else ""
        return f"{self.clip or 'dataset'}: {self.problem}: {self.detail}{fate}"
