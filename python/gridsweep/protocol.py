"""Speaks gridsweep's protocol for a scheduler or a queue policy written in Python.

Subclass Scheduler or Immediate, or else Policy or Ordered, and pass the class to
serve. Jobs and resources are numbered from 0. Only the standard library is needed.
The global generators of random and numpy are seeded for each run; seed any other
with the seed of the grid or cluster.

serve is a loop over a Channel and a Session, which work on any pair of streams:

    channel = Channel(reader, writer)
    session = Session(Mine, exchange=channel.exchange)
    while message := channel.read():
        channel.write(session.handle(message))

To decide from outside a class, make a Grid of the start message and reply with
Mine.hello(). Then pass each message to grid.update, and send grid.reply().
For a policy, Clusters takes the place of Grid.
"""

from __future__ import annotations

import functools
import heapq
import itertools
import json
import operator
import os
import random
import select
import sys
from array import array
from binascii import a2b_base64
from bisect import bisect_right, insort
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from io import BufferedIOBase
from math import isnan
from time import perf_counter
from typing import IO, Any, Callable, NamedTuple

PROTOCOL = 1

Message = dict[str, Any]
Exchange = Callable[[Message], Message]
"""Sends a reply that asks a question, and returns the answer."""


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


def _plain(value: Any) -> Any:
    """Turn what JSON does not know into what it does: numpy's numbers and arrays, and other collections."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if hasattr(value, "__iter__") else float(value)


_encode = json.JSONEncoder(
    separators=(",", ":"), allow_nan=False, check_circular=False, default=_plain
).encode
_decode = json.JSONDecoder().raw_decode


class Poller:
    """Polls a stream for a moment: waking from a sleep takes several times as long as gridsweep's turn.

    That is in vain if gridsweep is slow, or needs this core. Each failure then doubles the number of
    waits that do without, and each success halves it.
    """

    LONGEST, MOST_SKIPS = 200e-6, 1024

    def __init__(self, stream: IO[bytes] | BufferedIOBase) -> None:
        self._skips, self._skips_left = 0, 0
        try:
            poller = select.poll()
            poller.register(stream, select.POLLIN)
            self._poll = poller.poll
        except (AttributeError, OSError, TypeError):  # on Windows, or for a stream that is no file
            self._skips_left = sys.maxsize

    def wait(self) -> None:
        """Return once there is something to read, or it is time to sleep until there is."""
        if self._skips_left:
            self._skips_left -= 1
        elif not self._poll(0):  # a line that is there at once says nothing of polling
            poll, clock = self._poll, perf_counter
            until = clock() + self.LONGEST
            while not poll(0):
                if clock() > until:
                    self._skips = self._skips_left = min(2 * self._skips + 2, self.MOST_SKIPS)
                    return
            self._skips //= 2


class Channel:
    """Lines of JSON on a pair of binary streams."""

    def __init__(self, reader: IO[bytes] | BufferedIOBase, writer: IO[bytes] | BufferedIOBase) -> None:
        self._reader, self._writer = reader, writer
        self._wait = Poller(reader).wait

    def read(self) -> Message | None:
        """Return the next message, or None once the stream has ended."""
        self._wait()
        line = self._reader.readline()
        return _decode(line.decode())[0] if line else None

    def write(self, reply: Message) -> None:
        """Send a reply."""
        self._writer.write(_encode(reply).encode() + b"\n")
        self._writer.flush()

    def exchange(self, reply: Message) -> Message:
        """Send a reply, and return the message that must follow it."""
        self.write(reply)
        message = self.read()
        if message is None:
            raise EOFError("gridsweep has ended the run")
        return message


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
    """What the broker knows of a job. mi is an estimate. An attribute is None where its cell is empty."""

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
    attributes: dict[str, Any] = {}  # noqa: RUF012 (never changed)


class Event(NamedTuple):
    """Something that happened. job and resource are -1 where they do not apply."""

    kind: str
    job: int = -1
    resource: int = -1
    state: str = ""


class Carbon:
    """The carbon intensity of electricity, in grams per kWh, on the clock of the grid or cluster.

    Each value holds until the next time, and outside the table the nearest holds. A run
    without platform.carbon has an empty table, which is false, and 0 at all times.
    """

    def __init__(self, times: Iterable[float] = (), g_per_kwh: Iterable[float] = ()) -> None:
        self.times = list(times)
        self.g_per_kwh = list(g_per_kwh)

    def __len__(self) -> int:
        return len(self.times)

    def row_at(self, time: float) -> int:
        """Return the number of the row that holds at a time."""
        return max(bisect_right(self.times, time) - 1, 0)

    def at(self, time: float) -> float:
        """Return the value at a time."""
        return self.g_per_kwh[self.row_at(time)] if self.times else 0.0

    def integral(self, start: float, end: float) -> float:
        """Return the value times the seconds, from start to end. Times watts, over 3.6e6, it gives grams."""
        first, last = self.row_at(start), self.row_at(end)
        if first >= last:
            return self.at(start) * (end - start)
        head = self.g_per_kwh[first] * (self.times[first + 1] - start)
        tail = self.g_per_kwh[last] * (end - self.times[last])
        return head + (self._sums[last] - self._sums[first + 1]) + tail

    def mean(self, start: float, end: float) -> float:
        """Return the mean value from start to end."""
        if self.row_at(start) >= self.row_at(end):
            return self.at(start)
        return self.integral(start, end) / (end - start)

    @functools.cached_property
    def _sums(self) -> list[float]:
        rows = zip(self.g_per_kwh, self.times, self.times[1:])
        return list(itertools.accumulate((value * (end - start) for value, start, end in rows), initial=0.0))


class _Run:
    """What a scheduler and a policy both have."""

    def __init__(self, start: Message, exchange: Exchange) -> None:
        self._params = _Params(start["params"])
        self.params: dict[str, Any] = self._params
        self.seed: int | None = start["seed"]
        self.carbon = Carbon(**start.get("carbon", {}))
        self._exchange = exchange
        self._decisions: list[dict[str, Any]] = []

    def reply(self) -> Message:
        """Return the decisions since the last reply, as the next one."""
        decisions, self._decisions = self._decisions, []
        return {"decisions": decisions}

    def last_reply(self) -> Message:
        """Return the reply to the message that ends the run."""
        return {**self.reply(), **self._params.usage()}

    def _ask(self, question: Message) -> Any:
        return self._exchange({**self.reply(), "ask": question})["value"]


class _Outlook:
    """Answers the commonest questions about newly ready jobs, without asking."""

    def __init__(self, outlook: dict[str, Any], now: float, up: list[bool]) -> None:
        self._values = values = array("d", a2b_base64(outlook["packed"]))
        if sys.byteorder == "big":
            values.byteswap()
        jobs, depth, resources = outlook["jobs"], outlook["depth"], len(up)
        free, table = depth * resources, len(jobs) * resources
        self.rows = dict(zip(jobs, range(free, free + table, resources)))
        """Where each job's run times begin. Its staging times are one table further on, if there are any."""
        self._to_staging = table if len(values) > free + table else 0
        self._first_free = values[:free:depth]
        self._free: dict[int, list[float]] = {}
        self._depth, self._lasting, self._now, self._up = depth, outlook["lasting"], float(now), up

    def _row(self, first: int) -> array[float]:
        return self._values[first : first + len(self._up)]

    def run_times(self, job: int) -> dict[int, float]:
        return {r: time for r, time in enumerate(self._row(self.rows[job])) if not isnan(time)}

    def completions(self, job: int) -> dict[int, float]:
        row, up = self.rows[job], self._up
        starts: Iterable[float] = self._first_free
        if self._to_staging:
            starts = map(max, starts, map(self._now.__add__, self._row(row + self._to_staging)))
        ends = map(operator.add, starts, self._row(row))
        return {r: end for r, end in enumerate(ends) if up[r] and not isnan(end)}

    def book(self, job: int, resource: int) -> bool:
        """Follow the broker's ledger, and report whether that was possible."""
        if not self._lasting or job not in self.rows or resource not in range(len(self._up)):
            return False
        values, depth, at = self._values, self._depth, self.rows[job] + resource
        if resource not in self._free:  # it is sorted, and so a heap
            self._free[resource] = values[resource * depth : (resource + 1) * depth].tolist()
        free = self._free[resource]
        start = max(free[0], self._now + values[at + self._to_staging]) if self._to_staging else free[0]
        heapq.heapreplace(free, start + values[at])
        self._first_free[resource] = free[0]
        return not isnan(values[at])


