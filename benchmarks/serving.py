"""`declaim serve` on loopback: time to first audio, many listeners, and a long mixed load."""

import argparse
import asyncio
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks.harness.bench import Bench, launch, run_parts, timed
from benchmarks.harness.markdown import print_table
from benchmarks.harness.server import Server, running_server
from declaim.languages.en.samples import WARM_UP
from declaim.output.streams import MEDIA_TYPES
from declaim.render.voice import load_voice
from declaim.server.speech_request import SAMPLE_RATE

_LISTENERS = 20
_REQUESTS = 2000
_AT_ONCE = 8
_PATH = "/v1/audio/speech"


def first_audio(bench: Bench, arguments: argparse.Namespace) -> None:
    """Piper runs in this process, already loaded, so it pays nothing for a server.

    The worst wait counts each one's first request.
    """
    from piper import PiperVoice

    from recipes.teachers.piper import download_piper

    texts, piper = bench.material.alice(), PiperVoice.load(download_piper())
    texts = [" ".join(texts[at:] + texts[:at])[:1500] for at in range(len(texts))]
    waits = {"Piper": [timed(lambda: next(iter(piper.synthesize(text)))) for text in texts]}  # noqa: B023

    async def measure(client: httpx.AsyncClient, name: str) -> list[float]:
        found = []
        for text in texts:
            found.append((await _listen(client, text, name, patience=1))[0][0])
            await asyncio.sleep(0.3)
        return found

    with running_server() as server:
        for name in ("pcm", "mp3"):
            waits[f"Declaim, {name}"] = asyncio.run(measure(_client(server), name))
    rows = [(name, f"{1000 * median(x):.0f}", f"{1000 * max(x):.0f}") for name, x in waits.items()]
    print_table(
        f"First audio of {len(texts)} texts of 1,500 characters:",
        ["", "Median ms", "Worst ms"],
        rows,
    )


def streamed_text(bench: Bench, arguments: argparse.Namespace) -> None:
    """`voice.stream` is given a word at a time, with its space before it as a model's tokens are.

    The clock starts at the first token after a sentence, which is the one that shows its end.
    """
    voice, waits, cpu_waits, prompt, same = load_voice(), [], [], 0, 0
    voice.say(WARM_UP)
    texts = bench.material.alice()
    for text in texts:
        sent: list[tuple[int, float, float]] = []

        def tokens(text: str, sent: list[tuple[int, float, float]]) -> Iterator[str]:
            for token in re.finditer(r"\s*\S+|$", text):
                sent.append((token.start(), time.perf_counter(), time.process_time()))
                yield token[0]

        phrases = [phrase for phrase in voice.read(text) if phrase.words]
        ends = [a.span[1] for a, b in pairwise(phrases) if not b.resumes] + [len(text)]
        heard = [
            (speech.words, time.perf_counter(), time.process_time(), sent[-1][0])
            for speech in voice.stream(tokens(text, sent))
            if speech.words
        ]
        same += [word.word for words, *_ in heard for word in words] == [
            word.word for phrase in phrases for word in phrase.words
        ]
        for start, end in pairwise([0, *ends]):
            _, wall, cpu, given = next(each for each in heard if each[0][0].span[0] >= start)
            at, sent_wall, sent_cpu = next(each for each in sent if each[0] >= end)
            waits.append(1000 * (wall - sent_wall))
            cpu_waits.append(1000 * (cpu - sent_cpu))
            prompt += given == at
    times = [f"{f(each):.0f}" for each in (waits, cpu_waits) for f in (median, max)]
    print_table(
        f"First audio after the end of {len(waits)} streamed sentences, in {len(texts)} texts:",
        ["Median ms", "Worst ms", "Median CPU ms", "Worst CPU ms", "At once", "Texts read alike"],
        [[*times, prompt, same]],
    )


