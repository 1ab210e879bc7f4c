title: "Grouping: task scheduling for coarse-grained grid applications"
source: >-
  N. Muthuvelu, J. Liu and N. L. Soe, "Task Scheduling for Coarse-Grained Grid Application",
  Grid Computing and Distributed Systems Laboratory, The University of Melbourne.
description: >-
  Sending small jobs one by one costs more than running them, so the scheduler packs them into groups sized to each resource.
  The paper calls a job a Gridlet, a core a PE, and the total time SimTime.

fitted:
  Cores of R1 to R5: >-
    2, 2, 3, 8 and 3; the paper gives only each resource's total MIPS. First guessed with all the tables in view, those
    of R1 to R4 were derived again from Tables 1 and 3 alone, so Tables 4 to 7 test them.
    R5's come from Table 2, with nothing held out.
  Prices of R1 to R5: 100, 200, 300, 210 and 400 a second, from the costs in the same tables.
  network.bandwidth: Without grouping, Table 3 takes 1 s for each job of 500 bytes.
  Clock at the first send: >-
    1.362, 1.59 and 1.724 s with 3, 4 and 5 resources (simulator.start). It is subtracted again and matters only through
    rounding, but with 0 just 12 of the 116 costs match.
assumed:
  Cores of R6 to R9: One each, at no price. They appear only in Tables 8 to 11, which need only their total MIPS.
  Links and load: No latency, no resource link slower than the user's, and no local load.

notes:
  - title: A group runs on one core
    text: >-
      A group is sized for all the cores of its resource but runs on one of them, so it takes about cores × granularity seconds.
      It may exceed the capacity by 50 MI, as in the paper's listing.
  - title: Without grouping
    text: >-
      The paper has no listing for this. Its numbers follow if the same groups are formed and each job then goes alone to its
      group's resource, which is why those columns change with the granularity.
  - title: GridSim's rounding is part of the numbers
    text: >-
      Older jobs get larger shares, a job that is short by a rounding error stays up to 1 s longer, and cost is the time spent
      on the resource, shared or not. The policy gridsim-time does the same. Use the policy time for new studies.
  - title: "Erratum: four cells"
    text: >-
      One time in Table 1, and two times and a cost in Table 3, differ by at most 0.013%. They look like slips in copying:
      the other quantity of each run matches, and a real change of schedule moves the cost by tens or hundreds.
  - title: "Erratum: Tables 8 to 10 are one too low"
    text: >-
      The listing stores the index of the first round's last job as the count. That affects 83 of the 98 cells: all those
      with a second round.

set:
  workload: {kind: bag, java_seed: 1062348, in_bytes: 500, out_bytes: 500, bytes_deviation: 0.1}
  platform: {file: ../../data/platforms/grouping.csv, policy: gridsim-time}
  network: {model: serial, bandwidth: 500}
  scheduler: {name: grouping, slack: 50, bundle_bytes: 1000}

studies:
  short-jobs:
    title: Table 1
    record: [jobs]
    set: {workload: {jobs: 100, deviation: 0.1}, platform: {first: 3, overhead: 4}, scheduler.granularity: 10, simulator.start: 1.362}
    vary:
      workload.mean_mi: {from: 10, to: 100, step: 10}
  long-jobs:
    title: Table 2
    set: {workload: {jobs: 1000, deviation: 0.3}, platform: {first: 5, overhead: 10}, scheduler.granularity: 180, simulator.start: 1.724}
    vary:
      workload.mean_mi: {from: 50, to: 300, step: 50}
  with-and-without:
    title: Tables 3 to 7
    set: {workload: {mean_mi: 20, deviation: 0.1}, platform: {first: 4, overhead: 5}, simulator.start: 1.59}
    vary:
      workload.jobs: {from: 100, to: 1000, step: 100}
      scheduler.granularity: [5, 10, 15, 20, 25]
      scheduler.bundle: [true, false]
  first-round:
    title: Tables 8 to 11
    set: {workload: {mean_mi: 40, deviation: 0.2}, platform.overhead: 10}
    vary:
      workload.jobs: [100, 200, 300]
      platform.first: {from: 1, to: 9, step: 1}
      scheduler.granularity: {from: 10, to: 60, step: 10}