class Grid(_Run):
    """One run, as its scheduler sees it: it answers questions and takes decisions."""

    def __init__(self, start: Message, exchange: Exchange) -> None:
        super().__init__(start, exchange)
        self.job_count: int = start["job_count"]
        self.features: list[str] = start["features"]
        self.overhead: float = start["overhead"]
        self.network: dict[str, Any] = start["network"]
        self.resources: list[dict[str, Any]] = start["resources"]
        self.up: list[bool] = [r["up"] for r in self.resources]
        self.jobs: dict[int, Job] = {}
        self._requests: dict[int, list[Request]] = {}
        self.now = 0.0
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

    def copy(self, job: int, resource: int) -> None:
        """Send a job that is already sent to one more resource. The first copy to come back ends it."""
        self._decisions.append({"copy": job, "resource": resource})
        self._outlook = None

    def cancel(self, job: int, resource: int) -> None:
        """Take a job back from a resource. Without another copy, it must then be sent or rejected."""
        self._decisions.append({"cancel": job, "resource": resource})
        self._outlook = None

    def reject(self, job: int) -> None:
        """Refuse a job."""
        self._decisions.append({"reject": job})

    def wake_at(self, time: float) -> None:
        """Ask for a timer event."""
        self._decisions.append({"wake_at": time})

    def note(self, name: str, value: float | str, job: int | None = None) -> None:
        """Keep a number or a text in the run's details."""
        self._decisions.append({"note": name, "value": value, "job": job})

    def requests(self, job: int) -> list[Request]:
        """Return what a job asks of nodes: one request for each of the parts that start together."""
        return self._requests.get(job) or [Request(self.jobs[job].cores)]

    def run_times(self, job: int) -> dict[int, float]:
        """Return a job's estimated run time on each resource that it fits."""
        if self._outlook and job in self._outlook.rows:
            return self._outlook.run_times(job)
        return self.ask({"for": "run_time", "job": job})

    def completions(self, job: int) -> dict[int, float]:
        """Return when a job sent now would end, on each resource that can run it."""
        if self._outlook and job in self._outlook.rows:
            return self._outlook.completions(job)
        return self.ask({"for": "completion", "job": job})

    def ask(self, question: dict[str, Any]) -> dict[int, Any]:
        """Ask anything that the protocol allows. Decisions so far count."""
        return {r: value for r, value in enumerate(self._ask(question)) if value is not None}

    def update(self, message: Message) -> list[Event]:
        """Take in a message, and return its events."""
        self.now = message["time"]
        self.up = message.get("up", self.up)
        self._outlook = _Outlook(message["outlook"], self.now, self.up) if "outlook" in message else None
        if "attributes" in message:
            for job, attributes in zip(message["jobs"], message["attributes"]):
                job["attributes"] = attributes
        for job in message.get("jobs", ()):
            self.jobs[job["job"]] = Job(**job)
        for part in message.get("requests", ()):
            self._requests.setdefault(part.pop("job"), []).append(Request(**part))
        return [Event(**event) for event in message["events"]]


