"""Runs the caller's classes for the program, in the caller's thread."""

from __future__ import annotations

import contextlib
import json
import random
import re
import threading
from collections.abc import Iterator
from typing import Any, Callable

from ._program import Link
from .protocol import Channel, Message, Session

_generators_lock = threading.RLock()
_channel = re.compile(rb'(\d+) \{"').match


@contextlib.contextmanager
def borrowed_generators() -> Iterator[None]:
    """Lend the global generators to runs, which seed them. Threads take turns, so that runs repeat."""
    import numpy.random

    with _generators_lock:
        own, numpys = random.getstate(), numpy.random.get_state()
        try:
            yield
        finally:
            random.setstate(own)
            numpy.random.set_state(numpys)


class _RunEnded(BaseException):
    """Unwinds a class whose question failed its run. It holds what came instead of the answer."""


class Switchboard:
    """Hands each of the program's lines to the class that it is for, or else to show."""

    def __init__(self, link: Link, classes: dict[str, Any], show: Callable[[Message], None]) -> None:
        self._link, self._classes, self._show = link, classes, show
        self._replies = Channel(link.reader, link.writer)
        self._sessions: dict[int, Session] = {}

    def serve(self) -> Message:
        """Return the program's last message. Whatever a class raises passes through."""
        channel, message = self._next()
        while channel is not None:
            try:
                self._reply(self._sessions[channel].handle(message))
                channel, message = self._next()
            except _RunEnded as ended:
                channel, message = ended.args
        return message

    def _exchange(self, question: Message) -> Message:
        self._reply(question)
        channel, message = self._next()
        if channel is None or message["type"] != "answer":
            raise _RunEnded(channel, message)
        return message

    def _reply(self, reply: Message) -> None:
        try:
            self._replies.write(reply)
        except OSError:  # the program has gone, and the next read says why
            pass

    def _next(self) -> tuple[int | None, Message]:
        while True:
            line = self._link.readline()
            if address := _channel(line):
                return int(address[1]), json.loads(line[address.end(1) :])
            message = self._link.parse(line)
            if message["type"] == "done":
                return None, message
            if message["type"] == "open":
                kind = self._classes[message["command"][1]]
                self._sessions[message["channel"]] = Session(kind, exchange=self._exchange)
            else:
                self._show(message)
