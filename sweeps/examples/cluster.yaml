# What if we backfilled differently, or had 20% more cores?
# For a log of your own, replace the workload with {file: your.swf.gz, resample: true}.
title: "Cluster: backfilling and more cores on a generated trace"
description: >-
  Five thousand parallel jobs with users' over-estimates and a daily cycle, on a cluster of 128 cores at 80% load. Each
  replication is a new trace, which every policy and size replays.
replications: 10
set:
  workload: {kind: trace, jobs: 5000, machine_cores: 128, load: 0.8}
vary:
  platform.policy: [fcfs, sjf, easy, conservative]
  platform.scale: [1, 1.2]
