# Your scheduler, in scheduler.py, against some built-in ones.
#   gridsweep run FILE --allow-exec
#   gridsweep conform FILE --allow-exec    tests it on generated cases
title: My scheduler against MCT

# Each replication draws a new matrix of run times, and every scheduler meets the same ones.
replications: 20
set:
  workload: {kind: etc, jobs: 200, machines: 8}

vary:
  workload.consistency: [consistent, inconsistent]
  contender:
    cases:
      MCT: {set: {scheduler.name: mct}}
      Mine:
        set:
          scheduler:
            name: external
            command: [python3, scheduler.py]       # started in this file's folder
            files: [scheduler.py, gridsweep.py]    # its code and data
            # files_complete: true                 # it depends on nothing else, so reuse its runs
            params: {weight: 1}                    # any names; vary them as scheduler.params.weight
      Min-Min: {set: {scheduler.name: min-min}}

report:
  - table: Makespan against MCT
    metric: makespan
    rows: [workload.consistency, contender]
    baseline: {contender: MCT}
  - chart: Gap to the lower bound
    metric: gap
    x: workload.consistency
    series: contender
  - claim: Mine finishes sooner than MCT
    metric: makespan
    less: {contender: Mine}
    than: {contender: MCT}
