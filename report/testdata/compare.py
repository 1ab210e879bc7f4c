"""Compare the schedulers in runs.parquet with the one tagged 'base', using SciPy."""

import json
import sys

import duckdb
import numpy as np
from scipy import stats  # type: ignore[import-untyped]

runs = duckdb.sql(
    "SELECT scheduler_tag, workload_jobs, replication, score FROM 'runs.parquet' ORDER BY ALL"
).fetchall()
tags = sorted({run[0] for run in runs})
scores = {tag: np.array([run[3] for run in runs if run[0] == tag]).reshape(2, -1) for tag in tags}
base = scores["base"]


def interval(sample: np.ndarray) -> list[float]:
    """Return the mean and the bounds of its 95% interval."""
    return [sample.mean(), *stats.ttest_1samp(sample, 0).confidence_interval()]


def holm(p: dict[str, float]) -> dict[str, float]:
    """Correct p-values by the definition of Holm's method."""
    ordered = sorted(p.values())
    return {
        tag: min(1, max((len(p) - i) * q for i, q in enumerate(ordered) if q <= own))
        for tag, own in p.items()
    }


others = [tag for tag in tags if tag != "base"]
ranks = stats.rankdata([scores[tag].mean(axis=1) for tag in tags], axis=0).mean(axis=1)
single_p = holm({tag: stats.ttest_rel(scores[tag][0], base[0]).pvalue for tag in others})
pooled_p = holm({tag: stats.ttest_1samp(np.log(scores[tag] / base).mean(axis=0), 0).pvalue for tag in others})
answer: dict[str, list[float]] = {}
for tag in others:
    for name, ours, theirs, p in [
        ("single", scores[tag][:1], base[:1], single_p),
        ("pooled", scores[tag], base, pooled_p),
    ]:
        answer[f"{name} {tag} value"] = interval(ours.mean(axis=0))
        answer[f"{name} {tag} difference"] = interval((ours - theirs).mean(axis=0))
        answer[f"{name} {tag} ratio"] = list(np.exp(interval(np.log(ours / theirs).mean(axis=0))))
        answer[f"{name} {tag} wins"] = [100 * (ours < theirs).mean()]
        answer[f"{name} {tag} p"] = [p[tag]]
    answer[f"pooled {tag} rank"] = [ranks[tags.index(tag)]]
json.dump(answer, sys.stdout)
