#!/usr/bin/env python3
"""Write a seeded jobs.csv and resources.csv, which gridsweep and bag.cpp both read."""

from __future__ import annotations

import argparse
import bisect
import itertools
import math
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

MEAN_MI = 50_000
T = TypeVar("T")


class Resource(NamedTuple):
    cores: int
    mips: int
    policy: str
    bandwidth: int
    latency: float


class Job(NamedTuple):
    submit: float
    mi: int
    in_bytes: int
    out_bytes: int
    resource: int


class Generator:
    """Uses only random.random(), whose stream is the same in every Python 3."""

    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed).random

    def pick(self, options: list[T]) -> T:
        return options[int(self.draw() * len(options))]

    def around(self, mean: int) -> int:
        """Return a whole number, uniform on 0.1 to 1.9 times the mean."""
        value = round(mean * (0.1 + 1.8 * self.draw()))
        return max(1, value) if mean else 0

    def resource(self, policy: str) -> Resource:
        either = self.pick(["time", "space"])  # always drawn, so the policy changes nothing else
        return Resource(
            self.pick([1, 2, 4, 8, 16]),
            self.pick([250, 500, 1000, 1500, 2000]),
            either if policy == "mixed" else policy,
            self.pick([12_500_000, 62_500_000, 125_000_000]),
            self.pick([0.001, 0.005, 0.02, 0.05]),
        )

    def jobs(self, resources: list[Resource], options: argparse.Namespace) -> Iterator[Job]:
        power = list(itertools.accumulate(r.cores * r.mips for r in resources))
        now = 0.0
        for _ in range(options.jobs):
            gap = -math.log(1.0 - self.draw())
            if options.load > 0:
                now += gap * MEAN_MI / (options.load * power[-1])
            yield Job(
                round(now, 6),
                self.around(MEAN_MI),
                self.around(options.in_bytes),
                self.around(options.out_bytes),
                bisect.bisect_right(power, self.draw() * power[-1]),
            )


def write(path: Path, header: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> None:
    with path.open("w", newline="\n") as file:
        file.writelines(",".join(map(str, row)) + "\n" for row in itertools.chain([header], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=10_000)
    parser.add_argument("--resources", type=int, default=100)
    parser.add_argument("--policy", choices=["time", "space", "mixed"], default="time")
    parser.add_argument("--load", type=float, default=0.9, help="offered CPU load; 0 submits all at time 0")
    parser.add_argument("--in-bytes", type=int, default=10_000_000, help="mean input size; 0 for none")
    parser.add_argument("--out-bytes", type=int, default=2_000_000, help="mean output size; 0 for none")
    options = parser.parse_args()

    generator = Generator(options.seed)
    resources = [generator.resource(options.policy) for _ in range(options.resources)]
    options.folder.mkdir(parents=True, exist_ok=True)
    write(options.folder / "resources.csv", Resource._fields, resources)
    write(options.folder / "jobs.csv", Job._fields, generator.jobs(resources, options))


if __name__ == "__main__":
    main()
