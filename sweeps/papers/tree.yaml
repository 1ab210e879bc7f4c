title: "Tree: static heuristic task scheduling on a tree"
source: >-
  S. Selvarani, G. Sudha Sadhasivam and R. Kingsy Grace, "Static Heuristic Task Scheduling in Tree Based Environment".
description: >-
  Push-pull pushes a tree of resources level by level into one equivalent node, then groups jobs for the real nodes in the
  reverse order. The paper's one table of results is matched only by fitting on that same table, and never exercises the tree,
  so a study on random trees follows it.

fitted:
  Mean length: >-
    10 MI; the paper gives none. Fitted on Table 2 itself, with nothing held out: 9 or 11 misses a time by more than 4 s.
  Pull order: >-
    R2, R3, R1, R4, R5 fits Table 2 best of all orders. The reading of the pull that gives this order was chosen after the fit.
  network.bandwidth: For Table 2, the grouping paper's 500 a second, counted as bits.
  scheduler.slack: For Table 2, the grouping paper's 50 MI fits better than Figure 5's none, which gives the same groups but times up to 1.1 s off.
assumed:
  Cores: The grouping paper's for R1 to R5, which divide Table 1's totals exactly. R6 and R7 get no work, and have one each.
  Shape of the tree: The figures are lost. It follows the text of section 3.1, with R1 as n0, R2 as n1 and so on.
  Links: The paper gives no link costs. For Table 2, only the user's link takes time.
  Jobs: For Table 2, the grouping paper's generator, seed and message sizes.
  Random trees: All the settings of that study are ours.

notes:
  - title: Push and pull
    text: >-
      Each push takes the deepest master, and the last declared on a tie. Its equivalent speed always includes its own, though
      the paper's second push leaves that out. The pull reads the pushes backwards, and lists each one's children and then its
      master. A group is sized by a node's own speed, not its subtree's.
  - title: The linear programme
    text: >-
      As printed it has no objective, sums the time constraint over the nodes, and never uses the link costs. The scheduler
      tree-lp minimises the makespan, with one time constraint for each node and one outgoing link for each master.
      Table 2 shows no sign of it.
  - title: The baselines
    text: >-
      FCFS is not defined for several resources; here it visits them in turn, as declared. SJF, OPBHATA and OPCHATA hold jobs
      until a core is idle.
  - title: "Erratum: Figure 5"
    text: >-
      The listing overruns both loops, reuses each group's last job and cannot place an oversized job. The grouping paper's
      rule is used instead.
  - title: "Erratum: equation 4"
    text: It adds the times to submit and receive to a span that already contains them. Table 2 follows without that.
  - title: "Erratum: the 50-job run"
    text: >-
      The text sends its two groups to R1 and R2, but no order that starts so gives Table 2's group counts. It also calls 250 s
      of the ungrouped run computation: that is the overhead, 50 × 5 s.

studies:
  paper:
    title: The paper's seven nodes
    record: [details]
    set:
      workload: {kind: bag, mean_mi: 10, deviation: 0.1, java_seed: 1062348, in_bytes: 500, out_bytes: 500, bytes_deviation: 0.1}
      platform: {file: ../../data/platforms/tree.csv, policy: gridsim-time, overhead: 5}
      network: {model: serial, bandwidth: 62.5}
      scheduler: {granularity: 5, slack: 50, bundle_bytes: 1000}
    vary:
      workload.jobs: {from: 50, to: 250, step: 50}
      scheduler.name: [push-pull, grouping]
      scheduler.bundle: [true, false]
  random-trees:
    title: Random trees with real link costs
    replications: 30
    set:
      workload: {kind: bag, jobs: 400, mean_mi: 1000, deviation: 0.5}
      platform: {kind: tree, resources: 15, max_children: 3, min_cores: 1, max_cores: 4, min_mips: 100, max_mips: 1000,
                 min_bandwidth: 1MB/s, max_bandwidth: 10MB/s, min_latency: 0.01, max_latency: 0.01, overhead: 1}
      network.model: fair
      scheduler: {granularity: 5, slack: 50}
    vary:
      workload.in_bytes: [10kB, 1MB, 10MB]
      scheduler.name: [push-pull, grouping, tree-lp, round-robin, sjf, opbhata, opchata, min-min]