class Scheduler:
    """A scheduler for one run. Keep state here: the process serves many runs."""

    wants: tuple[str, ...] | None = None
    """The kinds of event to hear of; None means all but "started"."""

    cannot: tuple[str, ...] = ()
    """The features that make a run not applicable."""

    outlook = False
    """Has run times and completions sent with each ready job, which saves asking."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    @classmethod
    def hello(cls) -> Message:
        """Return the reply to the message that starts a run."""
        asked = {"wants": cls.wants, "cannot": cls.cannot, "outlook": cls.outlook, "packed": True}
        return {"protocol": PROTOCOL, **asked}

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


class Attempt:
    """A job at a resource, as the policy there sees it. It may also be a bundle, or a local user's job."""

    attempt: int
    """Its number, in order of arrival. A preempted job comes back with a new one."""
    job: int
    """The job's number, a bundle's first, or -1 for a local user's job."""
    cores: int
    estimate: float
    submit: float
    queued: float
    """When it arrived here."""
    start: float | None = None
    limit: float | None = None
    user = ""
    account = ""
    qos = ""
    reservation = ""
    array = ""
    throttle = 0
    held = 0.0
    shape = -1
    """On nodes, a number that is the same for attempts that need the same."""
    attributes: dict[str, Any] = {}  # noqa: RUF012 (never changed)
    """The job's other columns, with None for an empty cell."""

    def __repr__(self) -> str:
        return f"Attempt({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class Clusters(_Run):
    """One run, as its policy sees it: the Cluster of each resource at which a job has arrived."""

    def __init__(self, start: Message, exchange: Exchange) -> None:
        super().__init__(start, exchange)
        self.epoch: float = start["epoch"]
        self.unix_time: float = start["unix_time"]
        self.by_resource: dict[int, Cluster] = {}

    def update(self, message: Message) -> Cluster:
        """Take in a "schedule" message, and return the cluster that it is about."""
        if "description" in message:
            self.by_resource[message["resource"]] = Cluster(self, message["resource"], message["description"])
        cluster = self.by_resource[message["resource"]]
        cluster._update(message)
        return cluster


