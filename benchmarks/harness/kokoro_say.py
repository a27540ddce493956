"""Kokoro as a program, to be timed like the others: `kokoro_say TEXT_FILE OUT.wav`."""

import sys
from pathlib import Path

import numpy as np
import soundfile

from declaim.text import read_text
from recipes.teachers.kokoro import KokoroTeacher

if __name__ == "__main__":
    teacher, text = KokoroTeacher("af_heart"), Path(sys.argv[1]).read_text(encoding="utf-8")
    clips = [teacher.read(phrase.text) for phrase in read_text(text) if phrase.words]
    soundfile.write(sys.argv[2], np.concatenate(clips), teacher.sample_rate)
