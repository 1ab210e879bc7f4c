"""A scheduler to start from. gridsweep.py, beside it, speaks the protocol."""

from __future__ import annotations

import gridsweep


class Mine(gridsweep.Immediate):
    """Like MCT, but reluctant to use a resource on which the job runs slowly."""

    def choose(self, job: int) -> int | None:
        """Return the job's resource. Your rule goes here."""
        weight: float = self.grid.params.get("weight", 1)
        completion = self.grid.completions(job)  # only the resources that can run the job
        run_time = self.grid.run_times(job)
        return min(completion, key=lambda r: completion[r] + weight * run_time[r], default=None)


if __name__ == "__main__":
    gridsweep.serve(Mine)