class Cluster:
    """One resource in one run: it has the queue, and takes the policy's decisions.

    Its times count from the beginning of the run. Adding epoch gives those of the
    tables, and adding unix_time gives dates.
    """

    def __init__(self, run: Clusters, number: int, resource: dict[str, Any]) -> None:
        self.params, self.seed, self.carbon = run.params, run.seed, run.carbon
        self.epoch, self.unix_time = run.epoch, run.unix_time
        self.number = number
        self.resource = resource
        self.now = 0.0
        self.awaits_end = False
        """A job will end so soon that only rounding parts that from now. The policy is called again then."""
        self.arrived: list[Attempt] = []
        """Those that have joined the queue since the last call."""
        self.left: list[Attempt] = []
        """Those that have ended, or were cancelled or lost, since the last call. They may be in arrived."""
        self._run = run
        self._has_nodes = "nodes" in resource
        self._queue: OrderedDict[int, Attempt] = OrderedDict()  # a dict is slow to find its first entry
        self._running: dict[int, Attempt] = {}
        self._shapes: list[list[Request]] = []
        self._free_cores = 0
        self._fitting: frozenset[int] = frozenset()
        # After some decisions only gridsweep knows what has room, or even what has started.
        self._knows_room = self._knows_starts = True

    @property
    def queue(self) -> list[Attempt]:
        """A new list of the waiting attempts, in order of arrival."""
        if not self._knows_starts:
            self._refresh()
        return list(self._queue.values())

    @property
    def head(self) -> Attempt | None:
        """The first of them."""
        if not self._knows_starts:
            self._refresh()
        return next(iter(self._queue.values()), None)

    @property
    def running(self) -> list[Attempt]:
        """A new list of the running attempts, in order of start."""
        if not self._knows_room:
            self._refresh()
        return list(self._running.values())

    @property
    def free_cores(self) -> int:
        """The cores that no attempt holds."""
        if not self._knows_room:
            self._refresh()
        return self._free_cores

    def fits(self, job: Attempt) -> bool:
        """Return whether a waiting attempt has room now."""
        if not self._knows_room:
            self._refresh()
        return job.shape in self._fitting if self._has_nodes else job.cores <= self._free_cores

    def requests(self, job: Attempt) -> list[Request]:
        """Return what an attempt asks of nodes: one request for each of the parts that start together."""
        return self._shapes[job.shape] if self._has_nodes else [Request(job.cores)]

    def free_nodes(self) -> list[dict[str, int]]:
        """Return the cores, memory and gpus that are free on each node."""
        return list(self._run._ask({"for": "nodes"}))

    def placement(self, job: Attempt) -> list[dict[str, int]]:
        """Return what an attempt holds of each of its nodes, or would get now."""
        return list(self._run._ask({"for": "placement", "attempt": job.attempt}))

    def start(self, job: Attempt, nodes: Iterable[int] | None = None) -> None:
        """Start a waiting attempt that fits. With the numbers of some nodes, it goes among those."""
        if self._knows_room and not self.fits(job):
            raise ValueError(f"{job} does not fit: {self._free_cores} cores are free")
        self._mark_started(job, self.now)
        self._free_cores -= job.cores
        if self._has_nodes:
            self._knows_room = False
        if nodes is None:
            self._run._decisions.append({"start": job.attempt})
        else:
            self._run._decisions.append({"start": job.attempt, "nodes": list(nodes)})

    def start_in_order(self, jobs: Iterable[Attempt], backfill: bool = False) -> None:
        """Start waiting attempts until one does not fit.

        With backfill, later ones then start if by their estimates they do not delay it, as under easy.
        """
        rest = iter(jobs)
        if self._has_nodes:
            order = [job.attempt for job in rest]
        else:
            for head in rest:
                if not self.fits(head):
                    break
                self.start(head)
            free = self._free_cores
            later = [job.attempt for job in rest if job.cores <= free] if backfill and free else None
            order = [head.attempt, *later] if later else []
        if order:
            self._run._decisions.append({"start_in_order": order, "backfill": backfill})
            self._knows_room = self._knows_starts = False

    def preempt(self, job: Attempt) -> None:
        """Stop a running attempt. Its work is lost, and its job joins the queue again after this call."""
        self._remove(job, {"preempt": job.attempt})

    def kill(self, job: Attempt) -> None:
        """End a running attempt, and its job as killed."""
        self._remove(job, {"kill": job.attempt})

    def reject(self, job: Attempt, cause: str | None = None) -> None:
        """End a waiting attempt, and its job as rejected. The user is told how many were, and the cause."""
        self._remove(job, {"reject": job.attempt, "cause": cause})

    def wake_at(self, time: float) -> None:
        """Ask to be called at a time. The request lapses at any earlier call."""
        self._run._decisions.append({"wake_at": time})

    def note(self, name: str, value: float | str, job: Attempt | None = None) -> None:
        """Keep a number or a text in the run's details."""
        self._run._decisions.append({"note": name, "value": value, "job": job.job if job else None})

    def _remove(self, job: Attempt, decision: Message) -> None:
        if not self._knows_starts:
            self._refresh()
        if self._running.pop(job.attempt, None) is None:
            self._dequeue(job)
        if job.start is not None:
            self._free_cores += job.cores
            self._knows_room = self._knows_room and not self._has_nodes
        self._run._decisions.append(decision)

    def _dequeue(self, job: Attempt) -> None:
        if self._queue.pop(job.attempt, None) is not job:
            raise ValueError(f"{job} is not waiting at {self.resource['name']}")

    def _mark_started(self, job: Attempt, time: float) -> None:
        self._dequeue(job)
        job.start = time
        self._running[job.attempt] = job

    def _refresh(self) -> None:
        self._take_state(self._run._ask({"for": "state"}))

    def _update(self, message: Message) -> None:
        self.now = message["time"]
        self.awaits_end = "awaits_end" in message
        self.arrived, self.left = [], []
        for parts in message.get("shapes", ()):
            self._shapes.append([Request(**part) for part in parts])
        for fields in message.get("arrived", ()):
            job = Attempt()
            job.__dict__ = fields
            self._queue[job.attempt] = job
            self.arrived.append(job)
        self._take_state(message)

    def _take_state(self, state: Message) -> None:
        for started in state.get("started", ()):
            job = self._queue.get(started["attempt"]) or self._running[started["attempt"]]
            job.cores = started["cores"]
            if job.start is None:
                self._mark_started(job, started["start"])
        for number in state.get("left", ()):
            self.left.append((self._running if number in self._running else self._queue).pop(number))
        self._free_cores = state["free_cores"]
        if self._has_nodes:
            self._fitting = frozenset(state.get("fitting", ()))
        self._knows_room = self._knows_starts = True