def listeners(bench: Bench, arguments: argparse.Namespace) -> None:
    texts = bench.material.alice()

    async def together(client: httpx.AsyncClient) -> list[list[tuple[float, int]]]:
        passages = (" ".join(texts[at:] + texts[:at])[:1000] for at in range(_LISTENERS))
        return await asyncio.gather(*(_listen(client, text, "pcm") for text in passages))

    with running_server() as server:
        arrivals = asyncio.run(together(_client(server)))
    seconds = [
        list(accumulate(size / 2 / SAMPLE_RATE for _, size in chunks)) for chunks in arrivals
    ]
    gaps = sum(
        at - chunks[0][0] > heard
        for chunks, totals in zip(arrivals, seconds, strict=True)
        for (at, _), heard in zip(chunks[1:], totals, strict=False)
    )
    slowest = min(
        totals[-1] / chunks[-1][0] for chunks, totals in zip(arrivals, seconds, strict=True)
    )
    row = [f"{max(chunks[0][0] for chunks in arrivals):.2f}", f"{slowest:.1f}", gaps]
    print_table(
        f"{_LISTENERS} listeners at once:",
        ["Longest wait, s", "Slowest, times playback", "Gaps"],
        [row],
    )


def load(bench: Bench, arguments: argparse.Namespace) -> None:
    texts, rng, answers, memory = bench.material.harvard(), random.Random(0), Counter[str](), []

    async def one(client: httpx.AsyncClient) -> None:
        text = " ".join(rng.choice(texts).split()[: rng.choice([2, 4, 9])])
        name = rng.choices(list(MEDIA_TYPES), [6, 1, 0.3, 2, 4, 4])[0]
        body: dict[str, Any] = {
            "model": "tts-1",
            "voice": rng.choice(["nova", "onyx"]),
            "input": text,
            "response_format": name,
        }
        kind = rng.random()
        if kind < 0.1:
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    _listen(client, " ".join(texts[:60]), name), rng.uniform(0, 0.2)
                )
            answers["abandoned"] += 1
            return
        if kind < 0.3:
            body[rng.choice([*body, "speed", "other"])] = rng.choice(
                [None, -1, "", "?!", "x" * 5000, [], {}]
            )
        content = rng.randbytes(rng.choice([0, 50, 200_000])) if 0.3 < kind < 0.4 else None
        path = rng.choices(
            [_PATH, f"{_PATH}/timed", "/guest/projects/none/changes", "/nowhere"], [16, 2, 1, 1]
        )[0]
        response = await client.post(path, content=content, json=body if content is None else None)
        answers[str(response.status_code)] += 1

    async def several(client: httpx.AsyncClient, count: int) -> None:
        for _ in range(count):
            await one(client)

    async def quarters(server: Server) -> None:
        client = _client(server)
        for _ in range(4):
            await asyncio.gather(
                *(several(client, -(-_REQUESTS // 4 // _AT_ONCE)) for _ in range(_AT_ONCE))
            )
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            memory.append(str(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) // 1000))

    with running_server() as server:
        asyncio.run(quarters(server))
        logged = server.logged().count("\n") - 1
    row = [", ".join(f"{k}: {v}" for k, v in sorted(answers.items())), ", ".join(memory), logged]
    print_table(
        f"{answers.total():,} mixed requests:",
        ["Answers", "MB after each quarter", "Lines logged"],
        [row],
    )


def _client(server: Server) -> httpx.AsyncClient:
    return httpx.AsyncClient(base_url=server.url, timeout=120, trust_env=False)


async def _listen(
    client: httpx.AsyncClient, text: str, name: str, patience: int | None = None
) -> list[tuple[float, int]]:
    """When each chunk came, and its bytes. It leaves after `patience` chunks."""
    body, chunks = {"model": "tts-1", "voice": "nova", "input": text, "response_format": name}, []
    started = time.perf_counter()
    async with client.stream("POST", _PATH, json=body) as response:
        async for chunk in response.raise_for_status().aiter_bytes():
            chunks.append((time.perf_counter() - started, len(chunk)))
            if len(chunks) == patience:
                break
    return chunks


if __name__ == "__main__":
    launch(lambda: run_parts("Serving", __doc__, [first_audio, streamed_text, listeners, load]))
