"""On loopback alone, so that nothing is announced to a real network."""

import pytest

zeroconf = pytest.importorskip("zeroconf")

from queue import SimpleQueue

from declaim.server.discovery import announced


def test_a_browser_finds_the_port_as_home_assistant_does():
    kind, names = "_wyoming._tcp.local.", SimpleQueue()
    with announced("127.0.0.1", 10201), zeroconf.Zeroconf(["127.0.0.1"]) as browser:
        zeroconf.ServiceBrowser(browser, kind, [lambda name, **_: names.put(name)])
        while "-10201" not in (name := names.get(timeout=60)):
            pass
        found = browser.get_service_info(kind, name, timeout=60_000)
    assert (found.parsed_addresses(), found.port) == (["127.0.0.1"], 10201)


def test_an_address_that_cannot_be_announced_stops_nothing(caplog):
    with announced("::1", 10201):
        assert "give Home Assistant the address" in caplog.text
