import pytest


@pytest.fixture(scope="session")
def start():
    for package in ("fastapi", "uvicorn", "wyoming"):
        pytest.importorskip(package)
    from benchmarks.harness.server import running_server

    return running_server


@pytest.fixture(scope="session")
def server(start):
    with start() as running:
        yield running
        assert "Traceback" not in running.logged()
