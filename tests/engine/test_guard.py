"""The audit of an alignment, and what the guard does about its findings."""

from dataclasses import replace

import numpy as np
import pytest

import declaim
from declaim.cli import main
from declaim.core.speech import Delivery
from declaim.engine.acoustic import Request
from declaim.engine.attention.audit import Fault, audit, diagonal_score
from declaim.engine.attention.decoding import step_budget
from declaim.engine.attention.guard import SEEDS, SPLITS, Attempt, guarded
from declaim.text import spoken_words
from declaim.text.alphabet import CHARACTERS, Alphabet

WORDS = spoken_words("The ferry leaves at noon.")
TOKENS = Alphabet(CHARACTERS, "characters").tokens(WORDS)
STEP_SECONDS = 0.035
WHOLE = list(range(25))
TEXT = "The ferry leaves at noon. Will you be on it? No. Bring a coat, a map, and some bread."


def alignment_of(path):
    return np.eye(len(WHOLE), dtype=np.float32)[np.repeat(path, 2)]


@pytest.mark.parametrize(
    ("path", "stopped", "faults"),
    [
        (WHOLE, True, []),
        (WHOLE[:9] + WHOLE[17:], True, [("skip", 2)]),
        (WHOLE[:16] + WHOLE[4:], True, [("repeat", 1)]),
        (WHOLE[:12] + [12] * 12 + WHOLE[12:], True, [("stall", 2)]),
        (WHOLE[:17], True, [("early stop", 3)]),
        (WHOLE + [24] * 3, False, [("no stop", 4)]),
    ],
)
def test_the_audit_names_each_kind_of_fault_and_its_word(path, stopped, faults):
    assert audit(alignment_of(path), TOKENS, STEP_SECONDS, stopped) == faults


def test_attention_that_is_spread_thin_has_spoken_nothing():
    blurred = 0.1 * alignment_of(WHOLE) + 0.9 / len(WHOLE)
    assert len(audit(blurred, TOKENS, STEP_SECONDS, stopped=True)) == len(WORDS)


def test_the_diagonal_score_favours_attention_that_reads_on():
    scores = [diagonal_score(alignment_of(path)) for path in (WHOLE, WHOLE * 2, [12] * 25)]
    assert scores[0] == 1 > 0.6 > scores[1] > 0.2 > scores[2]


def run_guard(is_faulty, words=WORDS):
    asked = []

    def attempt(requests):
        asked.extend(request.words for request in requests)
        return [
            Attempt(each, None, [Fault("no stop", 0)] * is_faulty(each, asked)) for each in requests
        ]

    (outcome,) = guarded(attempt, [Request(words, False, 1, np.random.default_rng(0))])
    assert [word.word for part in outcome.parts for word in part.request.words] == [
        w.word for w in words
    ]
    return outcome, asked


def test_a_fault_gets_another_seed_and_then_a_split():
    outcome, asked = run_guard(lambda request, asked: len(asked) == 1)
    assert (outcome.retried, outcome.harm, len(outcome.parts), len(asked)) == (True, 0, 1, 2)
    outcome, _ = run_guard(lambda request, asked: len(request.words) > 3)
    assert (outcome.harm, [part.request.resumes for part in outcome.parts]) == (0, [False, True])


def test_a_hopeless_phrase_is_given_up_after_a_bounded_effort():
    outcome, asked = run_guard(lambda request, asked: True, WORDS * 10)
    assert outcome.harm
    assert sum(map(len, asked)) == 50 * SEEDS * (1 + SPLITS)


@pytest.fixture(scope="module", params=["location", "forward", "multi-head"])
def random_voice(request, tmp_path_factory):
    torch = pytest.importorskip("torch")
    from declaim.models.storage import build_model, save_model
    from declaim.training.presets import new_card

    torch.manual_seed(0)
    model = "transformer" if request.param == "multi-head" else "tacotron2"
    card = replace(new_card(model, request.param, "compact"), vocoder="clara-vocoder")
    folder = tmp_path_factory.mktemp("random")
    save_model(build_model(card), card, folder)
    return folder


@pytest.mark.parametrize("options", [[], ["--no-guard"]])
def test_random_weights_end_within_the_budget_with_a_reported_problem(
    random_voice, tmp_path, capsys, options
):
    import soundfile

    text, output = "The ferry leaves at noon.", tmp_path / "a.wav"
    assert main(["say", text, "--voice", str(random_voice), "-o", str(output), *options]) == 3
    assert "not spoken" in capsys.readouterr().err
    assert soundfile.info(output).duration < 5 * step_budget(7, 1)


@pytest.fixture(scope="module", params=["tacotron2", "transformer"])
def voice(request):
    return declaim.load_voice(request.param)


def test_a_phrase_is_the_same_alone_and_in_a_batch(voice):
    phrases = list(voice.read(f"{TEXT} And then a far longer sentence than any other comes along."))
    batch = voice.synthesizer.speak([voice.request(phrase, Delivery()) for phrase in phrases])
    for phrase, batched in zip(phrases, batch, strict=True):
        (alone,) = voice.takes([phrase], Delivery())
        np.testing.assert_array_equal(alone.samples, batched.samples)


def test_the_seed_reaches_the_prenets_dropout(voice):
    phrase, model = next(voice.read(TEXT)), voice.synthesizer.acoustic
    first, second = (
        next(model.decode([voice.request(phrase, Delivery(seed=n))])).mel for n in (0, 1)
    )
    assert np.abs(first[:50] - second[:50]).mean() > 0.02


@pytest.mark.parametrize("speed", [0.5, 1, 2])
def test_words_are_timed_in_order_at_any_speed(voice, speed):
    speech = voice.say(TEXT, speed=speed)
    times = [time for word in speech.words for time in (word.start, word.end)]
    assert (times == sorted(times), len(speech.words), speech.problems) == (True, 19, ())
    assert speech.seconds * speed == pytest.approx(voice.say(TEXT).seconds, rel=0.03)


def test_a_long_sentence_is_cut_unless_the_guard_is_off(voice, tmp_path):
    text = "We walked on, " + "and the road went down to the sea, " * 12 + "and then we stopped."
    raw = declaim.load_voice(voice.name, guard=False)
    assert len(list(raw.read(text))) == 1 < len(list(voice.read(text)))
    (tmp_path / "a.txt").write_text(text)
    report = declaim.narrate(tmp_path / "a.txt", tmp_path / "a.wav", voice=voice)
    assert (report.complete, report.checked_by) == (True, "attention")
