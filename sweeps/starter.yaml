# A sweep: every combination of the values under `vary` is simulated.
#   gridsweep plan FILE    checks it and counts its runs
#   gridsweep run FILE     runs it and writes the report
#   gridsweep list         shows every scheduler, parameter and metric
title: Three schedulers on a mixed grid

# Each replication draws a new workload, and every scheduler meets the same ones.
replications: 10
seed: 1

# Parameters that stay fixed. Nested and dotted keys mean the same.
set:
  workload:
    kind: bag                   # or file: jobs.csv, or an SWF or sacct log
    mean_mi: 50000              # a job's length, in millions of instructions
    deviation: 0.8              # lengths are uniform within 80% of the mean
    in_bytes: 1MB
  platform:
    kind: random                # or file: resources.csv, or one cluster: cores, mips
    resources: 8
  network.bandwidth: 1Gbit/s

# Parameters that vary: a list, or a range with a step or a factor.
vary:
  workload.jobs: {from: 50, to: 400, factor: 2}
  scheduler.name: [round-robin, mct, min-min]

# What the page shows. Without this section, a report is made up for you.
report:
  - table: Makespan
    metric: makespan
    rows: workload.jobs
    columns: scheduler.name
  - chart: Makespan by number of jobs
    metric: makespan
    x: workload.jobs
    series: scheduler.name
  - table: Against round robin
    metric: makespan
    rows: [workload.jobs, scheduler.name]
    baseline: {scheduler.name: round-robin}
  - claim: MCT finishes sooner than round robin
    metric: makespan
    less: {scheduler.name: mct}
    than: {scheduler.name: round-robin}
