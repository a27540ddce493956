import os
import subprocess
import sys


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    environment = {k: v for k, v in os.environ.items() if k not in ("ORT_DISABLE_TELEMETRY", "CI")}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    command = [sys.executable, "-m", "declaim", "say", "Zorblat.", "-o", tmp_path / "a.wav"]
    subprocess.run(command, env=environment, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
