"""EASY backfilling at the broker of one fcfs pool of cores.

It gives the same schedule as the built-in easy policy.
"""

from __future__ import annotations

import gridsweep


class EASY(gridsweep.Scheduler):
    """Holds jobs back, and sends each at the moment when it may start."""

    wants = ("ready", "done")
    cannot = ("changes", "etc", "requirements")

    def __init__(self, grid: gridsweep.Grid) -> None:
        super().__init__(grid)
        self.free: int = grid.resources[0]["cores"]
        self.queue: list[int] = []
        self.estimate: dict[int, float] = {}
        self.expected_end: dict[int, float] = {}

    def cores(self, job: int) -> int:
        return self.grid.jobs[job].cores

    def decide(self, events: list[gridsweep.Event]) -> None:
        for event in events:
            if event.kind == "ready":
                self.queue.append(event.job)
                self.estimate[event.job] = self.grid.run_times(event.job)[0]
            elif self.expected_end.pop(event.job, None) is not None:
                self.free += self.cores(event.job)
        while self.queue and self.cores(self.queue[0]) <= self.free:
            self.start(self.queue[0])
        if len(self.queue) > 1 and self.free > 0:
            self.backfill()

    def start(self, job: int) -> None:
        self.queue.remove(job)
        self.free -= self.cores(job)
        self.expected_end[job] = self.grid.now + self.estimate.pop(job)
        self.grid.send(job, 0)

    def reservation(self) -> tuple[float, int]:
        """Return when the first job should fit, and the cores then left over."""
        spare, shadow = self.free - self.cores(self.queue[0]), self.grid.now
        for job, end in sorted(self.expected_end.items(), key=lambda item: item[1]):
            if spare >= 0 and end > shadow:
                break
            spare, shadow = spare + self.cores(job), max(shadow, end)
        return shadow, spare

    def backfill(self) -> None:
        shadow, spare = self.reservation()
        for job in self.queue[1:]:
            if self.cores(job) > self.free:
                continue
            if self.grid.now + self.estimate[job] <= shadow:
                self.start(job)
            elif self.cores(job) <= spare:
                spare -= self.cores(job)
                self.start(job)


if __name__ == "__main__":
    gridsweep.serve(EASY)