class Policy:
    """The queue policy of one resource in one run. Keep state here: the process serves many."""

    when = "waiting"
    """When schedule is called: while any job is "waiting", "always", or only if a waiting job "fits".

    The last saves time, and is for a policy that never preempts, kills or rejects.
    """

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster

    @classmethod
    def hello(cls) -> Message:
        """Return the reply to the message that starts a run."""
        return {"protocol": PROTOCOL, "when": cls.when}

    def schedule(self, cluster: Cluster) -> None:
        """Choose what starts, after an instant in which a job has arrived or left."""
        raise NotImplementedError

    def finish(self) -> None:
        """Note any values, now that every job has ended."""


class Ordered(Policy):
    """Starts jobs in the order of a score, with or without backfilling."""

    when = "fits"

    backfill = False
    """Lets later jobs pass the first that does not fit, if by their estimates they do not delay it."""

    static = False
    """States that a job's score never changes. It is then asked for once, which keeps a long queue cheap."""

    _sorted: _SortedQueue | None = None

    def score(self, job: Attempt) -> Any:
        """Return a number or tuple, which may change with time. The least is first; ties go by arrival."""
        raise NotImplementedError

    def schedule(self, cluster: Cluster) -> None:
        """Sort the queue, and start what may start."""
        if self.static:
            self._sorted = self._sorted or _SortedQueue(cluster._queue)
            self._sorted.add(
                list(zip(self._scores(cluster.arrived), (job.attempt for job in cluster.arrived)))
            )
        if not cluster.awaits_end:
            cluster.start_in_order(self._sorted or self._sort(cluster.queue), self.backfill)

    def _scores(self, jobs: list[Attempt]) -> list[Any]:
        scores = list(map(self.score, jobs))
        for job in itertools.compress(jobs, map(operator.ne, scores, scores)):
            raise ValueError(f"the score of {job} is NaN, which has no order")
        return scores

    def _sort(self, jobs: list[Attempt]) -> Iterator[Attempt]:
        return map(jobs.__getitem__, sorted(range(len(jobs)), key=self._scores(jobs).__getitem__))


