"""Fixed texts that Declaim speaks to itself."""

PASSAGE = (
    "The morning train was late again, so we walked down to the harbor.",
    "Have you ever seen so many boats in one place?",
    "A fisherman showed us his catch, and sold us three small crabs.",
    "By evening, the wind had dropped and the water was still.",
)
"""Statements and a question, on which a voice's level and attention are measured."""
WARM_UP = "Ready at 9:30, Dr. Quixby."
"""Reading it loads the rules, the dictionary and the letter-to-sound model."""
