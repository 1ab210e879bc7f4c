# Your scheduler, in scheduler.go, against some built-in ones.
#   go run . run FILE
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
            name: mine
            weight: 1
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
