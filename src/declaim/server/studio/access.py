"""The secrets that open the library and its files."""

import hmac
import secrets
from pathlib import Path

from declaim.core.files import output_errors
from declaim.server.limits import Refusal


class Token:
    """The library's own secret, which lasts as long as its file does."""

    def __init__(self, library: Path) -> None:
        path = library / "token"
        with output_errors(path):
            path.touch(0o600)
            if not (stored := path.read_text("latin-1").strip()):
                path.write_text(stored := secrets.token_urlsafe(24))
        self.secret = stored
        self.ticket: str | None = secrets.token_urlsafe(24)
        """Stands for it once. A browser is started with this, as other users can see a command."""

    def check(self, given: str) -> None:
        if self.ticket and _is_same(given, self.ticket):
            self.ticket = None
        elif not _is_same(given, self.secret):
            message = "the library is locked; open the address that Declaim printed when it started"
            raise Refusal(403, message, "invalid_token")


class Links:
    """Addresses that cannot be guessed, for downloads and pictures, which send no header."""

    def __init__(self) -> None:
        self._key = secrets.token_bytes()
        self._files: dict[tuple[str, str], Path] = {}

    def to(self, path: Path) -> str:
        secret = hmac.new(self._key, bytes(path), "sha256").hexdigest()
        self._files[secret, path.name] = path
        return f"results/{secret}/{path.name}"

    def find(self, secret: str, name: str) -> Path:
        path = self._files.get((secret, name))
        if path and path.is_file() and path == path.resolve():
            return path
        raise Refusal(404, "that file is gone; export the document again", "not_found")


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
