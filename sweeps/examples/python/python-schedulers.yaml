# gridsweep run sweeps/examples/python/python-schedulers.yaml --allow-exec
title: MCT and EASY in Python, beside the built-in ones
replications: 3

studies:
  mct:
    set:
      workload: {kind: bag, jobs: 500, deviation: 0.8, gap: 0.2}
      platform.kind: random
    vary:
      language:
        cases:
          Go: {set: {scheduler.name: mct}}
          Python: {set: {scheduler: {name: external, command: [python3, mct.py], files: [mct.py, gridsweep.py]}}}
  easy:
    set:
      workload: {kind: trace, jobs: 2000}
    vary:
      language:
        cases:
          Go: {set: {platform.policy: easy}}
          Python: {set: {scheduler: {name: external, command: [python3, easy.py], files: [easy.py, gridsweep.py]}}}

report:
  - table: The two give the same schedules
    metric: [makespan, total_wait]
    rows: [study, language]
