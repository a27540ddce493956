import sys
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from declaim.audio.playback import play
from declaim.errors import AudioError


class PortAudioError(Exception):
    pass


@pytest.fixture
def device(monkeypatch):
    module = SimpleNamespace(
        PortAudioError=PortAudioError,
        OutputStream=Mock(),
        query_devices=Mock(return_value={"default_samplerate": 44100.0}),
    )
    monkeypatch.setitem(sys.modules, "sounddevice", module)
    return module


def test_everything_is_played_at_the_rate_of_the_device(device, buzz):
    play(np.array_split(buzz, 3), 22050)
    calls = device.OutputStream.return_value.method_calls
    assert sum(len(call.args[0]) for call in calls if call[0] == "write") == 2 * len(buzz)
    assert [call[0] for call in calls[-2:]] == ["stop", "close"]


def test_no_device_is_reported_before_anything_is_spoken(device, buzz):
    device.query_devices.side_effect = PortAudioError
    blocks = iter([buzz])
    with pytest.raises(AudioError, match=r"no sound device.*-o"):
        play(blocks, 22050)
    assert next(blocks) is buzz


def test_a_device_that_is_unplugged_is_reported(device, buzz):
    device.OutputStream.return_value.write.side_effect = PortAudioError("gone")
    with pytest.raises(AudioError, match="gone"):
        play([buzz], 22050)