report:
  - labels:
      workload.jobs: Gridlets
      workload.mean_mi: Mean length (MI)
      scheduler.granularity: Granularity
      scheduler.bundle: Grouping
      platform.first: Resources
      dispatches: Groups
      total_time: SimTime
      first_round_jobs_as_printed: As the paper counts
      first_round_jobs: True count
    value_labels:
      scheduler.bundle: {true: With grouping, false: Without grouping}
      scheduler.granularity: {5: 5s, 10: 10s, 15: 15s, 20: 20s, 25: 25s, 30: 30s, 40: 40s, 50: 50s, 60: 60s}
      platform.first: {1: R1, 2: R1-R2, 3: R1-R3, 4: R1-R4, 5: R1-R5, 6: R1-R6, 7: R1-R7, 8: R1-R8, 9: R1-R9}

  - heading: "Experiment 1: jobs of various lengths"
  - table: "Table 1: 100 Gridlets with different lengths"
    text: R1 to R3, 10% deviation, a granularity of 10 s and an overhead of 4 s.
    study: short-jobs
    metric: [dispatches, total_time, cost]
    rows: workload.mean_mi
    published:
      <<: &printed
        file: ../../data/published/grouping.csv
        columns:
          jobs: workload.jobs
          mean_mi: workload.mean_mi
          deviation: workload.deviation
          granularity: scheduler.granularity
          overhead: platform.overhead
          resources: platform.first
          grouped: scheduler.bundle
          quantity: metric
        values: {quantity: {groups: dispatches}}
      source: Table 1 of the paper
      where: {table: 1}
      rows:
        - {workload.mean_mi: 50, metric: total_time, because: "The printed 152.04 was probably rounded twice, by way of 152.035."}
  - chart: "Figure 15: cost and SimTime of 100 Gridlets"
    study: short-jobs
    metric: [cost, total_time]
    x: workload.mean_mi
  - chart: The four groups of Table 1's first row
    text: A full group is sized for 10 s of its whole resource, but runs on one core for 20 s or more.
    kind: gantt
    study: short-jobs
    where: {workload.mean_mi: 10}
  - table: "Table 2: 1000 Gridlets with different lengths"
    text: >-
      R1 to R5, 30% deviation, a granularity of 180 s and an overhead of 10 s. The paper's costs above a million carry only
      seven digits, so they match within 0.5.
    study: long-jobs
    metric: [dispatches, total_time, cost]
    rows: workload.mean_mi
    published:
      <<: *printed
      source: Table 2 of the paper
      where: {table: 2}
      rows:
        - {workload.mean_mi: 100, metric: cost, tolerance: 0.5}
        - {workload.mean_mi: 150, metric: cost, tolerance: 0.5}
        - {workload.mean_mi: 200, metric: cost, tolerance: 0.5}
        - {workload.mean_mi: 250, metric: cost, tolerance: 0.5}
        - {workload.mean_mi: 300, metric: cost, tolerance: 0.5}
  - chart: "Figure 16: cost and SimTime of 1000 Gridlets"
    study: long-jobs
    metric: [cost, total_time]
    x: workload.mean_mi
  - claim: Longer Gridlets make more groups
    <<: &with-length {study: [short-jobs, long-jobs], increases_with: workload.mean_mi}
    metric: dispatches
  - claim: Longer Gridlets take longer
    <<: *with-length
    metric: total_time
  - claim: Longer Gridlets cost more
    <<: *with-length
    metric: cost

  - heading: "Experiment 2: with and without grouping"
    text: R1 to R4, a mean length of 20 MI, 10% deviation and an overhead of 5 s.
  - <<: &with-and-without
      study: with-and-without
      metric: [dispatches, total_time, cost]
      rows: workload.jobs
      columns: [scheduler.bundle, metric]
      omit: [{scheduler.bundle: false, metric: dispatches}]
      among: []
    table: "Table 3: a granularity of 5 s"
    where: {scheduler.granularity: 5}
    published:
      <<: *printed
      source: Table 3 of the paper
      where: {table: 3}
      rows:
        - {workload.jobs: 200, scheduler.bundle: false, metric: cost, because: The printed 70860.3 is probably a slip in the last digit.}
        - {workload.jobs: 400, scheduler.bundle: true, metric: total_time, because: The printed 260.00 was probably rounded to one decimal.}
        - {workload.jobs: 400, scheduler.bundle: false, metric: total_time, because: "The printed 2403.28 was probably cut, not rounded."}
  - <<: *with-and-without
    table: "Table 4: a granularity of 10 s"
    where: {scheduler.granularity: 10}
    published: {<<: *printed, source: Table 4 of the paper, where: {table: 4}}
  - <<: *with-and-without
    table: "Table 5: a granularity of 15 s"
    where: {scheduler.granularity: 15}
    published: {<<: *printed, source: Table 5 of the paper, where: {table: 5}}
  - <<: *with-and-without
    table: "Table 6: a granularity of 20 s"
    where: {scheduler.granularity: 20}
    published: {<<: *printed, source: Table 6 of the paper, where: {table: 6}}
  - <<: *with-and-without
    table: "Table 7: a granularity of 25 s"
    where: {scheduler.granularity: 25}
    published: {<<: *printed, source: Table 7 of the paper, where: {table: 7}}
  - chart: "Figure 17: SimTime with grouping, by granularity"
    study: with-and-without
    metric: total_time
    where: {scheduler.bundle: true}
    x: workload.jobs
    series: scheduler.granularity
  - claim: Grouping reduces SimTime
    study: with-and-without
    metric: total_time
    less: {scheduler.bundle: true}
    than: {scheduler.bundle: false}
  - claim: Without grouping, more Gridlets take longer
    <<: &with-number {study: with-and-without, where: {scheduler.bundle: false}, increases_with: workload.jobs}
    metric: total_time
  - claim: Without grouping, more Gridlets cost more
    <<: *with-number
    metric: cost
  - claim: The higher the granularity, the lower the SimTime
    study: with-and-without
    metric: total_time
    where: {scheduler.bundle: true}
    decreases_with: scheduler.granularity
    expect: fails
    because: >-
      It fails on the paper's own numbers: 300 Gridlets take 158.30 s at a granularity of 10 s and 241.16 s at 25 s.
      A larger group saves overhead, but runs longer on its one core.
  - table: Change in cost with grouping, in per cent, by granularity
    text: The paper says that the costs "do not differ much".
    study: with-and-without
    metric: cost
    baseline: {scheduler.bundle: false}
    show: change
    rows: workload.jobs
    columns: scheduler.granularity
    among: []
    digits: 1

  - heading: "Experiment 3: Gridlets within the granularity time"
    text: >-
      A mean length of 40 MI and 20% deviation. These tables count the Gridlets that are assigned in the first round of the
      resources. The paper's count is one too low whenever there is a second round, so the true count stands beside it.
      As in the paper, a column ends once one round takes every Gridlet.
  - <<: &first-round
      study: first-round
      metric: [first_round_jobs_as_printed, first_round_jobs]
      rows: platform.first
      columns: [metric, scheduler.granularity]
    table: "Table 8: Gridlets out of 100, by granularity"
    where: {workload.jobs: 100}
    omit:
      - {platform.first: [8, 9]}
      - {platform.first: [5, 6, 7], scheduler.granularity: [20, 30, 40, 50, 60]}
      - {platform.first: 4, scheduler.granularity: [50, 60]}
    published: {<<: *printed, source: Table 8 of the paper, where: {table: 8}}
  - <<: *first-round
    table: "Table 9: Gridlets out of 200, by granularity"
    where: {workload.jobs: 200}
    omit:
      - {platform.first: [8, 9], scheduler.granularity: 20}
      - {platform.first: [6, 7, 8, 9], scheduler.granularity: 30}
      - {platform.first: [5, 6, 7, 8, 9], scheduler.granularity: [40, 50, 60]}
    published: {<<: *printed, source: Table 9 of the paper, where: {table: 9}}
  - <<: *first-round
    table: "Table 10: Gridlets out of 300, by granularity"
    where: {workload.jobs: 300}
    omit:
      - {platform.first: [8, 9], scheduler.granularity: 30}
      - {platform.first: [7, 8, 9], scheduler.granularity: 40}
      - {platform.first: [6, 7, 8, 9], scheduler.granularity: 50}
      - {platform.first: [5, 6, 7, 8, 9], scheduler.granularity: 60}
    published: {<<: *printed, source: Table 10 of the paper, where: {table: 10}}
  - claim: A higher granularity puts no fewer Gridlets in the first round
    study: first-round
    metric: first_round_jobs
    increases_with: scheduler.granularity
    or_equal: true
  - claim: The Gridlets that Tables 8 to 10 count are processed within the granularity time
    text: Table 8 says that R1 to R4 process all 100 Gridlets in 20 s.
    study: first-round
    metric: makespan
    less: {workload.jobs: 100, platform.first: 4, scheduler.granularity: 20}
    than: 20
    expect: fails
    because: They are only assigned in the first round. Each group then runs on one core of its resource.
  - table: "Table 11: the length that each resource supports"
    <<: &capacities
      study: first-round
      scope: resource
      metric: capacity_mi
      where: {workload.jobs: 300, platform.first: 9}
    rows: resource
    columns: scheduler.granularity
    published:
      source: Table 11 of the paper
      file: ../../data/published/grouping.csv
      where: {table: 11}
      columns: {granularity: scheduler.granularity, resources: resource, quantity: metric}
  - chart: "Figure 18: the length that each resource supports"
    <<: *capacities
    kind: bar
    x: resource
    series: scheduler.granularity
