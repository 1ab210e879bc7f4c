title: "Heuristics: six ways to map tasks onto a grid"
source: R. Kaur, T. Kaur and H. Kaur, "Scheduling in Grid Computing Environment".
description: >-
  The paper describes OLB, MET, MCT, Min-Min, Max-Min and MaxStd, and a grid whose resources come and go. It prints no numbers,
  so this page tests what it says in words: on the 12 standard classes of run-time matrices, on a few long jobs, on
  workflows, and with failures and stale information. Sufferage, HEFT, CPOP and PEFT are added for comparison.

assumed:
  Workloads: >-
    All of them. The paper's "test problems" are taken to be the 12 classes of Braun et al. (2001), which it cites.
    They are drawn afresh by that method.
  Failures and information: The paper gives no rates, intervals or errors.

notes:
  - title: Order and ties
    text: The paper's "arbitrary order" is the order of arrival. Ties go to the first task, then the lowest machine.
  - title: The classes share their draws
    text: >-
      Within a replication, all 12 matrices are made from the same random numbers. High and low task heterogeneity then differ
      almost only in scale, so their gaps are nearly equal.
  - title: MaxStd
    text: Tasks are sorted once per batch, by the standard deviation of their run times, and then placed as by MCT.
  - title: Dependent tasks
    text: The paper says that the six apply to dependent tasks, but not how. Here they map each task once its parents have finished.
  - title: One broker
    text: The paper allows for several schedulers, but draws one. So does the simulator.

replications: 10

studies:
  classes:
    title: The 12 classes
    set:
      workload: {kind: etc, jobs: 512, machines: 16}
    vary:
      workload.consistency: [consistent, semi-consistent, inconsistent]
      workload.task_heterogeneity: [high, low]
      workload.machine_heterogeneity: [high, low]
      scheduler.name: [olb, met, mct, min-min, max-min, max-std, sufferage]
  long:
    title: A few long jobs
    set:
      workload: {kind: bag, jobs: 200, deviation: 0.5, long_factor: 20}
      platform: {kind: random, resources: 16, min_cores: 1, max_cores: 1, min_mips: 500, max_mips: 2000}
    vary:
      workload.long_share: [0, 0.01, 0.02, 0.05]
      scheduler.name: [min-min, max-min]
  skew:
    title: Ever more uneven tasks
    set:
      workload: {kind: etc, method: cvb, jobs: 200, machines: 16}
    vary:
      workload.task_spread: [0.5, 1, 2, 3, 4]
      scheduler.name: [min-min, max-min]
  workflows:
    title: Workflows
    set:
      workload: {kind: dag, jobs: 200, machines: 8}
    vary:
      workload.ccr: [0.1, 1, 5]
      scheduler.name: [olb, met, mct, min-min, max-min, max-std, heft, cpop, peft]
  churn:
    title: Failures
    set: &stream
      workload: {kind: etc, method: cvb, jobs: 400, machines: 8, mean_run_time: 100, gap: 20}
      scheduler.interval: 60
      launcher.detection: 30
      grid.mean_downtime: 2min
    vary:
      uptime:
        cases:
          No failures: {set: {grid.mean_uptime: 0}}
          1 hour: {set: {grid.mean_uptime: 1h}}
          15 min: {set: {grid.mean_uptime: 15min}}
          5 min: {set: {grid.mean_uptime: 5min}}
      scheduler.name: &six [olb, met, mct, min-min, max-min, max-std]
  stale:
    title: Stale reports
    set:
      <<: *stream
      grid.mean_uptime: 1h
      grid.local_load: 0.3
      grid.local_run_time: 5min
    vary:
      information.refresh: [0, 300, 1200]
      scheduler.name: *six
  estimates:
    title: Wrong estimates
    set: *stream
    vary:
      information.estimate_error: [0, 0.5, 1]
      scheduler.name: *six

