import pytest

from declaim.evaluation import recognition
from declaim.narration.verification import compare
from declaim.text import read_text

SENTENCE = "The knight rode over the bridge, and nobody saw him again."


@pytest.fixture
def hear(monkeypatch):
    """Gives each recogniser the transcripts that it will return, in turn."""

    def hear(literal, learned=()):
        for name, transcripts in (("Wav2Vec2", iter(literal)), ("Whisper", iter(learned))):
            methods = {"transcribe": lambda *_, transcripts=transcripts: next(transcripts)}
            monkeypatch.setattr(recognition, name, type(name, (), methods))

    return hear


@pytest.mark.parametrize(
    ("written", "heard", "errors", "loses_words"),
    [
        (SENTENCE, "the night road over the bridge and no body saw him again", 0, False),
        ("It cost five dollars, Mister Grey.", "It cost $5, Mr. Gray.", 0, False),
        ("We met Thrennowyck there.", "we met then a wick there", 0, False),
        ("The cat sat down.", "the cap sat down", 1, False),
        (SENTENCE, "the knight rode and nobody saw him again", 3, True),
        ("Come back to the harbour.", "come back to the harbour to the harbour", 3, True),
        ("Go.", "", 1, True),
    ],
)
def test_only_differences_in_sound_count(written, heard, errors, loses_words):
    hearing = compare(next(read_text(written)).words, heard)
    assert (hearing.errors, hearing.loses_words) == (errors, loses_words)


def test_a_phrase_that_either_recogniser_hears_is_not_spoken_again(narrate, hear):
    hear([SENTENCE.replace("bridge", "fence")], [SENTENCE])
    report = narrate(SENTENCE, verify=True)
    assert (report.complete, report.checked_by, report.differences) == (True, "recognition", ())
    assert report.phrases.retried == 0


def test_a_split_retake_replaces_a_doubtful_take_and_is_cached(narrate, hear):
    plain = narrate(SENTENCE)
    hear(["the knight rode", "the knight rode", SENTENCE])
    report = narrate(SENTENCE, verify=True)
    assert (report.complete, report.phrases.retried, report.differences) == (True, 1, ())
    assert [word.word for word in report.words] == [word.word for word in plain.words]
    assert report.words[6].start - report.words[5].end == pytest.approx(0.12, abs=0.002)
    hear([])
    assert narrate(SENTENCE, verify=True).words == report.words


def test_what_still_differs_is_listed_with_its_time(narrate, hear):
    worse, better = SENTENCE.replace("the bridge", "a fence"), SENTENCE.replace("bridge", "fence")
    hear([worse, better, worse, worse], [worse] * 4)
    report = narrate(SENTENCE, verify=True)
    (difference,), word = report.differences, report.words[5]
    assert report.complete
    assert (difference.text, difference.heard, difference.span) == ("bridge", "fence", word.span)
    assert (difference.start, difference.end) == (word.start, word.end)
    assert report.seconds > narrate(SENTENCE).seconds  # The slower take was kept.


def test_words_missing_from_every_take_make_it_incomplete(narrate, hear):
    hear(["the knight rode"] * 4)
    report = narrate(SENTENCE, verify=True)
    assert not report.complete
    assert [problem.text for problem in report.problems] == [SENTENCE]
