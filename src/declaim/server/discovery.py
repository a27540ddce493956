"""Announces the Wyoming port by zeroconf, so that Home Assistant finds it."""

import logging
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import zeroconf

SERVICE_TYPE = "_wyoming._tcp.local."
_MULTICAST_GROUP = ("224.0.0.251", 5353)


@contextmanager
def announced(host: str, port: int) -> Iterator[None]:
    """On the network of one IPv4 address, until the block ends. A failure only gets a warning."""
    name = f"declaim-{socket.gethostname().partition('.')[0][:40]}-{port}"
    with ExitStack() as stack:
        try:
            address = _own_address() if host == "0.0.0.0" else host
            service = zeroconf.ServiceInfo(
                SERVICE_TYPE, f"{name}.{SERVICE_TYPE}", port, addresses=[socket.inet_aton(address)]
            )
            responder = stack.enter_context(zeroconf.Zeroconf([address]))
            responder.register_service(service, allow_name_change=True)
        except (OSError, zeroconf.Error) as error:
            message = "declaim: cannot announce by zeroconf (%s); give Home Assistant the address"
            logging.getLogger("declaim").warning(message, error)
        yield


def _own_address() -> str:
    """That of the interface which multicast leaves by. Connecting a UDP socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_MULTICAST_GROUP)
        return str(probe.getsockname()[0])
