"""SSML, as Google, Azure and Amazon read it."""
