"""Finds the program, and holds the link to it. cli/api describes the link."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, cast

from .errors import Error, InputError, Notice
from .protocol import Message, Poller

VERSION = 1
OWN = Path(__file__).parent / "bin" / ("gridsweep.exe" if os.name == "nt" else "gridsweep")
GRACE = 2
"""Seconds that the program has to stop by itself."""

_shown: set[tuple[str, str, int | None]] = set()


def find() -> str:
    """Return the program in this package's wheel, or else the one on PATH."""
    found = str(OWN) if OWN.exists() else shutil.which("gridsweep")
    if found is None:
        raise Error("the gridsweep program is missing: install the wheel, which holds it, or put it on PATH")
    return os.path.abspath(found)


def warn(notices: Iterable[str], stacklevel: int) -> None:
    """Show notices as warnings: once for each calling line, unless a filter says what to do with them."""
    # Python forgets what it has shown whenever a library touches the filters, as pandas does all the time.
    patterns = [
        text
        for _, text, category, module, _ in warnings.filters
        if issubclass(Notice, category) and not module
    ]
    for notice in notices:
        is_filtered = any(pattern is None or pattern.match(notice) for pattern in patterns)
        caller = traceback.extract_stack(limit=stacklevel + 1)[0]
        key = notice, caller.filename, caller.lineno
        if is_filtered or key not in _shown:
            _shown.add(key)
            warnings.warn(notice, Notice, stacklevel=stacklevel + 1)


class Link:
    """A running program that serves one request."""

    def __init__(self, request: dict[str, Any], folder: str) -> None:
        self._owner = os.getpid()
        self._stderr = tempfile.TemporaryFile()
        # In a session of its own, it is spared a Ctrl-C that is meant for a debugger.
        self._process = subprocess.Popen(
            [find(), "api", str(VERSION)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            cwd=folder,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.reader = cast("IO[bytes]", self._process.stdout)
        self.writer = cast("IO[bytes]", self._process.stdin)
        self._wait = Poller(self.reader).wait
        try:
            if self.reader.readline() != b'{"type":"hello"}\n':
                raise Error(
                    f"{find()} does not match this package, which needs version {VERSION} of its link; "
                    f"install both from one release. It said: {self.close() or 'nothing'}"
                )
            self.write(json.dumps(request).encode() + b"\n")
        except BaseException:
            self.close()
            raise

    def readline(self) -> bytes:
        """Return the next line, which is expected soon."""
        self._wait()
        return self.reader.readline()

    def write(self, line: bytes) -> None:
        """Send a line. If the program has gone, the next read says why."""
        try:
            self.writer.write(line)
            self.writer.flush()
        except OSError:
            pass

    def parse(self, line: bytes) -> Message:
        """Return the message on a line, or raise the error that it stands for."""
        if not line:
            said = self.close()
            raise Error(
                f"gridsweep ended unexpectedly, with status {self._process.returncode}\n{said}".strip()
            )
        if not line.startswith(b'{"'):  # from a Go scheduler in a program of the user's
            return {"type": "print", "text": line.decode(errors="replace").rstrip("\n")}
        message: Message = json.loads(line)
        if message["type"] == "error":
            raise (InputError if message["input"] else Error)(message["text"])
        return message

    def finish(self) -> None:
        """Close the link once the program has answered, and pass on what it wrote to stderr."""
        self.reader.read()  # this ends as it exits, which waiting with a timeout would notice late
        if said := self.close(stop=False):
            print(said, file=sys.stderr)

    def close(self, stop: bool = True) -> str:
        """End the program, and return what it wrote to stderr."""
        if self._stderr.closed or os.getpid() != self._owner:  # a forked copy leaves it to its owner
            return ""
        for pipe in (self.writer, self.reader):
            with contextlib.suppress(OSError):
                pipe.close()
        if stop and os.name != "nt":  # there it would be killed before it could stop its own programs
            self._process.terminate()
        try:
            self._process.wait(GRACE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        with self._stderr as said:
            said.seek(0)
            return said.read().decode(errors="replace").strip()
