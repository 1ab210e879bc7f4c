include: [parts/queue-policies.yaml]
title: "Queues: every policy on generated traces"
description: >-
  All the queue policies replay the same generated logs, ten of each scenario, and are compared with EASY.
  The mean hides starvation, so the 99th percentile and the longest wait stand beside it. For logs of your own, start from
  the template named logs.
assumed:
  Traces: >-
    They are generated, with traits that are typical of real logs and fitted to none. Four jobs in ten are like the one before,
    and from its user. Nothing else about a user tells a run time, so a predictor has little to learn.
fitted:
  Predictive's constants: They were chosen on the log KTH-SP2 and on traces from this generator, which is no independent test.

replications: 10
set:
  workload: {kind: trace, jobs: 5000}
vary:
  policy:
    cases:
      Slurm's defaults: {set: {platform.policy: slurm}}
  scenario:
    cases:
      Light: {set: {workload.load: 0.6}}
      Busy: {set: {workload.load: 0.8}}
      Full: {set: {workload.load: 0.95}}
      Large machine: {set: {workload: {load: 0.8, machine_cores: 1024, users: 200}}}
      Short jobs: {set: {workload: {load: 0.8, mean_run_time: 15min, max_run_time: 4h}}}
      Exact requests: {set: {workload: {load: 0.8, exact_estimates: true}}}

report:
  - labels: {p99_wait: 99th percentile}
  - table: All scenarios, as multiples of EASY's
    text: Each figure is a geometric mean over the scenarios and replications.
    metric: [mean_bounded_slowdown, mean_wait, p99_wait, max_wait]
    rows: policy
    over: scenario
    baseline: {policy: EASY}
    show: ratio
    digits: 2
  - chart: What a lower slowdown costs the job that waits longest
    text: For the scenario Busy, among the policies that backfill.
    kind: scatter
    metric: [mean_bounded_slowdown, max_wait]
    unit: h
    where: {scenario: Busy}
    omit: [{policy: [FCFS, SJF]}]
    points: policy
    log: y
  - claim: Predictive has a lower mean bounded slowdown than EASY, in each scenario
    metric: mean_bounded_slowdown
    less: {policy: Predictive}
    than: {policy: EASY}

  - heading: Each scenario
  - table: Slowdown and waits
    metric: [mean_bounded_slowdown, mean_wait, p99_wait, max_wait]
    unit: h
    each: scenario
    rows: policy

  - heading: Who pays
  - table: Mean wait by the job's cores
    text: For the scenario Busy.
    scope: size
    metric: mean_wait
    unit: h
    where: {scenario: Busy}
    rows: policy
    columns: size
