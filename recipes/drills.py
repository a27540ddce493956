"""Generated sentences of the kinds that prose lacks: letters, digits, amounts, lists and titles."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Sequence

DIGITS = "zero one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_REPLIES = (
    "Yes,Oh no,Not now,Now,Go,So,Oh,Hello,Hi,Hey,Well,Why,What,Who,Where,When,How,Stop,Wait,Look,"
    "Help,Run,Please,Thanks,Thank you,Sorry,Sure,Right,Okay,Good,Fine,Never,Really,Indeed,Maybe,"
    "Of course,Come in,Go on,I know,I see,Me,You,Here,There,Enough,Again,Goodbye,Good night,Slow,"
    "Nonsense,Exactly,Certainly,Impossible,Wow,Ow,Nope,Yeah,Done,Listen,Quick,Don't,Oh dear,Snow"
).split(",")
_HEADINGS = (
    "Chapter,Part,Book,Act,Scene,Section,Prologue,Preface,Foreword,Afterword,Appendix,Contents,"
    "Summary,Abstract,Conclusion,Notes,Methods,Results,Episode,Interlude,Dedication,The end"
).split(",")


def drill_sentences(prose: Sequence[str], count: int, seed: int) -> list[str]:
    """`count` drills, with words drawn evenly from the vocabulary of `prose`."""
    rng = random.Random(seed)
    counts = Counter(re.findall(r"(?<= )[a-z]{3,}(?=[ ,.])", " ".join(prose)))
    vocabulary = sorted(word for word, seen in counts.items() if seen >= 2)

    def words(low: int, high: int) -> list[str]:
        return rng.sample(vocabulary, rng.randint(low, high))

    def letters() -> str:
        return ".".join(rng.choices(string.ascii_uppercase, k=rng.randint(2, 5))) + "."

    def digits() -> str:
        return " ".join(rng.choices(DIGITS, k=rng.randint(3, 5)))

    def number() -> str:
        tens = f"{rng.choice(_TENS)} {rng.choice(DIGITS[1:])}"
        small = rng.choice([tens, tens, rng.choice(_TEENS), rng.choice(_TENS)])
        return rng.choice([small, f"{rng.choice(DIGITS[1:])} hundred {small}"])

    def amount() -> str:
        unit = rng.choice(["percent", "million dollars", "billion dollars", "thousand", "miles"])
        return f"{number()}{rng.choice(['', ' point ' + rng.choice(DIGITS)])} {unit}"

    kinds: list[Callable[[], str]] = [
        lambda: f"{rng.choice(['The', 'Our', 'Every'])} {letters()} {words(1, 1)[0]} is ready.",
        lambda: f"Is it {letters()} or {letters()}, or just {letters()}?",
        lambda: f"{rng.choice(['Call', 'Enter', 'It reads'])} {digits()}, {digits()}.",
        lambda: f"{rng.choice(['Sales rose', 'It fell', 'We expect'])} {amount()}, to {amount()}.",
        lambda: f"{', '.join(words(2, 6))}, and {words(1, 1)[0]}.".capitalize(),
        lambda: f"{' '.join(words(1, 3))}{rng.choice('...?!')}".capitalize(),
        lambda: f"{words(1, 1)[0]}.".capitalize(),
        lambda: f"{rng.choice(['Chapter', 'Part', 'Episode'])} {number()}.",
        lambda: f"{rng.choice(string.ascii_uppercase)}.",
    ]
    return [rng.choice(kinds)() for _ in range(count)]


def short_lines(prose: Sequence[str], count: int, seed: int) -> list[str]:
    """Runs of sentences of one to three words, which are cut apart for training.

    A teacher slurs such a sentence when it is given nothing else to read.
    """
    rng = random.Random(seed)
    vocabulary = sorted(set(re.findall(r"(?<= )[a-z]{2,}(?=[ ,.])", " ".join(prose))))

    def line() -> str:
        kinds = [
            rng.choice(_REPLIES) + rng.choice("..!!?"),
            rng.choice(vocabulary).capitalize() + rng.choice("....!?"),
            " ".join(rng.sample(vocabulary, rng.randint(2, 3))).capitalize() + ".",
            rng.choice(_HEADINGS) + rng.choice(["", f" {rng.choice(DIGITS[1:] + _TEENS)}"]) + ".",
        ]
        return rng.choices(kinds, [3, 5, 1, 1])[0]

    return [" ".join(line() for _ in range(rng.randint(3, 5))) for _ in range(count)]
