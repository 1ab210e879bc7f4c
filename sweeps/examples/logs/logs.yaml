# Run this file in a folder of logs in SWF, such as those of the Parallel Workloads Archive:
#
#     gridsweep new mine.yaml --from logs
#     gridsweep run mine.yaml
#
# Each log is replayed on a machine of the size in its header. For intervals, add "replications: 10" and set
# workload.resample: true. If a header has no size, add a line such as "; MaxProcs: 128" to it.
include: [../../studies/parts/queue-policies.yaml]
title: Every queue policy on your logs
description: >-
  Each policy replays each log, and is compared with EASY. The mean hides starvation, so the 99th percentile and the longest wait
  stand beside it. A run time that is over its request is cut to the request. Where a job has no request, every policy knows
  its true run time; the last table counts such jobs.


  Backfilling is chaotic: a difference of a tenth in one replay may be chance. A log's own waits arose under its site's rules,
  so EASY may match them poorly. That limits what the results say of that site, and not of the policies on these jobs.
fitted:
  Predictive's constants: They were chosen on the log KTH-SP2 and on generated traces.

set:
  workload.map.runtime: "requested_time > 0 ? min(run_time, requested_time) : run_time"
vary:
  workload.file: "*.swf*"
  # Slurm's defaults take seconds on a thousand cores, and minutes on 100,000.
  # policy: {cases: {Slurm: {set: {platform.policy: slurm}}}}

# A ratio to a wait of 0 has no value, and one to a few seconds would swamp the other logs.
metrics:
  bounded_mean_wait: {value: "max(mean_wait, 60)", label: Mean wait, <<: &wait {unit: s, better: lower}}
  bounded_p99_wait: {value: "max(p99_wait, 60)", label: 99th percentile, <<: *wait}
  bounded_max_wait: {value: "max(max_wait, 60)", label: Longest wait, <<: *wait}

report:
  - labels: {p99_wait: 99th percentile, workload.file: Log}
  - table: All logs, as multiples of EASY's
    text: A log's figure of under a minute counts as a minute.
    metric: [mean_bounded_slowdown, bounded_mean_wait, bounded_p99_wait, bounded_max_wait]
    rows: policy
    over: workload.file
    baseline: {policy: EASY}
    show: ratio
    digits: 2

  - heading: Each log
  - table: Slowdown and waits
    metric: [mean_bounded_slowdown, mean_wait, p99_wait, max_wait]
    unit: h
    each: workload.file
    rows: policy
  - chart: What a lower slowdown costs the job that waits longest
    text: Among the policies that backfill.
    kind: scatter
    metric: [mean_bounded_slowdown, max_wait]
    unit: h
    omit: [{policy: [FCFS, SJF]}]
    each: workload.file
    points: policy
    log: y

  - heading: The jobs
  - table: Jobs dropped, cut or noted
    scope: reason
    metric: jobs
    where: {policy: EASY}
    rows: [workload.file, reason]
