"""Telling listeners about a change."""

import logging
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Event = TypeVar("Event")

# Two listeners that keep undoing each other's change would otherwise hang Blender.
MAX_CHAINED_EVENTS = 100

_log = logging.getLogger("setout")


class Announcer(Generic[Event]):
    """Each listener hears each event once, in order. An event raised by a listener waits for the current one."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[Event], object]] = {}
        self._waiting: deque[Event] = deque()

    def __bool__(self) -> bool:
        return bool(self._listeners)

    def subscribe(self, listener: Callable[[Event], object], *, first: bool = False) -> Callable[[], None]:
        """Returns the function that unsubscribes. Calling that twice is harmless."""
        ticket = object()
        self._listeners = {ticket: listener} | self._listeners if first else self._listeners | {ticket: listener}

        def unsubscribe() -> None:
            self._listeners.pop(ticket, None)

        return unsubscribe

    def clear(self) -> None:
        self._listeners.clear()

    def announce(self, event: Event) -> None:
        self._waiting.append(event)
        if len(self._waiting) > 1:
            return
        try:
            for _ in range(MAX_CHAINED_EVENTS):
                self._deliver(self._waiting[0])
                self._waiting.popleft()
                if not self._waiting:
                    return
            _log.warning("Setout's listeners keep changing what they listen to; further changes were not announced")
        finally:
            self._waiting.clear()

    def _deliver(self, event: Event) -> None:
        for ticket, listener in list(self._listeners.items()):
            if ticket in self._listeners:
                try:
                    listener(event)
                except Exception:
                    _log.exception("A Setout listener failed")
