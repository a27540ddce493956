"""Results as Markdown, under the name of the machine that gave them."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_VECTOR_FLAGS = "avx2 avx_vnni avx512f avx512_vnni avx512_bf16 amx_tile asimd asimddp sve".split()


def print_title(title: str, notes: Iterable[str] = ()) -> None:
    print(f"## {title}\n\n{' '.join(filter(None, dict.fromkeys([_machine(), *notes])))}\n")


def print_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"{caption}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (re.sub(r"([|<\\])", r"\\\1", " ".join(str(cell).split())) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def met(passes: bool) -> str:
    return "yes" if passes else "**no**"


def _machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text(encoding="utf-8") if cpuinfo.exists() else ""
    facts = dict(re.findall(r"^(\w[\w ]*)\t*: (.*)$", text, re.MULTILINE))
    name = facts.get("model name") or platform.processor() or platform.machine()
    if "cpu family" in facts:
        name += f" (family {facts['cpu family']}, model {facts['model']})"
    flags = facts.get("flags", facts.get("Features", "")).split()
    vectors = ", ".join(flag for flag in _VECTOR_FLAGS if flag in flags) or "not known"
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"CPU: {name}; cores: {cores}; vector instructions: {vectors}."
