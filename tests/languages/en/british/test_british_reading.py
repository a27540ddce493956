import pytest

from declaim.text import spoken_words


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("105", "one hundred and five"),
        ("1,250 men", "one thousand two hundred and fifty men"),
        ("205,003", "two hundred and five thousand and three"),
        ("1,050,000", "one million fifty thousand"),
        ("1,000,050", "one million and fifty"),
        ("the 102nd time", "the one hundred and second time"),
        ("a 100 s delay", "a one hundred second delay"),
        ("in 2005", "in two thousand and five"),
        ("in 1905", "in nineteen oh five"),
        ("100-200", "one hundred to two hundred"),
        ("one hundred five", "one hundred five"),
        ("£120.50", "one hundred and twenty pounds and fifty pence"),
        ("75p", "seventy five pence"),
        ("03/04/2021", "the third of april twenty twenty one"),
        ("12/25/2021", "the twenty fifth of december twenty twenty one"),
        ("2021-04-03", "the third of april twenty twenty one"),
        ("due 5/11", "due the fifth of november"),
        ("on 25/12", "on the twenty fifth of december"),
        ("1/2 cup", "half a cup"),
        ("on May 4", "on may the fourth"),
        ("the May 4 election", "the may fourth election"),
    ],
)
def test_numbers_and_dates_are_british(written, spoken):
    assert " ".join(word.word for word in spoken_words(written, language="en-GB")) == spoken