class _SortedQueue:
    """The waiting attempts by their scores. One that waits no more is passed over, and later dropped."""

    def __init__(self, waiting: dict[int, Attempt]) -> None:
        self._waiting = waiting
        self._entries: list[tuple[Any, int]] = []
        self._first = 0  # none before it waits

    def add(self, entries: list[tuple[Any, int]]) -> None:
        if len(entries) > 100 or len(self._entries) > 2 * len(self._waiting):
            self._entries = sorted(entry for entry in self._entries + entries if entry[1] in self._waiting)
            self._first = 0
        else:
            for entry in entries:
                insort(self._entries, entry, self._first)

    def __iter__(self) -> Iterator[Attempt]:
        entries, waiting = self._entries, self._waiting
        while self._first < len(entries) and entries[self._first][1] not in waiting:
            self._first += 1
        return (job for at in range(self._first, len(entries)) if (job := waiting.get(entries[at][1])))


class Session:
    """Runs a class for one run after another: it takes each message, and gives the reply.

    It may have both a Scheduler and a Policy, and uses the one that a run asks for.
    With seed, each run first seeds the global generators of random and numpy.
    """

    def __init__(self, *kinds: type[Scheduler | Policy], exchange: Exchange, seed: bool = True) -> None:
        self._kinds, self._exchange, self._seed = kinds, exchange, seed

    def handle(self, message: Message) -> Message:
        """Return the reply to a message."""
        if message["type"] == "start":
            return self._start(message)
        return self._act(message)

    def _start(self, message: Message) -> Message:
        if self._seed:
            _generators.reset(message["seed"] or 0)
        wants_policy = message.get("role") == "policy"
        for kind in self._kinds:
            if wants_policy and issubclass(kind, Policy):
                self._clusters = Clusters(message, self._exchange)
                self._new_policy = kind
                self._policies: dict[int, Policy] = {}
                self._act = self._act_as_policy
                return kind.hello()
            if not wants_policy and issubclass(kind, Scheduler):
                self._grid = Grid(message, self._exchange)
                self._scheduler = kind(self._grid)
                self._act = self._act_as_scheduler
                return kind.hello()
        names = " or ".join(kind.__name__ for kind in self._kinds)
        role = "Policy" if wants_policy else "Scheduler"
        raise TypeError(f"the run needs a {role.lower()}, and {names} is not a subclass of gridsweep.{role}")

    def _act_as_scheduler(self, message: Message) -> Message:
        events = self._grid.update(message)
        if message["type"] == "end":
            self._scheduler.finish()
            return self._grid.last_reply()
        self._scheduler.decide(events)
        return self._grid.reply()

    def _act_as_policy(self, message: Message) -> Message:
        if message["type"] == "end":
            for _, policy in sorted(self._policies.items()):
                policy.finish()
            return self._clusters.last_reply()
        cluster = self._clusters.update(message)
        if "description" in message:
            self._policies[cluster.number] = self._new_policy(cluster)
        self._policies[cluster.number].schedule(cluster)
        return self._clusters.reply()


