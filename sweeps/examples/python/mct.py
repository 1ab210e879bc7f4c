"""Minimum Completion Time: the same schedule as the built-in mct."""

from __future__ import annotations

import gridsweep


class MCT(gridsweep.Immediate):
    """Sends each job to the resource where it would complete first."""

    def choose(self, job: int) -> int | None:
        completions = self.grid.completions(job)
        return min(completions, key=completions.__getitem__, default=None)


if __name__ == "__main__":
    gridsweep.serve(MCT)
