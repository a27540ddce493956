"""Results kept between runs, each under a digest of all that determines it."""

import hashlib
import sqlite3
from pathlib import Path


def digest(*parts: str | bytes) -> str:
    hashes = (hashlib.sha256(p.encode() if isinstance(p, str) else p).digest() for p in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


class Store:
    """Safe to share between processes, and to interrupt."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(
            folder / "results.sqlite", timeout=60, isolation_level=None
        )
        self._database.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value)")

    def get(self, key: str) -> bytes | None:
        row = self._database.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()
        return bytes(row[0]) if row else None

    def put(self, key: str, value: bytes) -> None:
        self._database.execute("REPLACE INTO results VALUES (?, ?)", [key, value])
