# A twin of a small Slurm cluster, and one question to it.
# For a twin of your own, run this on a login node: gridsweep new site.yaml --slurm
title: "Twin: a recorded Slurm cluster, and one more GPU node"
description: >-
  A real Slurm 22.05 controller scheduled these 120 test jobs of five users on eight nodes, with backfill and fair share.
  Its clock ran 30 times too fast, so that the jobs take minutes. The page first compares the replay with what Slurm did,
  and then asks what a third GPU node would change.
replications: 10
set:
  platform.slurm_conf: recorded/slurm.conf
  platform.accounts: recorded/associations.txt
  workload.file: recorded/sacct.txt
vary:
  what_if:
    cases:
      as it is:
      one more GPU node: {set: {platform.add_nodes: 1 like g2}}
