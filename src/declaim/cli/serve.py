"""`declaim serve`: the studio, the OpenAI speech API, and the Wyoming protocol."""

import argparse
import os
import re
import socket
import sys
import threading
import webbrowser
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from declaim.cli.speaking import add_voice_options, delivery_from, loading_from
from declaim.cli.terminal import Status, tell
from declaim.errors import OutputError, UsageError
from declaim.narration.options import Options

if TYPE_CHECKING:
    from declaim.server.studio.studio import Studio

_LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_port, default=8000, metavar="N", help="of HTTP (default: 8000)")
    add("--library", metavar="FOLDER", help="the studio's projects (default: your data folder)")
    add("--no-browser", action="store_true", help="do not open the studio")
    add("--wyoming-port", type=_port, metavar="N", help="also serve Home Assistant, as on 10200")
    add("--host", default=_LOOPBACK, help="the interface (default: this machine alone)")
    add("--api-key", metavar="KEY", help="what HTTP clients must send (default: DECLAIM_API_KEY)")
    origin = "let that page or extension call /v1, as in https://example.com"
    add("--allow-origin", type=_origin, action="append", default=[], metavar="ORIGIN", help=origin)
    add("--access-log", action="store_true", help="tell each request, without its text")
    add("--no-zeroconf", action="store_true", help="do not announce the Wyoming port on a network")
    add("--add-voice", action="append", default=[], metavar="FOLDER", help="serve this voice too")
    add_voice_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from declaim.server.access_log import show_access_log
    from declaim.server.discovery import announced
    from declaim.server.gate import is_loopback
    from declaim.server.running import listen, serve
    from declaim.server.service import Service
    from declaim.server.studio.studio import Studio

    api_key, http_host = arguments.api_key or os.environ.get("DECLAIM_API_KEY"), arguments.host
    if not api_key and not is_loopback(http_host):
        if arguments.wyoming_port is None:
            raise UsageError(
                f"serving on {http_host} needs a key; set DECLAIM_API_KEY or --api-key"
            )
        tell("there is no API key, so HTTP is for this machine alone")
        http_host = _LOOPBACK

    options = Options(
        voice=arguments.voice,
        loading=loading_from(arguments),
        delivery=delivery_from(arguments),
        lexicon=arguments.lexicon,
        cache=False,
    )
    service = Service(options, arguments.add_voice)
    service.warm_up()

    http, wyoming = listen(http_host, arguments.port), None
    if arguments.wyoming_port is not None:
        wyoming = listen(arguments.host, arguments.wyoming_port)
    for scheme, listener in {"http": http, "tcp": wyoming}.items():
        if listener:
            print(_address(scheme, listener), flush=True)
    if arguments.access_log:
        show_access_log()
    host, port = wyoming.getsockname()[:2] if wyoming else (_LOOPBACK, 0)
    with (
        closing(Studio(service)) as studio,
        nullcontext() if is_loopback(host) or arguments.no_zeroconf else announced(host, port),
    ):
        _open_library(studio, arguments, _address("http", http))
        tell("serving; Ctrl-C stops")
        serve(service, http, wyoming, studio, api_key, arguments.allow_origin)
    return Status.DONE


def _open_library(studio: "Studio", arguments: argparse.Namespace, address: str) -> None:
    """Print the address that has the library's token, and open it for a user at a desktop."""
    folder = Path(arguments.library or user_data_path("declaim", False) / "library").expanduser()
    try:
        token = studio.open_library(folder)
    except OutputError:
        if arguments.library:
            raise
        tell(f"the studio keeps nothing, since {folder} cannot be written; give --library FOLDER")
        return
    address = address.replace("//0.0.0.0:", f"//{_LOOPBACK}:").replace("//[::]:", "//[::1]:")
    print(f"{address}/#token={token.secret}", flush=True)
    # With no display, `webbrowser` would start a text browser in this terminal.
    has_display = "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    is_at_desktop = sys.stdout.isatty() and (has_display or sys.platform in ("win32", "darwin"))
    if not arguments.no_browser and (is_at_desktop or "BROWSER" in os.environ):
        opened = f"{address}/#token={token.ticket}"
        threading.Thread(target=webbrowser.open, args=[opened], daemon=True).start()


def _address(scheme: str, listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def _origin(text: str) -> str:
    """As a browser writes it."""
    if not re.fullmatch(r"[a-z][\w+.-]*://[\w.:\[\]-]+", origin := text.lower().removesuffix("/")):
        raise argparse.ArgumentTypeError(f"{text!r} is no origin; write one as https://example.com")
    return origin


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is no port; choose 1 to 65535, or 0 for any")
    return int(text)
