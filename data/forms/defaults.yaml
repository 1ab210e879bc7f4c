# What gridsweep serve opens with: the defaults of any sweep.
title: Your own study
ask:
  workload.jobs:
  workload.mean_mi:
  workload.deviation:
  platform.resources:
  platform.cores:
  platform.mips:
  platform.overhead:
