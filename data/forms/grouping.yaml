# A starting point for gridsweep serve.
title: Grouping paper
about: This began as the first row of the grouping paper's Table 3, with the paper's seed, network and GridSim policy.
resources: ../platforms/grouping.csv
only: [R1, R2, R3, R4]
beside: scheduler.bundle
ask:
  workload.jobs: 100
  workload.mean_mi: 20
  workload.deviation: 0.1
  platform.overhead: 5
  scheduler.name: grouping
  scheduler.granularity: 5
  scheduler.bundle: true
set:
  workload.java_seed: 1062348
  workload.in_bytes: 500
  workload.out_bytes: 500
  workload.bytes_deviation: 0.1
  platform.policy: gridsim-time
  network.model: serial
  network.bandwidth: 500
  simulator.start: 1.59
  scheduler.bundle_bytes: 1000
