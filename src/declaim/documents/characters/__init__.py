"""A story's speech, and the characters who speak it."""
