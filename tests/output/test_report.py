import pickle

import pytest

from declaim.core.speech import TimedWord
from declaim.output.report import WordTable

WORDS = [
    TimedWord("five", 0.25, 0.5, (0, 2)),
    TimedWord("dollars", 0.5, 36000.125, (0, 2), "HOST"),
    TimedWord("five", 36001.001, 36002.0, (7, 8), "five"),
]


def test_a_word_table_is_a_sequence_of_the_words_it_was_given():
    table = WordTable()
    for word in WORDS:
        table.append(word)
    assert list(table) == WORDS
    assert (table[-1], table[1:], len(table)) == (WORDS[-1], WORDS[1:], 3)
    assert pickle.loads(pickle.dumps(table)) == table
    with pytest.raises(IndexError):
        table[3]
