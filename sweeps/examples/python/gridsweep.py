"""Speaks gridsweep's protocol for a scheduler written in Python.

Subclass Scheduler and pass the class to serve. Jobs and resources are numbered
from 0. Only the standard library is needed. The global generators of random and
numpy are seeded for each run; seed any other with grid.seed.
"""

from __future__ import annotations

import heapq
import json
import random
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any, NamedTuple, TextIO

PROTOCOL = 1


class _Generators:
    """Seeds the global generators of random and of numpy, which may be imported at any time."""

    seed = 0

    def reset(self, seed: int) -> None:
        self.seed = seed
        random.seed(seed)
        if "numpy.random" in sys.modules:
            self._seed_numpy(sys.modules["numpy.random"])

    def _seed_numpy(self, module: Any) -> None:
        module.seed(divmod(self.seed, 2**32))  # it takes 32 bits at a time

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        """Have numpy.random seeded as soon as it is loaded. Python calls this for every import."""
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec is not None:
            loader: Any = spec.loader
            load = loader.exec_module

            def load_and_seed(module: Any) -> None:
                load(module)
                self._seed_numpy(module)

            loader.exec_module = load_and_seed
        return spec


_generators = _Generators()
_generators.reset(0)  # for what a program draws before its first run
sys.meta_path.insert(0, _generators)


