# The results beside this file stand for a folder that a user made with the first release.
title: Three jobs
record: [jobs]
set:
  workload.file: jobs.csv
  platform: {mips: 10, price: 1}
vary:
  platform.cores: [1, 2]
report:
  - table: Makespan
    metric: makespan
    rows: platform.cores
  - claim: A second core helps
    metric: makespan
    decreases_with: platform.cores
