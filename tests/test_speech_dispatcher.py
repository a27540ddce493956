"""The example configuration under the real Speech Dispatcher, with a player that saves audio."""

import io
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

import declaim
from declaim.audio.blocks import to_pcm16
from declaim.text.keystrokes import named_if_alone

pytestmark = pytest.mark.skipif(not shutil.which("spd-say"), reason="needs Speech Dispatcher")

SETTINGS = """
AudioOutputMethod "alsa"
AudioALSADevice "null"
DefaultModule declaim-generic
SymbolsPreproc "no"
"""


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    home = tmp_path_factory.mktemp("spd")
    settings, socket = home / "speech-dispatcher", home / "socket"
    (settings / "modules").mkdir(parents=True)
    (settings / "speechd.conf").write_text(SETTINGS)
    shutil.copy(Path(__file__).parents[1] / "examples/declaim-generic.conf", settings / "modules")
    programs = {"declaim": f'exec "{sys.executable}" -m declaim "$@"', "aplay": f"cat > {home}/wav"}
    for name, command in programs.items():
        (home / name).write_text(f"#!/bin/sh\n{command}\n")
        (home / name).chmod(0o755)
    environment = os.environ | {f"XDG_{x}": str(home) for x in ("CONFIG_HOME", "RUNTIME_DIR")}
    environment |= {"PATH": f"{home}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
    environment |= {"SPEECHD_ADDRESS": f"unix_socket:{socket}", "SPEECHD_CMD": "false"}

    def say(*arguments):
        subprocess.run(["spd-say", "-w", *arguments], env=environment, check=True, timeout=300)
        wav = (home / "wav").read_bytes()
        return soundfile.read(io.BytesIO(wav), dtype="int16")[0] if wav else []

    command = ["speech-dispatcher", "-s", "-t", "0", "-c", "unix_socket", "-S", socket, "-L", home]
    with subprocess.Popen(command, env=environment) as server:
        while not socket.exists() and server.poll() is None:
            time.sleep(0.05)
        yield say
        server.terminate()


def spoken(text, voice, **delivery):
    return to_pcm16(declaim.load_voice(voice).say(text, **delivery).samples)


def test_text_stays_text_and_has_the_voice_rate_and_pitch_asked_for(heard):
    text = 'Dr. Watson\'s café: $(echo no) `ls` "yes" — it’s 5% off.'
    samples = heard("-l", "en-US", "-t", "male1", "-r", "100", "-p", "-50", text)
    assert np.array_equal(samples, spoken(text, "miles", speed=3, pitch=-3))


def test_text_with_no_word_is_survived_and_a_lone_mark_is_named(heard):
    assert not len(heard("?!"))
    samples = heard("-l", "en-GB", "-y", "beatrice", "-c", "?")
    assert np.array_equal(samples, spoken(named_if_alone("?"), "beatrice"))
