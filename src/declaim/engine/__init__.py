"""Phrases to speech, on ONNX Runtime."""

from declaim.engine.voice import Voice, load_voice

__all__ = ["Voice", "load_voice"]
