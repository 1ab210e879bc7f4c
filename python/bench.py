"""Times each way to use the package, at three sizes, beside a bare pipe. "just bench python" runs it."""

from __future__ import annotations

import os
import subprocess
import time
from functools import partial
from typing import Any, Callable

import numpy as np
import pandas as pd

import gridsweep

SIZES = (1_000, 20_000, 200_000)


def row(name: str, work: Callable[[int], object]) -> None:
    """Print the rate at each size, and the CPU time of both processes at the last. The best of two counts."""
    rates = []
    for size in SIZES:
        tries = []
        for _ in range(2):
            cpu, wall = sum(os.times()[:4]), time.perf_counter()
            work(size)
            tries.append((time.perf_counter() - wall, sum(os.times()[:4]) - cpu))
        wall, cpu = min(tries)
        rates.append(f"{size / wall:,.0f}")
    print(f"| {name} | {' | '.join(rates)} | {cpu / SIZES[-1] * 1e6:,.1f} |", flush=True)


def bare_pipe(trips: int) -> None:
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as echo:
        assert echo.stdin and echo.stdout
        for _ in range(trips):
            echo.stdin.write(b"0\n")
            echo.stdin.flush()
            echo.stdout.readline()


def stream(jobs: int, resources: int = 8) -> dict[str, Any]:
    workload = {"jobs": jobs, "deviation": 0.5, "gap": 0.3}
    return {"set": {"workload": workload, "platform": {"kind": "random", "resources": resources}}}


def log(jobs: int) -> dict[str, Any]:
    return {"set": {"workload": {"kind": "trace", "jobs": jobs, "load": 0.9}}}


def steps(sweep: dict[str, Any], count: int, **arguments: Any) -> None:
    with gridsweep.Env(sweep, **arguments) as env:
        ended = True
        for _ in range(count):
            if ended:
                env.reset()
            _, _, ended, _, _ = env.step(0)


def run(sweep: dict[str, Any], **classes: Any) -> pd.DataFrame:
    return gridsweep.run(sweep, progress=False, **classes).runs


def from_and_to_frames(jobs: int) -> pd.DataFrame:
    table = pd.DataFrame(
        {"submit": np.arange(jobs) * 12.0, "mi": np.random.default_rng(1).uniform(1, 2e4, jobs)}
    )
    return gridsweep.run({"record": ["jobs"], "set": {"workload.file": table}}, progress=False).jobs


def tiny_runs(count: int) -> pd.DataFrame:
    return run({"set": {"workload.jobs": 2}, "vary": {"workload.mean_mi": range(1, count + 1)}})


class MCT(gridsweep.Immediate):
    def choose(self, job: int) -> int | None:
        completions = self.grid.completions(job)
        return min(completions, key=completions.__getitem__, default=None)


class Shortest(gridsweep.Ordered):
    backfill = static = True

    def score(self, job: gridsweep.Attempt) -> float:
        return job.estimate


if __name__ == "__main__":
    print(f"| Each second | {' | '.join(f'Of {size:,}' for size in SIZES)} | CPU µs each |")
    print("| --- |" + " ---: |" * (len(SIZES) + 1))
    row("Round trips through `cat`", bare_pipe)
    row("Jobs under MCT as a class, in a stream", lambda jobs: run(stream(jobs), scheduler=MCT))
    row("Jobs under a policy as a class, backfilled", lambda jobs: run(log(jobs), policy=Shortest))
    row("`Env.step`, 8 resources", partial(steps, stream(20_000)))
    row("The same, in episodes of 100 steps", partial(steps, stream(100)))
    row("`Env.step`, 100 resources", partial(steps, stream(20_000, resources=100)))
    row("`Env.step`, a log's queue", partial(steps, log(5000), decide="queue"))
    row("Jobs from a DataFrame, and back into one", from_and_to_frames)
    row("Tiny runs, into a DataFrame", tiny_runs)
