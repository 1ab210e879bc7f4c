title: "Strong schedulers: dual-beam and auto-grouping against the papers' schedulers"
description: >-
  A new heuristic that beats Min-Min has shown little, as Min-Min is far from the optimum. dual-beam searches for a mapping
  close to the lower bound, and auto-grouping chooses its own bundles. Both are deterministic: their budgets count work, not time.
fitted:
  The grouping paper's platform: Its cores and link are those fitted in the sweep named grouping.
assumed:
  ETC matrices and random platforms: They are generated. Braun et al.'s own twelve matrices are not shipped.

studies:
  matrices:
    title: ETC matrices of 512 tasks and 16 machines
    replications: 5
    set:
      workload: {kind: etc, jobs: 512, machines: 16}
      scheduler.effort: 0.1
    vary:
      workload.consistency: [consistent, semi-consistent, inconsistent]
      workload.machine_heterogeneity: [high, low]
      scheduler.name: [mct, min-min, max-min, max-std, sufferage, dual-beam]
  effort:
    title: Quality against effort
    replications: 5
    record: [scheduler_time]
    set:
      workload: {kind: etc, jobs: 512, machines: 16}
      scheduler.name: dual-beam
    vary:
      workload.consistency: [consistent, semi-consistent, inconsistent]
      scheduler.effort: [0.003, 0.01, 0.1, 1]
  paper:
    title: The setting of the grouping paper's Tables 3 to 7
    set:
      workload: {kind: bag, java_seed: 1062348, mean_mi: 20, deviation: 0.1, in_bytes: 500, out_bytes: 500, bytes_deviation: 0.1}
      platform: {file: ../../data/platforms/grouping.csv, first: 4, policy: gridsim-time, overhead: 5}
      network: {model: serial, bandwidth: 500}
      simulator.start: 1.59
      scheduler.bundle_bytes: 1000
    vary:
      workload.jobs: {from: 100, to: 1000, step: 100}
      scheduler.name: [grouping, auto-grouping]
      scheduler.granularity: [5, 10, 15, 20, 25]
  platforms:
    title: Random platforms and trees
    replications: 20
    set:
      workload: {kind: bag, jobs: 2000, mean_mi: 2000, deviation: 0.5, in_bytes: 1MB, out_bytes: 100kB}
      platform: {resources: 12, max_cores: 4, overhead: 0.2}
    vary:
      setting:
        cases:
          Flat: {set: {platform.kind: random}}
          Narrow uplink: {set: {platform.kind: random, network.bandwidth: 20MB/s}}
          Tree: {set: {platform.kind: tree}}
          Arrivals: {set: {platform.kind: random, workload: {burst: 100, gap: 8}}}
      scheduler.name: [grouping, auto-grouping]
      scheduler.granularity: {from: 1, to: 128, factor: 2}

report:
  - labels:
      scheduler.name: Scheduler
      scheduler.effort: Effort
      scheduler.granularity: Granularity
      workload.consistency: Consistency
      workload.machine_heterogeneity: Machine heterogeneity
      workload.jobs: Jobs
      setting: Setting

  - heading: dual-beam
    text: >-
      The gap is the makespan's excess over the lower bound, which lets tasks be split among machines. No schedule has a gap below 0,
      and the best is usually a little above it.
  - table: Gap to the lower bound, with a tenth of the default effort
    study: matrices
    metric: gap
    rows: [workload.machine_heterogeneity, scheduler.name]
    columns: workload.consistency
  - claim: dual-beam ends sooner than Min-Min on every matrix
    study: matrices
    metric: makespan
    less: {scheduler.name: dual-beam}
    than: {scheduler.name: min-min}
    always: true
  - claim: dual-beam is within 1% of the lower bound on every matrix
    study: matrices
    metric: gap
    less: {scheduler.name: dual-beam}
    than: 0.01
    always: true
  - chart: Gap against effort
    study: effort
    metric: gap
    x: scheduler.effort
    series: workload.consistency
    log: x
  - table: Gap and CPU time against effort
    study: effort
    metric: [gap, scheduler_time]
    rows: scheduler.effort
    over: workload.consistency
    among: []

  - heading: auto-grouping
    text: It has no granularity, so the same run stands beside each of the paper's.
  - table: Total time on the paper's platform
    study: paper
    metric: total_time
    rows: workload.jobs
    columns: [scheduler.name, scheduler.granularity]
  - claim: auto-grouping beats every granularity at every number of jobs
    study: paper
    metric: total_time
    less: {scheduler.name: auto-grouping}
    than: {scheduler.name: grouping}
  - chart: Total time against granularity on random platforms
    study: platforms
    metric: total_time
    x: scheduler.granularity
    series: scheduler.name
    panels: setting
    log: [x, y]
  - claim: auto-grouping beats every granularity on every random platform
    study: platforms
    metric: total_time
    less: {scheduler.name: auto-grouping}
    than: {scheduler.name: grouping}
    always: true
