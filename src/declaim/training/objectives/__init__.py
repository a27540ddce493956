"""What each model learns from: its batches and its losses."""
