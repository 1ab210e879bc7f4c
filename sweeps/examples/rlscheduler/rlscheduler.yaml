# Run this file in a folder with your copies of the paper's four logs, gzipped or not:
#
#     gridsweep new mine.yaml --from rlscheduler
#     gridsweep run mine.yaml
#
# A log that you lack is left out, and a notice says where to get it.
title: "RLScheduler: the policies that a learned batch scheduler is compared with"
source: >-
  Di Zhang, Dong Dai, Youbiao He, Forrest Sheng Bao and Bing Xie, "RLScheduler: An Automated HPC Batch Job Scheduler Using
  Reinforcement Learning", SC20. Tables V and VI are as the README of github.com/DIR-LAB/deep-batch-scheduler prints them,
  at commit cd433e3.
problem: >-
  A batch queue is usually ordered by a fixed formula, and no one formula suits every workload and every goal.
method: >-
  Train a neural network, called RL here, to choose the next job. Compare it with five formulas on four logs, with and
  without backfilling. Each figure is a mean over ten windows of 1,024 jobs, and each window starts on an empty machine.
findings: >-
  Under the rules of the authors' simulator, ${exact} of the ${printed} figures for the five formulas match to the printed
  digit. (More than one miss points to another version of a log.) RL's figures need its trained networks, and are not
  reproduced.


  A bug in that simulator reverses two of the five formulas. It matters most on Lublin-1 without backfilling, where mending it
  takes WFP3's slowdown from ${wfp3} to ${wfp3_mended}, and UNICEP's from ${unicep} to ${unicep_mended}.


  The simulator's other rules matter too. On Lublin-1 with backfilling, F1's slowdown is ${f1} under them, and ${f1_exact}
  under EASY backfilling. So the printed figures should not be set beside those of another simulator.
ours: >-
  The rules come from the authors' released code, and the policy `rlscheduler` repeats them. The runs with a true wait,
  those under exact rules and the policy `predictive` are ours.
fitted:
  Predictive's constants: They were chosen on KTH-SP2, Lublin-1 and other generated traces.

notes:
  - title: The jobs are the authors', under all rules
    text: >-
      A job's width is the larger of its allocated and its requested processors. A run time of 0 drops the job, and a
      negative one becomes 10 s. No job is stopped at its request. The Lublin logs have no requests, so there every policy
      knows the true run times.
  - title: Credit for the logs
    text: >-
      SDSC-SP2 is from Victor Hazlewood of the San Diego Supercomputer Center, and HPC2N from Ake Sandgren, both through
      Dror Feitelson's Parallel Workloads Archive. Lublin-1 and Lublin-2 come from Uri Lublin's model, through the
      authors' repository.

numbers:
  printed: {count: published}
  exact: {count: match}
  wfp3: &cell
    study: formulas
    metric: mean_bounded_slowdown
    over: workload.skip
    digits: 0
    where: {log: Lublin-1, backfilling: Without, policy: WFP3, rules: Theirs}
  wfp3_mended: {<<: *cell, where: {log: Lublin-1, backfilling: Without, policy: WFP3, rules: True wait}}
  unicep: {<<: *cell, where: {log: Lublin-1, backfilling: Without, policy: UNICEP, rules: Theirs}}
  unicep_mended: {<<: *cell, where: {log: Lublin-1, backfilling: Without, policy: UNICEP, rules: True wait}}
  f1: {<<: *cell, where: {log: Lublin-1, backfilling: With, policy: F1, rules: Theirs}}
  f1_exact: {<<: *cell, where: {log: Lublin-1, backfilling: With, policy: F1, rules: Exact}}
  never_ran:
    <<: *cell
    metric: share_never_ran
    percent: true
    where: {log: SDSC-SP2, backfilling: With, policy: FCFS, rules: Exact}

set:
  workload:
    format: swf
    first: 1024
    map:
      cores: max(allocated_processors, requested_processors)
      runtime: "run_time < 0 ? 10 : run_time"
      estimate: requested_time
      limit: -1
      never_ran: "run_time < 0 ? 1 : 0"
      # The policy rlscheduler reads this where it is negative, which an estimate cannot be.
      rlscheduler_request: "requested_time < 0 ? run_time : requested_time"
