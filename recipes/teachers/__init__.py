"""Other synthesizers that read a corpus aloud, so that a voice can be trained on their speech."""
