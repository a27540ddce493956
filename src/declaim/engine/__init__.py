"""Phrases to speech, on ONNX Runtime."""
