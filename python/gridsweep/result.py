"""Runs a sweep, and reads its results."""

from __future__ import annotations

import contextlib
import functools
import html
import os
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _program
from ._classes import Switchboard, borrowed_generators
from ._progress import Progress
from ._sweep import Request, Sweep
from .errors import Error, RunError
from .protocol import Message

if TYPE_CHECKING:
    from pandas import DataFrame

    from .protocol import Policy, Scheduler

_folder_locks: dict[tuple[str, str], threading.RLock] = {}
_kept: set[Request] = set()
"""Those whose scratch folders the user has a path into."""


def run(
    sweep: Sweep,
    *,
    scheduler: type[Scheduler] | None = None,
    policy: type[Policy] | None = None,
    set: Mapping[str, Any] | None = None,
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    name: str | None = None,
    allow_exec: bool = False,
    allow_failures: bool = False,
    progress: bool | None = None,
) -> Result:
    """Run a sweep: a dict with the keys of a sweep file, the path of one, or the name of a built-in one.

    scheduler, policy: a class that runs here, in this thread, as the sweep's "external".
    set: overrides, as with --set. A list varies a parameter.
    workers: runs at a time; by default one for each core, and always one with a class.
    out, name: keep the results in out/name. By default they last as long as the Result.
    allow_exec: let the sweep start the commands that it names.
    allow_failures: return the result even if runs failed, instead of raising RunError.
    progress: by default it is shown in a terminal or a notebook.
    """
    if workers is not None and not 0 <= workers < 2**16:
        raise ValueError(f"workers must be from 1 to 65535, not {workers}")
    for option, value in (("out", out), ("name", name)):
        if value == "":
            raise ValueError(f"{option} is empty; leave it out, or give it a value")
    request = Request(sweep, set, allow_exec)
    for role, kind in (("scheduler", scheduler), ("policy", policy)):
        if kind is not None:
            request.fields[role] = request.command(kind, role)
    if out is not None and name is None and "text" in request.fields:
        name = "sweep-" + request.digest()  # so that no other dict's results are replaced
    folder = os.path.abspath(request.scratch / "out" if out is None else out)
    request.fields.update(out=folder, name=name, workers=int(workers or 0))

    key = folder, name or request.fields.get("sweep", "")
    with contextlib.nullcontext() if out is None else _folder_locks.setdefault(key, threading.RLock()):
        done = _execute(request, progress)
        result = Result(request, done, progress)
    _program.warn(result.notices, stacklevel=2)
    if done["failures"] and not allow_failures:
        raise RunError(done["failures"], result)
    return result


def _execute(request: Request, progress: bool | None, **fields: Any) -> Message:
    with contextlib.ExitStack() as stack:
        if request.classes:
            stack.enter_context(borrowed_generators())
        link = _program.Link({**request.fields, **fields}, request.working)
        stack.callback(link.close)
        with contextlib.closing(Progress(progress, bool(request.classes))) as shown:
            done = Switchboard(link, request.classes, shown.show).serve()
        link.finish()
        return done


def _read(path: Path) -> DataFrame:
    import pandas

    return pandas.read_parquet(path)


class Result:
    """The tables of a sweep, as docs/results.md describes them. A notebook shows its report."""

    runs: DataFrame
    """A row for each run, with its parameters and metrics."""

    notices: list[str]
    """Which inputs had no effect, and what limits how the runs compare."""

    def __init__(self, request: Request, done: Message, progress: bool | None) -> None:
        self._request, self._progress = request, progress
        self._recorded = {table: done[table] for table in ("jobs", "details")}
        self._folder = Path(done["folder"])
        self.notices = done["notices"] or []
        self._version = self._stamp()
        self.runs = _read(self._folder / "runs.parquet")
        self._ids = self.runs["run_id"].tolist()

    @functools.cached_property
    def jobs(self) -> DataFrame:
        """A row for each job of each run. Runs that did not record them are simulated again."""
        return _read(self._holding("jobs") / "jobs")

    @functools.cached_property
    def details(self) -> DataFrame:
        """Values by resource, user, time and so on, and a scheduler's notes. Also made when needed."""
        return _read(self._holding("details") / "details.parquet")

    @functools.cached_property
    def lost_attempts(self) -> DataFrame:
        """A row for each time that a job was lost, cancelled or preempted."""
        return _read(self._holding("jobs") / "lost_attempts.parquet")

    @functools.cached_property
    def checks(self) -> DataFrame:
        """A row for each claim or published value of the report, with its verdict."""
        return _read(self._unchanged() / "checks.parquet")

    @property
    def folder(self) -> Path:
        """The result folder. A temporary one goes with this object, or once asked for, when Python exits."""
        _kept.add(self._request)
        return self._folder

    @property
    def page(self) -> Path:
        """The report, in that folder. It is built when it is first asked for."""
        return self.folder / self._page.name

    @functools.cached_property
    def _page(self) -> Path:
        command = [_program.find(), "report", str(self._unchanged())]
        built = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if built.returncode != 0:
            raise Error(built.stderr.strip())
        return self._folder / "index.html"

    def _stamp(self) -> tuple[int, int]:
        manifest = (self._folder / "manifest.json").stat()
        return manifest.st_ino, manifest.st_mtime_ns

    def _unchanged(self) -> Path:
        if not self._folder.exists():
            raise Error(f"the results in {self._folder} are gone; pass out= to keep them")
        if self._stamp() != self._version:
            raise Error(
                f"a later run has replaced the results in {self._folder}; give each a name= of its own"
            )
        return self._folder

    def _holding(self, table: str) -> Path:
        return self._unchanged() if self._recorded[table] else self._detailed

    @functools.cached_property
    def _detailed(self) -> Path:
        """Simulate the runs again, keeping everything. Equal IDs show that they are the same runs."""
        advice = "run the sweep again with record: [jobs, details]"
        try:
            out = tempfile.mkdtemp(dir=self._request.scratch)
            folder = Path(_execute(self._request, self._progress, out=out, detailed=True)["folder"])
        except (Error, OSError) as cause:
            raise Error(f"these rows were not recorded, and cannot be made now ({cause}); {advice}") from None
        if _read(folder / "runs.parquet")["run_id"].tolist() != self._ids:
            raise Error(f"these rows were not recorded, and the inputs have since changed; {advice}")
        return folder

    def __getstate__(self) -> dict[str, Any]:
        """Take the recorded tables along, since another process outlives a temporary folder."""
        for table in [name for name, is_recorded in self._recorded.items() if is_recorded]:
            getattr(self, table)
        return vars(self)

    def __repr__(self) -> str:
        return f"<gridsweep.Result of {len(self.runs)} runs; see .runs, .jobs, .details, .checks and .page>"

    def _repr_html_(self) -> str:
        page = self._page.read_text(encoding="utf-8").replace("</head>", _NOTEBOOK_STYLE + "</head>", 1)
        return _FRAME.format(
            page=page.replace("&", "&amp;").replace('"', "&quot;"), title=html.escape(repr(self))
        )


# The page's links and scripts need its folder, which a notebook cannot reach. Its charts are also SVG.
_NOTEBOOK_STYLE = """<style>
body.report { display: block; padding: .75rem }
nav, .crumb, .downloads, #provenance { display: none }
a { pointer-events: none }
</style>"""

_FRAME = (
    '<iframe title="{title}" sandbox="allow-same-origin" style="width: 100%; height: 40rem; border: 0" '
    'onload="const body = this.contentDocument.body; '
    "new ResizeObserver(() => this.style.height = body.offsetHeight + 32 + 'px').observe(body)"
    '" srcdoc="{page}"></iframe>'
)
