title: "Rules: rule-based scheduling of jobs submitted together"
source: S. Singh, "Rule Based Grid Scheduling in Static Job Submission Environment".
description: >-
  Four rules send each job to the resource that would complete it soonest. The paper's jobs were listed only in a figure that
  is lost, so its Table 2 cannot be reproduced, and no list is fitted to it. This page shows the printed numbers beside the
  gains that the rules give on random workloads.

assumed:
  Workloads: All of them. The mean length, 2.75 million MI, only scales the times, and changes no gain.
  Resources: One core each, first come first served, with no delay on the links, as rule 3's formula implies.

notes:
  - title: The rules are minimum completion time
    text: >-
      They are tried from 1 to 4, against every other resource, and the first match wins. Rule 1 means the fastest resource of
      all, not of the idle ones. Rules 1 and 2 are then special cases of rule 3, and only label the decision. Rule 4 chooses
      among the resources tied for the earliest completion.
  - title: Why no job list is fitted
    text: Four numbers do not determine one. Different lists of 6, 8 and 10 jobs each give all four.
  - title: "Erratum: 21.92%"
    text: Table 2's own numbers give 21.93%.

set:
  workload: {kind: bag, mean_mi: 2750000}
  platform.file: ../../data/platforms/rules.csv
vary:
  scheduler.name: [round-robin, rules]

studies:
  example:
    title: One example
    record: [jobs]
    set: {workload: {jobs: 10, deviation: 0.8}}
  gains:
    title: Random workloads
    replications: 100
    vary:
      workload.jobs: [6, 10, 30, 100]
      lengths:
        cases:
          Uniform ±20%: {set: {workload.deviation: 0.2}}
          Uniform ±80%: {set: {workload.deviation: 0.8}}
          Exponential: {set: {workload.distribution: exponential}}

report:
  - labels: {scheduler.name: Approach, workload.jobs: Jobs, lengths: Lengths, mean_turnaround: Average turnaround, makespan: Completion time}
    value_labels:
      scheduler.name: {round-robin: Round robin, rules: Rule based}

  - heading: The paper's result
  - table: "Table 1: the resources"
    study: example
    scope: resource
    metric: [mips, cores]
    where: {scheduler.name: rules}
    rows: resource
  - table: "Table 2: the printed numbers, beside our example's"
    text: >-
      The example has ten jobs, uniform within 80% of 2.75 million MI: the first workload that this sweep's seed gives.
      The paper's "non rule based approach" is round robin.
    study: example
    metric: [mean_turnaround, makespan]
    rows: scheduler.name
    published:
      source: Table 2 of the paper
      file: ../../data/published/rules.csv
      columns: {scheduler: scheduler.name, quantity: metric}
      values: {scheduler: {rule-based: rules}}
      compare: false
      because: The paper's job list is lost, so its numbers come from other jobs than ours.

  - heading: Gains over round robin
    text: >-
      100 workloads of each size and spread. The paper reports a gain of 21.92% in average turnaround, and its Table 2 gives
      38.2% in completion time. Gains so large need very uneven jobs, and few of them.
  - chart: Where 21.92% falls among the gains in average turnaround
    <<: &distribution
      <<: &gains {study: gains, baseline: {scheduler.name: round-robin}, show: gain}
      kind: box
      x: workload.jobs
      series: lengths
    metric: mean_turnaround
    marks: {Published: 21.92}
  - chart: Where 38.2% falls among the gains in completion time
    <<: *distribution
    metric: makespan
    marks: {Published: 38.2}
  - table: Percentiles of the gain, in per cent
    text: A negative gain is a workload on which round robin does better.
    <<: *gains
    metric: [mean_turnaround, makespan]
    statistic: [p5, median, p95]
    rows: [lengths, workload.jobs]
    columns: [metric, statistic]
    digits: 1
  - claim: With 10 jobs or more, the rules shorten the average turnaround
    <<: &beats-round-robin {study: gains, less: {scheduler.name: rules}, than: {scheduler.name: round-robin}}
    metric: mean_turnaround
    where: {workload.jobs: [10, 30, 100]}
  - claim: With 10 jobs or more, the rules shorten the completion time
    <<: *beats-round-robin
    metric: makespan
    where: {workload.jobs: [10, 30, 100]}
  - claim: With 6 jobs, the rules shorten the average turnaround
    <<: *beats-round-robin
    metric: mean_turnaround
    where: {workload.jobs: 6}
    expect: fails
    because: They do for uneven jobs. Six nearly equal ones mostly go two to a resource under either approach.
  - claim: The rules shorten the average turnaround by about 21.92%
    text: Tested as a mean gain of at least 20%.
    <<: *beats-round-robin
    metric: mean_turnaround
    by: 20%
    expect: fails
    because: Gains so large come only from single workloads of few and very uneven jobs.

  - heading: The example, job by job
  - table: The example's jobs, and the rule that placed each
    study: example
    scope: job
    metric: [rule, run_time, turnaround]
    where: {scheduler.name: rules}
    rows: job
    digits: {run_time: 1, turnaround: 1}
  - chart: "Figure 3: turnaround under round robin"
    <<: &turnaround {study: example, kind: bar, scope: job, metric: turnaround, x: job}
    where: {scheduler.name: round-robin}
  - chart: "Figure 4: turnaround under the rules"
    <<: *turnaround
    where: {scheduler.name: rules}
  - chart: "Figure 5: both turnarounds"
    <<: *turnaround
    series: scheduler.name
  - chart: The example's schedule
    kind: gantt
    study: example
    each: scheduler.name
  - table: Jobs placed by each rule, in the random workloads
    text: Rule 4 needs an exact tie, which drawn lengths do not give.
    study: gains
    metric: [rule_1_jobs, rule_2_jobs, rule_3_jobs, rule_4_jobs]
    where: {scheduler.name: rules}
    over: lengths
    rows: workload.jobs
    digits: 1