vary:
  log:
    cases:
      Lublin-1:
        set: {workload.file: "lublin?256.swf*"}
        if_missing: Get data/lublin_256.swf from github.com/DIR-LAB/deep-batch-scheduler.
      SDSC-SP2:
        # The cleaned version starts at job 11. Other copies have ten more, which would shift the windows.
        set: {workload.file: "SDSC-SP2-1998*.swf*", workload.where: job_number > 10}
        if_missing: Get SDSC-SP2-1998-4.2-cln.swf.gz from www.cs.huji.ac.il/labs/parallel/workload.
      HPC2N:
        set: {workload.file: "HPC2N-2002*.swf*"}
        if_missing: Get HPC2N-2002-2.2-cln.swf.gz from www.cs.huji.ac.il/labs/parallel/workload.
      Lublin-2:
        set: {workload.file: "lublin?256?new2*"}
        if_missing: Get data/lublin_256_new2 from github.com/DIR-LAB/deep-batch-scheduler.
  # Where the authors' seed puts the ten windows, in every log.
  workload.skip: [1981, 2756, 4299, 8850, 3316, 2714, 5228, 7762, 4022, 7085]

metrics:
  first_submit: {jobs: submit, statistic: min}
  last_start: {jobs: start, statistic: max}
  their_utilisation:
    value: utilisation * makespan / (last_start - first_submit)
    better: higher
    label: Utilisation to the last start
    help: All of a window's work, over the cores times the span from the first submit to the last start.
  share_never_ran: {jobs: never_ran}
  real_slowdown:
    jobs: bounded_slowdown
    where: never_ran == 0
    better: lower
    label: Of jobs that did run
    help: The mean bounded slowdown of the jobs that have a run time in the log. The others still take their cores.

studies:
  formulas:
    title: The five formulas
    vary:
      policy:
        cases:
          FCFS: {set: {platform.queue_order: arrival}}
          WFP3: {set: {platform.queue_order: wfp3}}
          UNICEP: {set: {platform.queue_order: unicep}}
          SJF: {set: {platform.queue_order: shortest}}
          F1: {set: {platform.queue_order: f1}}
      rules:
        cases:
          Theirs:
            set: {platform.policy: rlscheduler}
            vary: &their-backfilling
              backfilling:
                cases:
                  Without: {set: {platform.rlscheduler.backfill: false}}
                  With: {set: {platform.rlscheduler.backfill: true}}
          True wait:
            set: {platform: {policy: rlscheduler, rlscheduler.true_wait: true}}
            vary: *their-backfilling
          Exact:
            vary:
              backfilling:
                cases:
                  Without: {set: {platform.policy: fcfs}}
                  With: {set: {platform.policy: easy}}
    exclude: [{rules: True wait, policy: [FCFS, SJF, F1]}]
  predictive:
    title: The policy predictive
    vary:
      policy: {cases: {Predictive: {set: {platform.policy: predictive}}}}
      rules: {cases: {Exact: {}}}
      backfilling: {cases: {With: {}}}

