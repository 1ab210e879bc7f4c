# A starting point for gridsweep serve.
title: Tree paper
about: This began as the second row of the tree paper's Table 2, with the paper's seed, network and GridSim policy.
resources: ../platforms/tree.csv
beside: scheduler.bundle
ask:
  workload.jobs: 100
  workload.mean_mi: 10
  workload.deviation: 0.1
  platform.overhead: 5
  scheduler.name: push-pull
  scheduler.granularity: 5
  scheduler.bundle: true
set:
  workload.java_seed: 1062348
  workload.in_bytes: 500
  workload.out_bytes: 500
  workload.bytes_deviation: 0.1
  platform.policy: gridsim-time
  network.model: serial
  network.bandwidth: 62.5
  scheduler.bundle_bytes: 1000
