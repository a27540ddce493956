import itertools
import threading
import time
from concurrent.futures import CancelledError

import numpy as np
import pytest

from declaim.core.cancelling import check_cancelled
from declaim.core.script import Word
from declaim.engine.acoustic import Request
from declaim.render.scheduler import Scheduler, Task
from declaim.text.alphabet import Alphabet
from declaim.text.tokens import SYMBOLS


class Echo:
    """A synthesizer whose take is what `answer` makes of the request's number."""

    identity, alphabet = "echo", Alphabet(SYMBOLS, "phonemes")

    def __init__(self, answer=int, largest_batch=32):
        self.answer, self.largest_batch, self.sizes = answer, largest_batch, []

    def speak(self, requests):
        self.sizes.append(len(requests))
        return (self.answer(int(request.words[0].word)) for request in requests)

    def tasks(self, numbers, phones=1):
        for number in numbers:
            words = (Word(str(number), ("l",) * phones, (0, 1)),)
            yield Task(self, Request(words, False, 1.0, np.random.default_rng(0)))


def test_batches_start_small_keep_order_and_read_only_a_little_ahead():
    echo, source = Echo(), itertools.count()
    takes = Scheduler(1).takes(echo.tasks(source))
    assert list(itertools.islice(takes, 100)) == list(range(100))
    assert echo.sizes[:5] == [1, 3, 9, 27, 32]
    assert next(source) < 250


def test_a_result_comes_before_its_batch_ends_and_closing_stops_the_rest():
    made, is_closed, scheduler = [], threading.Event(), Scheduler(1)

    def answer(number):
        if number == 2:
            is_closed.wait()
        made.append(number)
        return number

    takes = scheduler.takes(Echo(answer).tasks(range(100)))
    assert [next(takes), next(takes)] == [0, 1]
    takes.close()
    is_closed.set()
    scheduler.run(int).result()
    assert made in ([0, 1], [0, 1, 2])


def test_closing_frees_a_thread_in_the_middle_of_a_phrase():
    has_begun, scheduler = threading.Event(), Scheduler(1)

    def slow(number):
        has_begun.set()
        for _ in range(3000):
            check_cancelled()
            time.sleep(0.01)

    futures = scheduler.schedule(Echo(slow).tasks([0]), live=True)
    future = next(futures)
    has_begun.wait()
    futures.close()
    assert isinstance(future.exception(), CancelledError)


def test_a_failure_within_a_batch_comes_after_its_earlier_results():
    takes = Scheduler(2).takes(Echo(lambda number: 1 // (2 - number)).tasks(range(9)))
    assert [next(takes), next(takes)] == [0, 1]
    with pytest.raises(ZeroDivisionError):
        next(takes)


@pytest.mark.parametrize(("largest_batch", "phones", "size"), [(32, 280, 8), (4, 1, 4)])
def test_heavy_batches_and_those_of_a_slow_vocoder_are_split(largest_batch, phones, size):
    echo = Echo(largest_batch=largest_batch)
    assert list(Scheduler(1).takes(echo.tasks(range(99), phones))) == list(range(99))
    assert max(echo.sizes) == size


def test_nothing_is_made_for_a_live_listener_who_has_not_asked():
    echo = Echo()
    futures = Scheduler(2).schedule(echo.tasks(range(99), 60), live=True)
    assert [next(futures).result() for _ in range(3)] == [0, 1, 2]
    assert echo.sizes == [1, 1, 4]


def test_a_new_listener_goes_before_one_who_has_audio_in_hand():
    made, scheduler, is_free = [], Scheduler(1), threading.Event()
    echo = Echo(made.append)
    old = scheduler.schedule(echo.tasks([0, 1], 60), live=True)
    next(old).result()
    scheduler.run(is_free.wait)
    new = scheduler.schedule(echo.tasks([2]), live=True)
    waiting = [next(old), next(new)]
    is_free.set()
    assert [future.result() for future in waiting] == [None, None]
    assert made == [0, 2, 1]


@pytest.mark.parametrize(
    "change",
    [
        {"speaker": np.float32([0] * 2000 + [1e-9] + [0] * 2000)},
        {"language": "en-GB"},
        {"gain_db": 1.0},
        {"pitch": 1.0},
        {"rng": np.random.default_rng(1)},
    ],
)
def test_the_key_covers_every_setting(change):
    (task,) = Echo().tasks([0])
    request = task.request._replace(speaker=np.zeros(4001, np.float32))
    keys = [task._replace(request=request._replace(**each)).key() for each in ({}, {}, change)]
    assert keys[0] == keys[1] != keys[2]