class _Params(dict[str, Any]):
    """A run's parameters. It notes which are looked up, so that gridsweep can tell of the others."""

    def __init__(self, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._given = set(params)
        self._sought: set[str] = set()

    def usage(self) -> dict[str, list[str]]:
        unread = sorted(self._given - self._sought)
        return {"unread": unread, "absent": sorted(map(str, self._sought - self._given))} if unread else {}


def _note_lookups(method: str, of_all: bool) -> None:
    def noting(self: _Params, *args: Any) -> Any:
        self._sought.update(self._given if of_all else args[:1])
        return getattr(dict, method)(self, *args)

    setattr(_Params, method, noting)


for _method in ("__getitem__", "__contains__", "get", "pop", "setdefault"):
    _note_lookups(_method, of_all=False)
for _method in ("__iter__", "__eq__", "keys", "values", "items", "copy", "popitem"):
    _note_lookups(_method, of_all=True)


class Request(NamedTuple):
    """What one part of a job asks of nodes. gpus and memory, in bytes, are for each node."""

    cores: int
    nodes: int = 0
    memory: int = 0
    memory_per_core: int = 0
    gpus: int = 0
    exclusive: bool = False
    features: str = ""
    partition: str = ""


class Job(NamedTuple):
    """What the broker knows of a job. mi is an estimate."""

    job: int
    id: str
    submit: float
    mi: float
    cores: int
    in_bytes: float = 0
    out_bytes: float = 0
    user: str = ""
    budget: float = 0
    deadline: float = 0
    target: int | None = None
    parents: list[dict[str, float]] = []  # noqa: RUF012 (never changed)


class Event(NamedTuple):
    """Something that happened. job and resource are -1 where they do not apply."""

    kind: str
    job: int = -1
    resource: int = -1
    state: str = ""


class _Outlook:
    """Answers the commonest questions about newly ready jobs, without asking."""

    def __init__(self, outlook: dict[str, Any], now: float, up: list[bool]) -> None:
        self.run_times: dict[int, list[float | None]] = dict(zip(outlook["jobs"], outlook["run_times"]))
        self.staging: dict[int, list[float] | None] = dict(zip(outlook["jobs"], outlook["staging"]))
        self.free: list[list[float]] = outlook["free"]  # sorted, so each is a heap
        self.lasting: bool = outlook["lasting"]
        self.now = now
        self.available = [(r, free) for r, free in enumerate(self.free) if up[r]]

    def completions(self, job: int) -> dict[int, float]:
        run_times, staging = self.run_times[job], self.staging[job]
        return {
            r: (max(free[0], self.now + staging[r]) if staging else free[0]) + run_time
            for r, free in self.available
            if (run_time := run_times[r]) is not None
        }

    def book(self, job: int, resource: int) -> bool:
        """Follow the broker's ledger, and report whether that was possible."""
        if not self.lasting or job not in self.run_times or resource not in range(len(self.free)):
            return False
        run_time, staging, free = self.run_times[job][resource], self.staging[job], self.free[resource]
        if run_time is not None:
            start = max(free[0], self.now + staging[resource]) if staging else free[0]
            heapq.heapreplace(free, start + run_time)
        return run_time is not None


class Grid:
    """One run: it answers questions and takes decisions."""

    def __init__(self, start: dict[str, Any], replies: TextIO) -> None:
        self._params = _Params(start["params"])
        self.params: dict[str, Any] = self._params
        self.seed: int | None = start["seed"]
        self.job_count: int = start["job_count"]
        self.features: list[str] = start["features"]
        self.overhead: float = start["overhead"]
        self.network: dict[str, Any] = start["network"]
        self.resources: list[dict[str, Any]] = start["resources"]
        self.up: list[bool] = [r["up"] for r in self.resources]
        self.jobs: dict[int, Job] = {}
        self._requests: dict[int, list[Request]] = {}
        self.now = 0.0
        self._replies = replies
        self._decisions: list[dict[str, Any]] = []
        self._outlook: _Outlook | None = None

    def send(self, job: int, resource: int, **terms: float) -> None:
        """Send a job. The terms are price, in_bytes, out_bytes and after."""
        self._decisions.append({"send": job, "resource": resource, **terms})
        if self._outlook and (terms or not self._outlook.book(job, resource)):
            self._outlook = None

    def bundle(self, jobs: list[int], resource: int, **terms: float) -> None:
        """Send jobs in one message, to run one after another on one core."""
        self._decisions.append({"bundle": list(jobs), "resource": resource, **terms})
        self._outlook = None

    def reject(self, job: int) -> None:
        """Refuse a job."""
        self._decisions.append({"reject": job})

    def wake_at(self, time: float) -> None:
        """Ask for a timer event."""
        self._decisions.append({"wake_at": time})

    def note(self, name: str, value: float, job: int | None = None) -> None:
        """Keep a value in the run's details."""
        self._decisions.append({"note": name, "value": value, "job": job})

    def requests(self, job: int) -> list[Request]:
        """Return what a job asks of nodes: one request for each of the parts that start together."""
        return self._requests.get(job) or [Request(self.jobs[job].cores)]

    def run_times(self, job: int) -> dict[int, float]:
        """Return a job's estimated run time on each resource that it fits."""
        if self._outlook and job in self._outlook.run_times:
            return {r: time for r, time in enumerate(self._outlook.run_times[job]) if time is not None}
        return self.ask({"for": "run_time", "job": job})

    def completions(self, job: int) -> dict[int, float]:
        """Return when a job sent now would end, on each resource that can run it."""
        if self._outlook and job in self._outlook.run_times:
            return self._outlook.completions(job)
        return self.ask({"for": "completion", "job": job})

    def ask(self, question: dict[str, Any]) -> dict[int, Any]:
        """Ask anything that the protocol allows. Decisions so far count."""
        self._reply({"decisions": self._decisions, "ask": question})
        values = json.loads(sys.stdin.readline())["value"]
        return {r: value for r, value in enumerate(values) if value is not None}

    def _reply(self, reply: dict[str, Any]) -> None:
        self._replies.write(_encode(reply) + "\n")
        self._replies.flush()
        self._decisions.clear()

    def _update(self, message: dict[str, Any]) -> list[Event]:
        self.now = message["time"]
        self.up = message.get("up", self.up)
        self._outlook = _Outlook(message["outlook"], self.now, self.up) if "outlook" in message else None
        for job in message.get("jobs", ()):
            self.jobs[job["job"]] = Job(**job)
        for part in message.get("requests", ()):
            self._requests.setdefault(part.pop("job"), []).append(Request(**part))
        return [Event(**event) for event in message["events"]]


_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


class Scheduler:
    """A scheduler for one run. Keep state here: the process serves many runs."""

    wants: tuple[str, ...] | None = None
    """The kinds of event to hear of; None means all."""

    cannot: tuple[str, ...] = ()
    """The features that make a run not applicable."""

    outlook = False
    """Has run times and completions sent with each ready job, which saves asking."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    def decide(self, events: list[Event]) -> None:
        """Act on all that happened in one instant."""
        raise NotImplementedError

    def finish(self) -> None:
        """Note any values, now that every job has ended."""


class Immediate(Scheduler):
    """Sends each job as soon as it is ready and some resource can run it."""

    wants = ("ready", "up")
    outlook = True

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._held: list[int] = []

    def choose(self, job: int) -> int | None:
        """Return a job's resource, or None to hold it until another is up."""
        raise NotImplementedError

    def decide(self, events: list[Event]) -> None:
        """Choose for the jobs that are held, then for those newly ready."""
        jobs = self._held + [e.job for e in events if e.kind == "ready"]
        self._held = []
        for job in jobs:
            resource = self.choose(job)
            if resource is None:
                self._held.append(job)
            else:
                self.grid.send(job, resource)


def serve(kind: type[Scheduler]) -> None:
    """Run one scheduler after another, until gridsweep closes the input."""
    replies, sys.stdout = sys.stdout, sys.stderr  # so that print cannot break the protocol
    while line := sys.stdin.readline():
        message = json.loads(line)
        if message["type"] == "start":
            grid = Grid(message, replies)
            _generators.reset(grid.seed or 0)
            scheduler = kind(grid)
            grid._reply(
                {"protocol": PROTOCOL, "wants": kind.wants, "cannot": kind.cannot, "outlook": kind.outlook}
            )
            continue
        events = grid._update(message)
        if message["type"] == "end":
            scheduler.finish()
            grid._reply({"decisions": grid._decisions, **grid._params.usage()})
        else:
            scheduler.decide(events)
            grid._reply({"decisions": grid._decisions})
