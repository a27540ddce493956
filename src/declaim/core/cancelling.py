"""Stopping long work from another thread, at its next check."""

from concurrent.futures import CancelledError
from contextvars import Context, ContextVar, copy_context
from threading import Event

_stops: ContextVar[tuple[Event, ...]] = ContextVar("stops", default=())


def cancellable(stop: Event) -> Context:
    """A context whose work ends once `stop` is set, or once the caller's own is cancelled."""
    context = copy_context()
    context.run(_stops.set, (*_stops.get(), stop))
    return context


def check_cancelled() -> None:
    """Raise CancelledError if nobody waits for the current work any more."""
    for stop in _stops.get():
        if stop.is_set():
            raise CancelledError
