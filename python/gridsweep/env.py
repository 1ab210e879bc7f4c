"""A Gymnasium environment whose agent is a sweep's scheduler, or its queue policy."""

from __future__ import annotations

import dataclasses
import json
import operator
import sys
import weakref
from collections.abc import Mapping
from typing import Any, Callable, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _program
from ._sweep import Request, Sweep
from .errors import InputError, RunError
from .protocol import Message

try:
    import gymnasium
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        "gridsweep.Env needs Gymnasium: pip install gymnasium", name="gymnasium"
    ) from missing

_LARGEST = 1e30
"""The program observes nothing greater."""
_USUAL_SLOTS, _MOST_SLOTS = 32, 100_000
_METRICS = {"resource": "makespan", "queue": "mean_wait"}
_ID = "gridsweep/Env-v0"


class _Layout:
    """Where a state's columns are, and what the numbers in its columns of text stand for."""

    def __init__(self, columns: list[str], texts: list[str], labels: list[str]) -> None:
        self.columns, self.labels = columns, labels
        self.places = {name: place for place, name in enumerate(columns)}
        self.texts = {self.places[name] for name in texts}
        for place, name in sorted(enumerate(columns), key=operator.itemgetter(1)):
            self.places.setdefault(name.partition(".")[2] or name, place)


class State:
    """What is known at a decision: a table with a row for each action. state[name] is a column of it."""

    __slots__ = ("_layout", "_table", "action", "mask", "metrics", "previous", "reward", "time")

    def __init__(self, layout: _Layout, table: NDArray[np.float64], time: float) -> None:
        self._layout, self._table = layout, table
        self.time = time
        """Seconds since the run began. At its end, the time of the last decision."""
        self.mask: NDArray[np.int8] = table[:, 0].astype(np.int8)
        """1 for each action that is allowed. The rows of the others are 0, or "" for text."""
        self.previous: State | None = None
        self.action: int | None = None
        """What was done in the previous state."""
        self.reward = 0.0
        """The default reward for that."""
        self.metrics: dict[str, float] | None = None
        """The run's metrics, once it has ended."""

    @property
    def columns(self) -> list[str]:
        """The names of the columns. An attribute is job.NAME or resource.NAME, and NAME if that is free."""
        return list(self._layout.columns)

    def __getitem__(self, name: str) -> NDArray[Any]:
        place = self._layout.places.get(name)
        if place is None:
            raise KeyError(f"no column is named {name!r}; there are {', '.join(self.columns)}")
        column = self._table[:, place]
        if place in self._layout.texts:
            return np.array([self._layout.labels[int(number)] for number in column.tolist()])
        return column.copy()


