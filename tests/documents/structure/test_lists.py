"""Lists that are shaped like a script. Without its names, such a list means nothing."""

import pytest

LISTS = {
    "tasks": "Priya: Send the budget. Is Friday OK?\nTom: Book a room.\nPriya: Fix it.\nTom: Pay.",
    "chores": "Anna: buy milk.\nBen: call Bo, can we?\nAnna: walk the dog.\nBen: fix the gate.",
    "rota": "Helen: Empty it.\nMarco: Take the bins. Is it today?\nHelen: Mop.\nMarco: Dust.",
    "dashes": "Anna - buy milk\n\nBen - can you call?\n\nAnna - walk the dog\n\nBen - rest",
    "orders": "Lunch\n\nAnna: soup, no bread.\nBen: Can I have the fish?",
    "scores": "Anna: 12 points.\nBen: 9 points.\nAnna: 7 points.\nBen: 15, is that a record?",
    "reports": "Oliver: He reads well.\nAmelia: She works hard, and I am pleased.",
    "card": "Anna: Thanks for everything!\nBen: We will miss you.\nCarla: Enjoy the garden.",
    "stand-up": "Monday\n\nPriya: I am done.\nTom: I am stuck.\n\nTuesday\n\nPriya: I am away.\n"
    "Tom: I am done.",
    "quotations": 'Mark Twain: "I never let it."\n\nOscar Wilde: "I can resist."\n\n'
    'Mark Twain: "Why not?"',
    "poems": "Shelley:\nI met a traveller from an antique land,\nWho said so.\n\n"
    "Emily Dickinson:\nI'm Nobody, who are you,\nAre you Nobody too?\n\n"
    "Shelley:\nIf Winter comes,\ncan Spring be far behind?",
    "heading": "THE GUEST\n\nHe came at night, and I let him in.",
    "programme": "KEYNOTE SPEAKER\n\nShe keeps bees.\n\nVENUE\n\nThe hall is on Mill Lane.",
    "settings": "Host: db1.example.com is the one that we use.\nPort: 22",
    "credit": "Guest: Dr. Ito, who has studied bees for years.\n\nWe talk about hives.",
    "roles": "Host: Starts the meeting.\nPresenter: Shares the screen.\nGuest: Can only watch.",
    "quiz": "Q: Which is a fruit?\nA: Leek.\nb) Plum.\nQ: Which is a fish?\nA: Cod.\nb) Cow.",
    "referees": "References\n\nDr. A. Moss, Leeds University, 2018. moss@example.com",
}


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("kind", LISTS)
def test_a_list_keeps_its_names(load, kind, name):
    loaded = load(LISTS[kind], name)
    assert " ".join(loaded.texts) == " ".join(LISTS[kind].split())
    assert not any(speaker for speaker, _ in loaded.turns)


@pytest.mark.parametrize(
    "text",
    [
        "Anna: Good morning, Ben.\nBen: I slept well.\nCarla: I did not.",
        "Alex: Welcome back.\nJamie: Hi.\nAlex: Buy early.\nJamie: 40 years early?",
        "Tom: Coffee?\nMary: Please.\nTom: Milk?\nMary: No.",
        'Mia: "Where is it?"\nLeo: "I hid it."\nMia: "Why?"\nLeo: "I had to."',
        "Narrator: She woke.\nAnna: Who is there?\nNarrator: He did not say.",
        "[00:01] Anna: Send it.\n[00:04] Ben: Why?\n[00:05] Anna: Call me.\n[00:09] Ben: Yes.",
        "ROMEO:\nShall I hear more,\nOr shall I speak?\nJULIET:\nWhat man art thou,\nThat hides?\n"
        "ROMEO:\nBy a name\nI know not how to tell thee.",
    ],
)
def test_a_conversation_of_the_same_shape_is_a_script(load, text):
    assert all(speaker for speaker, _ in load(text).turns)


def test_a_list_is_a_script_once_its_names_are_cast(load):
    turns = load(LISTS["chores"], speakers=["Anna"]).turns
    assert [speaker for speaker, _ in turns] == ["Anna", "Ben"] * 2