report:
  - labels: {workload.skip: Window, p99_wait: 99th percentile}
    value_labels:
      backfilling: {Without: Without backfilling, With: With backfilling}
      rules: {Theirs: Their rules, Exact: Exact rules}

  - heading: The paper's tables
    study: formulas
    text: >-
      "Their rules" are those of the authors' simulator. A tick there means that the paper prints the same digits. "True wait"
      mends that simulator's bug in WFP3 and UNICEP. "Exact rules" give the same jobs to gridsweep's own policies, in each
      formula's order: `fcfs` without backfilling, and `easy` with it.


      The windows go by job number, so the version of a log matters. If many figures of one log differ, check yours. The paper
      has version 4.2-cln of SDSC-SP2, and 2.2-cln of HPC2N.
  - table: "Table V: mean bounded slowdown"
    <<: &formulas {study: formulas, over: workload.skip, among: []}
    metric: mean_bounded_slowdown
    where: {rules: [Theirs, True wait, Exact]}
    rows: [log, policy]
    columns: [backfilling, rules]
    digits: 2
    published:
      <<: &printed
        file: ../../../data/published/rlscheduler.csv
        columns: {scheduler: policy, table: rules}
      source: Table V of the paper
      where: {table: V, scheduler: [FCFS, WFP3, UNICEP, SJF, F1]}
      values: {table: {V: Theirs}}
  - table: "Table VI: utilisation"
    text: >-
      The authors' simulator stops the clock when the last job starts, yet counts the work that is done after that. The
      usual figure runs to the last end, and is never higher.
    <<: *formulas
    metric: [their_utilisation, utilisation]
    labels: {their_utilisation: To last start, utilisation: To last end}
    where: {rules: [Theirs, Exact]}
    omit: [{rules: Exact, metric: their_utilisation}]
    rows: [log, policy]
    columns: [backfilling, rules, metric]
    digits: 3
    published:
      <<: *printed
      source: Table VI of the paper
      where: {table: VI, scheduler: [FCFS, WFP3, UNICEP, SJF, F1]}
      columns: {scheduler: policy, table: metric}
      values: {table: {VI: their_utilisation}}
      rows:
        - log: SDSC-SP2
          backfilling: With
          policy: SJF
          because: >-
            SJF with backfilling gives 0.66046 on the paper's version of SDSC-SP2. Rounding that twice, by way of 0.6605, would
            give the printed 0.661.

  - heading: Two policies are reversed
    study: formulas
    text: >-
      WFP3 and UNICEP favour a job whose wait is long for its request. The authors' simulator takes the wait to be a job's
      start time less its submit time, in `wfp_score` and `uni_score` of `HPCSimPickJobs.py`. But the start time of a waiting
      job is still −1. So every wait is negative, and the formulas favour long requests: the opposite of their purpose.


      It takes that negative wait to get the printed figures. Below, the wait is mended and nothing else is changed. On the
      paper's logs that lowers the slowdown in 14 of the 16 cases, and raises it in two.


      The bug does not touch FCFS, SJF or F1, so it changes less of the paper's ranking than of its figures. RL has the lowest
      printed slowdown in five of the paper's eight rows. With a true wait it keeps four: UNICEP passes it on HPC2N without
      backfilling.
  - table: WFP3 and UNICEP, with the bug and without it
    <<: *formulas
    metric: &both [mean_bounded_slowdown, their_utilisation]
    where: {policy: [WFP3, UNICEP], rules: [Theirs, True wait]}
    rows: [backfilling, policy, log]
    columns: [metric, rules]
    among: rules
    digits: {mean_bounded_slowdown: 2, their_utilisation: 3}

  - heading: What else makes the difference
    study: formulas
    text: >-
      Once the authors' simulator has chosen a job, that job starts next, whatever arrives. Under exact rules a job with a
      better score takes its place. Without backfilling, that is what sets exact rules apart from theirs with a true wait.
      FCFS never changes its choice, and so comes out the same.


      Their backfilling is not EASY. The time at which the chosen job should start is worked out once, and is not brought
      forward when jobs end early. Another job may go first only if it should end strictly before that time, even if it needs
      only cores that the chosen job can spare. Those jobs are tried in order of arrival, whatever the formula.
  - chart: Slowdown without backfilling, under each set of rules
    study: formulas
    over: workload.skip
    metric: mean_bounded_slowdown
    where: {backfilling: Without, rules: [Theirs, True wait, Exact]}
    kind: bar
    x: policy
    series: rules
    panels: log
    log: y

  - heading: The learned scheduler
    text: >-
      RL's figures come from networks that were trained for each log and each metric. We do not reproduce them. They stand in
      brackets, as marks, under our figures for another policy on the same windows.
  - table: RL with backfilling, in brackets under predictive
    text: >-
      The policy `predictive` always backfills. It starts each window knowing nothing of the users. On the paper's logs it
      loses to RL in slowdown on Lublin-1, and in utilisation on all four. Where it wins, the contest is not even:
      RL ran under the authors' rules, and `predictive` under exact ones.
    study: predictive
    metric: *both
    over: workload.skip
    rows: log
    published:
      <<: &marks
        source: The column RL of Tables V and VI
        file: ../../../data/published/rlscheduler.csv
        columns: {table: metric}
        values: {table: {V: mean_bounded_slowdown, VI: their_utilisation}}
        compare: false
        because: RL's figures need its trained networks.
      where: {scheduler: RL, backfilling: With}
  - table: RL without backfilling, in brackets under F1
    text: Both are under the authors' rules. Without backfilling, F1 has the lowest printed slowdown of the five formulas.
    study: formulas
    metric: *both
    where: {policy: F1, rules: Theirs, backfilling: Without}
    over: workload.skip
    rows: log
    published: {<<: *marks, where: {scheduler: RL, backfilling: Without}}

  - heading: What the mean hides
    text: >-
      A low mean slowdown can come from keeping a few jobs waiting, so the tail stands beside it here.


      In the windows of SDSC-SP2, ${never_ran}% of the jobs never ran on the real machine. The authors' simulator scores them
      as jobs of 10 s, for which any wait is a large slowdown. They make up most of the mean on that log.
  - table: Under exact rules, with backfilling
    text: Each figure is a mean over the ten windows, even the longest wait.
    metric: [mean_bounded_slowdown, real_slowdown, p99_wait, max_wait]
    unit: h
    where: {rules: Exact, backfilling: With}
    over: workload.skip
    rows: [log, policy]
    among: policy
    digits: 1