class Env(gymnasium.Env[Any, Any]):
    """Each episode is one run of a sweep, and each step one decision. docs/python.md has the details.

    decide: "resource" chooses where each job goes; "queue" chooses which waiting job is next.
    reward: a metric, whose negative the rewards add up to, or a function of the State.
    observation: a function of the State. Without observation_space, it must return arrays of one shape.
    slots: how many of the first waiting jobs a queue's agent chooses from; by default 32.
    set, allow_exec: as for run.
    """

    metadata: dict[str, Any] = {"render_modes": []}  # noqa: RUF012 (Gymnasium declares it so)

    state: State
    """The present state, from the first reset on."""

    def __init__(
        self,
        sweep: Sweep,
        decide: Literal["resource", "queue"] = "resource",
        *,
        reward: str | Callable[[State], float] | None = None,
        observation: Callable[[State], Any] | None = None,
        observation_space: gymnasium.Space[Any] | None = None,
        slots: int | None = None,
        set: Mapping[str, Any] | None = None,
        allow_exec: bool = False,
        render_mode: None = None,
    ) -> None:
        if decide not in _METRICS:
            raise ValueError(f'decide must be "resource" or "queue", not {decide!r}')
        if slots is not None and decide != "queue":
            raise ValueError('slots counts waiting jobs, so it needs decide="queue"')
        if slots is not None and not 1 <= slots <= _MOST_SLOTS:
            raise ValueError(f"slots must be from 1 to {_MOST_SLOTS}, not {slots}")
        if observation is None and observation_space is not None:
            raise ValueError("observation_space describes an observation of your own; pass that too")
        arguments: dict[str, Any] = dict(sweep=sweep, decide=decide, reward=reward, observation=observation)
        arguments.update(observation_space=observation_space, slots=slots, set=set, allow_exec=allow_exec)
        self.spec = dataclasses.replace(gymnasium.spec(_ID), kwargs=arguments)

        self._metric = reward if isinstance(reward, str) else _METRICS[decide]
        self._own_reward = None if isinstance(reward, str) else reward
        self._own_observation = observation
        self._request = Request(sweep, set, allow_exec)
        if self._request.classes:
            raise InputError("an Env cannot run a class; serve it as a command")
        slots = int(slots or _USUAL_SLOTS)
        self._request.fields["env"] = {"decide": decide, "slots": slots, "metric": self._metric}
        self._link: _program.Link | None = None
        self._is_deciding = False
        ready = self._connect()
        _program.warn(ready["notices"] or (), stacklevel=2)

        self.runs: int = ready["runs"]
        """The number of the sweep's distinct runs, not counting replications."""
        self.columns: list[str] = ready["observed"]
        """The columns of the default observation."""
        self._sign: int = ready["sign"]
        self._actions: int = ready["actions"]
        self._seed: int = ready["seed"]
        self._first_run = self._episodes = 0
        self.action_space = gymnasium.spaces.Discrete(self._actions)
        if observation is None:
            shape = self._actions, len(self.columns)
            observation_space = gymnasium.spaces.Box(0, _LARGEST, shape, np.float64)
        elif observation_space is None:
            observation_space = self._infer_space(observation)
        self.observation_space = observation_space

    def _infer_space(self, observe: Callable[[State], Any]) -> gymnasium.Space[Any]:
        self._begin({"run": 0, "seed": self._seed, "replication": 0})
        self._is_deciding = False
        first = np.asarray(observe(self.state))
        if first.dtype.kind not in "biuf":
            raise TypeError("this observation is not an array of numbers, so it needs an observation_space")
        dtype: Any = np.float32 if first.dtype == np.float32 else np.float64
        self._own_observation = lambda state: np.array(observe(state), dtype, ndmin=1)
        return gymnasium.spaces.Box(-_LARGEST, _LARGEST, first.shape or (1,), dtype)

    def _connect(self) -> Message:
        self._link = link = _program.Link(self._request.fields, self._request.working)
        self._disconnect = weakref.finalize(self, link.close)
        self._labels = [""]
        try:
            return link.parse(link.reader.readline())
        except BaseException:
            self.close()
            raise

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begin an episode, and say in info which run, seed and replication it is.

        A seed replaces the sweep's, and starts at run seed % runs. Without one, the next run follows, and
        after them all the next replication. options may name the "run" and the "replication".
        """
        super().reset(seed=seed)
        if seed is not None:
            self._seed, self._first_run, self._episodes = seed % 2**63, seed, 0
        episode = {
            "run": (self._first_run + self._episodes) % self.runs,
            "replication": self._episodes // self.runs,
        }
        limits = {"run": self.runs, "replication": 2**31}
        for name, value in (options or {}).items():
            if name not in limits:
                raise ValueError(f'options may name the "run" and the "replication", not {name!r}')
            episode[name] = operator.index(value)
            if not 0 <= episode[name] < limits[name]:
                raise ValueError(f"options[{name!r}] must be from 0 to {limits[name] - 1}, not {value}")
        episode["seed"] = self._seed
        self._episodes += 1
        self._begin(episode)
        return self._observe(self.state), {"action_mask": self.state.mask.copy(), **episode}

    def _begin(self, episode: dict[str, int]) -> None:
        if self._link is None:
            self._connect()
        self._rewarded = 0.0
        self.state = self._exchange(json.dumps(episode).encode() + b"\n")
        self._rewarded = self.state.reward = 0.0  # what has built up so far goes to the first step

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take an action. One that is masked stands for the first that is allowed."""
        if not self._is_deciding:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset")
        chosen, before = operator.index(action), self.state
        if not 0 <= chosen < self._actions:
            raise ValueError(f"the action must be from 0 to {self._actions - 1}, not {chosen}")
        if not before.mask[chosen]:
            chosen = int(before.mask.argmax())
        self.state = state = self._exchange(b"%d\n" % chosen)
        state.previous, state.action, before.previous = before, chosen, None
        info: dict[str, Any] = {"action_mask": state.mask.copy()}
        if state.metrics is not None:
            info["metrics"] = dict(state.metrics)
        reward = state.reward if self._own_reward is None else float(self._own_reward(state))
        return self._observe(state), reward, state.metrics is not None, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the mask, for libraries that ask for it by this name."""
        return self.state.mask.astype(np.bool_)

    def close(self) -> None:
        """Stop the program. A later reset starts it again."""
        self._link, self._is_deciding = None, False
        self._disconnect()

    def _observe(self, state: State) -> Any:
        if self._own_observation is None:
            return state._table[:, : len(self.columns)].copy()
        return self._own_observation(state)

    def _exchange(self, line: bytes) -> State:
        """Send a reset or an action, and return the state that follows."""
        link = self._link
        assert link is not None
        try:
            link.write(line)
            while not (answer := link.readline()).startswith(b"#"):
                message = link.parse(answer)
                if message["type"] in ("end", "failed"):
                    break
                self._take(message)
            else:
                values = np.frombuffer(link.reader.read(int(answer[1:])), "<f8")
                state = State(self._layout, values[2:].reshape(self._actions, -1), values.item(0))
                self._is_deciding = True
                return self._reward(state, values.item(1))
        except BaseException:  # such as Ctrl-C, after which the two would be out of step
            self.close()
            raise
        self._is_deciding = False
        if message["type"] == "failed":
            raise RunError(message["text"])
        if line.startswith(b"{"):
            raise RunError("the run ended without a decision for the agent: no job could run")
        return self._end(message)

    def _take(self, message: Message) -> None:
        if message["type"] == "label":
            self._labels.append(message["text"])
        elif message["type"] == "columns":
            self._layout = _Layout(message["columns"], message["texts"], self._labels)
        else:
            print(message["text"], file=sys.stderr)

    def _reward(self, state: State, metric: float) -> State:
        """Give a state the growth of the metric, or of its estimate, since the last."""
        state.reward, self._rewarded = self._sign * (metric - self._rewarded), metric
        return state

    def _end(self, message: Message) -> State:
        _program.warn(message["notices"] or (), stacklevel=4)
        state = State(self._layout, np.zeros_like(self.state._table), self.state.time)
        state.metrics = {name: float(value) for name, value in message["metrics"].items()}
        if self._metric not in state.metrics and self._own_reward is None:
            raise RunError(f"the reward's metric, {self._metric}, has no value in this run")
        return self._reward(state, state.metrics.get(self._metric, self._rewarded))


if _ID not in gymnasium.registry:
    gymnasium.register(_ID, f"{__name__}:Env")