@functools.cache
def _seed_from_now_on() -> None:
    _generators.reset(0)  # for what a program draws before its first run
    sys.meta_path.insert(0, _generators)


@functools.cache
def _take_stdout() -> IO[bytes]:
    """Keep stdout for replies. All else that is printed, by a library or a child too, goes to stderr."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return replies


def serve(*kinds: type[Scheduler | Policy]) -> None:
    """Run a class for one run after another, until gridsweep closes the input."""
    _seed_from_now_on()
    channel = Channel(sys.stdin.buffer, _take_stdout())
    session = Session(*kinds, exchange=channel.exchange)
    while message := channel.read():
        channel.write(session.handle(message))


def _from_package(name: str) -> Any:
    """Give a copy of this module the rest of the installed package, such as run, which it hides."""
    missing = f"module 'gridsweep' has no attribute {name!r}"
    if name.startswith("_"):
        raise AttributeError(missing)
    here = os.path.realpath(os.path.dirname(__file__))
    spec = PathFinder.find_spec("gridsweep", [path for path in sys.path if os.path.realpath(path) != here])
    if not (spec and spec.loader and spec.origin and spec.submodule_search_locations):
        raise AttributeError(f"{missing}: {__file__} only serves classes; for the rest, install the package")
    copy = sys.modules[__name__ + ".protocol"] = sys.modules[__name__]
    vars(copy).update(__path__=spec.submodule_search_locations, __package__=__name__, __spec__=spec)
    exec(spec.loader.get_code("gridsweep"), vars(copy))  # type: ignore[attr-defined]
    return getattr(copy, name)


# A program may draw and print before it calls serve. gridsweep sets this variable for a command that it
# starts, so that importing the package changes nothing in any other process.
if os.environ.pop("GRIDSWEEP_PROTOCOL", None):
    _seed_from_now_on()
    _take_stdout()
if not __package__:  # the copy beside a program
    globals()["__getattr__"] = _from_package