report:
  - labels:
      scheduler.name: Heuristic
      workload.consistency: Consistency
      workload.task_heterogeneity: Task heterogeneity
      workload.machine_heterogeneity: Machine heterogeneity
      workload.long_share: Share of long jobs
      workload.task_spread: Variation among tasks
      workload.ccr: Transfer time / run time
      uptime: Mean time up
      information.refresh: Time between reports
      information.estimate_error: Error of estimates
    value_labels:
      workload.task_heterogeneity: {high: High task heterogeneity, low: Low task heterogeneity}
      workload.machine_heterogeneity: {high: "Machines: high", low: "Machines: low"}
      scheduler.name:
        {olb: OLB, met: MET, mct: MCT, min-min: Min-Min, max-min: Max-Min, max-std: MaxStd, sufferage: Sufferage, heft: HEFT, cpop: CPOP, peft: PEFT}

  - heading: The 12 classes
    text: >-
      512 tasks on 16 machines, with 10 matrices of each class. In a consistent matrix a machine that is faster for one task is
      faster for all. A gap of 0.2 means that the makespan is 20% above a bound that no schedule can beat.
  - chart: Gap to the lower bound
    kind: box
    study: classes
    metric: gap
    x: workload.consistency
    series: scheduler.name
    over: [workload.task_heterogeneity, workload.machine_heterogeneity]
    log: y
  - table: Gap in each class
    study: classes
    metric: gap
    each: workload.consistency
    rows: scheduler.name
    columns: [workload.task_heterogeneity, workload.machine_heterogeneity]
    digits: 2
  - claim: Max-Min never beats Min-Min on the 12 classes
    <<: &never {metric: makespan, less: {scheduler.name: min-min}, than: {scheduler.name: max-min}, or_equal: true, always: true}
    study: classes
  - claim: MCT is more successful than OLB
    study: classes
    metric: makespan
    less: {scheduler.name: mct}
    than: {scheduler.name: olb}
  - claim: MCT is more successful than MET
    study: classes
    metric: makespan
    less: {scheduler.name: mct}
    than: {scheduler.name: met}
    expect: fails
    because: >-
      On inconsistent matrices each task's fastest machine is a random one, so MET spreads the load by chance. With high machine
      heterogeneity, MCT's lead there is within the noise.
  - claim: Min-Min finishes sooner than MCT
    study: classes
    metric: makespan
    less: {scheduler.name: min-min}
    than: {scheduler.name: mct}

  - heading: A few long jobs
    text: >-
      The paper makes its claim about Max-Min for its own test problems. These two workloads, of 200 jobs on 16 machines, show
      where it stops holding.
  - chart: Machines that differ only in speed, and some jobs 20 times as long
    text: On such machines Max-Min is "longest job first", and leads even with no long jobs.
    study: long
    metric: gap
    x: workload.long_share
    series: scheduler.name
  - chart: Inconsistent matrices with ever more uneven tasks
    text: The variation is the standard deviation of the tasks' lengths over their mean. Above 1, a few tasks hold much of the work.
    study: skew
    metric: gap
    x: workload.task_spread
    series: scheduler.name
  - claim: "Beyond the paper: Max-Min never beats Min-Min when a few jobs are long"
    <<: *never
    study: long
    where: {workload.long_share: [0.01, 0.02, 0.05]}
    expect: fails
    because: Min-Min starts the long jobs last, and they run on alone. Max-Min starts them first and fits the short ones around them.

  - heading: Workflows
    text: >-
      Random workflows of 200 tasks on 8 machines. The six see only ready tasks; HEFT, CPOP and PEFT plan the whole graph.
      The bound leaves transfers out, so every gap grows with them.
  - table: Gap to the lower bound on workflows
    study: workflows
    metric: gap
    rows: scheduler.name
    columns: workload.ccr
    digits: 2
  - claim: "Beyond the paper: planning with HEFT finishes sooner than Min-Min on ready tasks"
    study: workflows
    metric: makespan
    less: {scheduler.name: heft}
    than: {scheduler.name: min-min}

  - heading: A grid that changes
    text: >-
      400 tasks of 100 s on average arrive every 20 s at 8 machines, and are mapped once a minute. A machine that fails loses its
      queue and stays down for 2 minutes on average. The launcher notices after 30 s and resubmits. A batch holds about
      three tasks, so MCT, Min-Min, Max-Min and MaxStd mostly agree, and their lines overlap.
  - chart: Turnaround as machines fail more often
    kind: line
    study: churn
    log: y
    metric: mean_turnaround
    x: uptime
    series: scheduler.name
  - table: Work lost to failures, by mean time up
    study: churn
    metric: lost_work
    omit: [{uptime: No failures}]
    rows: scheduler.name
    columns: uptime

  - heading: Stale and wrong information
    text: The same stream of tasks, with a scheduler that knows less.
  - chart: Turnaround as reports grow stale
    text: Local users take 30% of each machine, which fails once an hour. The scheduler learns of their jobs only from the reports.
    study: stale
    log: y
    metric: mean_turnaround
    x: information.refresh
    series: scheduler.name
  - chart: Turnaround as run-time estimates grow worse
    text: An error of 0.5 multiplies every estimate by a random factor with mean 1 and standard deviation 0.5.
    study: estimates
    metric: mean_turnaround
    x: information.estimate_error
    series: scheduler.name