report:
  - labels: {workload.jobs: Gridlets, scheduler.bundle: Grouping, scheduler.name: Scheduler, dispatches: Groups, total_time: Process time}
    value_labels:
      scheduler.bundle: {true: With grouping, false: Without grouping}
      scheduler.name: {push-pull: Push-pull, grouping: FCFS}

  - heading: The tree
  - table: "Table 1: the resources"
    text: The total speeds are the paper's, and are inputs here. Their division into cores is assumed.
    <<: &one-run
      study: paper
      where: {workload.jobs: 250, scheduler.name: push-pull, scheduler.bundle: true}
    scope: resource
    metric: [total_mips, cores, mips, parent, pull_order]
    rows: resource
  - chart: "Figures 2 to 4: the tree and its pushes"
    <<: *one-run
    text: Each push turns a master and its leaves into one leaf, with the speed shown.
    kind: tree
  - table: The pushes
    <<: *one-run
    scope: step
    metric: [master, children, equivalent_mips]
    rows: step

  - heading: With and without grouping
  - table: "Table 2: simulation with and without grouping (fitted)"
    text: >-
      The mean length and the pull order were fitted on this same table, so a match is weak evidence. The ungrouped column is
      link time plus overhead, and is the same in any order.
    study: paper
    metric: [dispatches, total_time]
    where: {scheduler.name: push-pull}
    rows: workload.jobs
    columns: [scheduler.bundle, metric]
    omit: [{scheduler.bundle: false, metric: dispatches}]
    among: []
    published:
      source: Table 2 of the paper
      file: ../../data/published/tree.csv
      columns: {jobs: workload.jobs, grouped: scheduler.bundle, quantity: metric}
      values: {quantity: {groups: dispatches}}
      rows:
        - {workload.jobs: 200, scheduler.bundle: true, metric: total_time,
           because: "One time misses by about half a second. The clock at the first send is unknown, and moves these times by up to 1 s."}
  - chart: "Figure 6: push-pull with and without grouping"
    <<: &process-time {study: paper, kind: bar, metric: total_time, x: workload.jobs}
    where: {scheduler.name: push-pull}
    series: scheduler.bundle
  - chart: "Figure 7: FCFS with and without grouping"
    text: The paper prints no numbers for FCFS, so Figures 7 and 8 have nothing to be compared with.
    <<: *process-time
    where: {scheduler.name: grouping}
    series: scheduler.bundle
  - chart: "Figure 8: FCFS and push-pull, with grouping"
    <<: *process-time
    where: {scheduler.bundle: true}
    series: scheduler.name
  - claim: Grouping shortens the process time, under push-pull and under FCFS
    study: paper
    metric: total_time
    less: {scheduler.bundle: true}
    than: {scheduler.bundle: false}
  - claim: With grouping, push-pull is faster than FCFS
    study: paper
    metric: total_time
    where: {scheduler.bundle: true}
    less: {scheduler.name: push-pull}
    than: {scheduler.name: grouping}
    expect: fails
    because: >-
      The two differ only in the order of the first three resources. That saves a group at 50 Gridlets; beyond that the times
      are within 1 s, and mostly favour FCFS.
  - table: "Equations 1 to 4: where push-pull's time goes"
    text: >-
      Process time is the effective time plus the overhead. The first three columns are sums over all messages; they overlap,
      and lie within the effective time. Equation 1's communication time is submit plus receive, and equation 2 divides a
      group's times among its jobs. Grouping itself takes no simulated time.
    study: paper
    metric: [send_time, compute_time, receive_time, makespan, overhead_time, total_time]
    where: {scheduler.name: push-pull}
    rows: [scheduler.bundle, workload.jobs]
    among: []
    digits: 1
    labels: {send_time: Submit, compute_time: Compute, receive_time: Receive, makespan: Effective time}

  - heading: Random trees with real link costs
    text: >-
      This study is not in the paper. Each replication draws a tree of 15 nodes with 1 to 4 cores of 100 to 1000 MIPS, and links
      of 1 to 10 MB/s that transfers share. There are 400 jobs of 500 to 1500 MI, and a group carries all its jobs' input.
      The overhead is 1 s for each message.
  - labels: {workload.in_bytes: Input of a job, makespan: Time without overhead, total_time: Time with overhead}
    value_labels:
      workload.in_bytes: {10000: 10 kB, 1000000: 1 MB, 10000000: 10 MB}
      scheduler.name:
        {push-pull: Push-pull, grouping: FCFS with grouping, tree-lp: Linear programme, round-robin: FCFS, sjf: SJF,
         opbhata: OPBHATA, opchata: OPCHATA, min-min: Min-Min}
  - table: Time on random trees
    study: random-trees
    metric: [makespan, total_time]
    rows: scheduler.name
    columns: [metric, workload.in_bytes]
    digits: 0
  - chart: Time without overhead, relative to push-pull's
    text: >-
      Push-pull wins where a bar is above 1. It is blind to the links, whereas the schedulers that wait for an idle core send
      less down slow ones, and overlap sending with computing.
    <<: &relative {study: random-trees, kind: bar, baseline: {scheduler.name: push-pull}, x: workload.in_bytes, series: scheduler.name}
    metric: makespan
    marks: {Push-pull: 1}
  - chart: Time with overhead, relative to push-pull's
    text: Grouping saves most of the overhead, which outweighs the links until the inputs are large.
    <<: *relative
    metric: total_time
    marks: {Push-pull: 1}
  - claim: With overhead and inputs up to 1 MB, push-pull beats every scheduler that sends jobs singly
    study: random-trees
    metric: total_time
    where: {workload.in_bytes: [10kB, 1MB]}
    less: {scheduler.name: push-pull}
    than: {scheduler.name: [tree-lp, round-robin, sjf, opbhata, opchata, min-min]}
  - claim: Push-pull removes the defects of SJF, Min-Min, OPBHATA and OPCHATA, as section 3.2 says
    study: random-trees
    metric: total_time
    less: {scheduler.name: push-pull}
    than: {scheduler.name: [sjf, opbhata, opchata, min-min]}
    expect: fails
    because: With 10 MB inputs the links cost more than the overhead, and it loses to the three that wait for an idle core.
  - claim: On random trees, the pull order beats FCFS with grouping
    study: random-trees
    metric: total_time
    less: {scheduler.name: push-pull}
    than: {scheduler.name: grouping}
    expect: fails
    because: The pull changes only the order within a round, so each node still gets about the same share.
