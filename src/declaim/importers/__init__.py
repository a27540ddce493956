"""Other projects' checkpoints to voice folders: one file an origin."""
