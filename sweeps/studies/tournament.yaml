# To enter: gridsweep new mine.yaml --from tournament, then add a case under "contender", such as
#   Mine: {set: {scheduler: {name: external, command: [python3, scheduler.py]}}}
title: "Tournament: the built-in schedulers on thirteen scenarios"
description: >-
  The schedulers meet the same workloads and platforms, ten of each scenario. Only fixed is left out, since it needs
  jobs that name their resources. Seven scenarios are judged by total time: the makespan plus any overhead for each
  dispatch. The rest, with prices, deadlines or several brokers, are judged by cost, missed deadlines or turnaround.
  Ratios are to MCT. A scheduler that makes no sense for a scenario is shown as not applicable, with the reason.
  Parameters have their defaults but for what a scheduler's label says, and nothing is tuned for a scenario.
assumed:
  Scenarios: They are generated, and chosen to differ from each other. They stand for no real site.

replications: 10
vary:
  scenario:
    cases:
      Fine-grained bag:
        set:
          workload: {kind: bag, jobs: 1000, mean_mi: 500, deviation: 0.5, in_bytes: 10kB, out_bytes: 10kB}
          platform: {kind: random, resources: 8, overhead: 0.2}
      Heterogeneous ETC:
        set:
          workload: {kind: etc, jobs: 256, machines: 16, consistency: inconsistent}
      Tree:
        set:
          workload: {kind: bag, jobs: 300, mean_mi: 20000, deviation: 0.5, in_bytes: 20MB}
          platform: {kind: tree, resources: 15, min_bandwidth: 5MB/s, max_bandwidth: 50MB/s}
      Stream:
        set:
          workload: {kind: bag, jobs: 500, mean_mi: 40000, distribution: lognormal, deviation: 1, gap: 1}
          platform: {kind: random, resources: 10}
      Workflow:
        set:
          workload: {kind: dag, jobs: 150, edge_bytes: 500MB, reference_mips: 1000}
          platform: {kind: random, resources: 6, max_cores: 2}
      Churn:
        set:
          workload: {kind: bag, jobs: 300, mean_mi: 60000, deviation: 0.8}
          platform: {kind: random, resources: 10}
          grid: {mean_uptime: 15min, mean_downtime: 3min}
          launcher.detection: 20
      Unreliable workers:
        set:
          workload: {kind: bag, jobs: 100, mean_mi: 100000, deviation: 0.5}
          platform: {kind: random, resources: 20, max_cores: 1, min_mips: 100, max_mips: 1000}
          grid: {mean_uptime: 1000, mean_downtime: 600}
      Priced grid:
        set:
          workload: {kind: bag, jobs: 100, mean_mi: 600000, deviation: 0.5, users: 5, gap: 30}
          platform: {kind: random, resources: 10, min_price: 1, max_price: 4}
      One deadline:
        set:
          workload: {kind: bag, jobs: 200, mean_mi: 60000, deviation: 0.5, deadline: 8min, min_budget: 2, max_budget: 4}
          platform: {kind: random, resources: 10, min_price: 1, max_price: 4}
      Rush of deadlines:
        set:
          workload: {kind: bag, jobs: 300, mean_mi: 60000, deviation: 0.8, gap: 0.7, min_budget: 2, max_budget: 4,
                     reference_mips: 1000, min_stretch: 1, max_stretch: 4}
          platform: {kind: random, resources: 10, min_price: 1, max_price: 4}
      Broker per user:
        set: &shared
          workload: {kind: bag, jobs: 200, mean_mi: 20000, distribution: exponential, gap: 1.2, users: 10}
          platform: {kind: random, resources: 12, max_cores: 2}
          information.refresh: 60
          brokers.layout: user
      Peers:
        set: {<<: *shared, brokers.layout: peers}
      Hierarchy:
        set:
          workload: {kind: bag, jobs: 200, mean_mi: 20000, distribution: exponential, gap: 1.2}
          platform: {kind: tree, resources: 12, max_cores: 2}
          brokers.layout: tree
  contender:
    cases:
      round-robin: {set: {scheduler.name: round-robin}}
      random: {set: {scheduler.name: random}}
      grouping: {set: {scheduler.name: grouping}}
      push-pull: {set: {scheduler.name: push-pull}}
      push-pull with shares: {set: {scheduler: {name: push-pull, shares: true}}}
      tree-lp: {set: {scheduler.name: tree-lp}}
      sjf: {set: {scheduler.name: sjf}}
      opbhata: {set: {scheduler.name: opbhata}}
      opchata: {set: {scheduler.name: opchata}}
      shortest-queue: {set: {scheduler.name: shortest-queue}}
      shortest-queue of 2: {set: {scheduler: {name: shortest-queue, choices: 2}}}
      rules: {set: {scheduler.name: rules}}
      cds: {set: {scheduler.name: cds}}
      obs: {set: {scheduler.name: obs}}
      olb: {set: {scheduler.name: olb}}
      met: {set: {scheduler.name: met}}
      mct: {set: {scheduler.name: mct}}
      kpb: {set: {scheduler.name: kpb}}
      min-min: {set: {scheduler.name: min-min}}
      max-min: {set: {scheduler.name: max-min}}
      max-std: {set: {scheduler.name: max-std}}
      sufferage: {set: {scheduler.name: sufferage}}
      duplex: {set: {scheduler.name: duplex}}
      genetic with 1 run of 20: {set: {scheduler: {name: genetic, runs: 1, population: 20}}}
      heft: {set: {scheduler.name: heft}}
      cpop: {set: {scheduler.name: cpop}}
      peft: {set: {scheduler.name: peft}}
      dual-beam: {set: {scheduler.name: dual-beam}}
      auto-grouping: {set: {scheduler.name: auto-grouping}}
      edf: {set: {scheduler.name: edf}}
      edf with defer: {set: {scheduler: {name: edf, defer: true}}}
      dbc for cost: {set: {scheduler.name: dbc}}
      dbc for time: {set: {scheduler: {name: dbc, optimise: time}}}
      wqr: {set: {scheduler.name: wqr}}
      redundant: {set: {scheduler.name: redundant}}
exclude:
  # Without deadlines it is edf.
  - contender: edf with defer
    scenario: [Fine-grained bag, Heterogeneous ETC, Tree, Stream, Workflow, Churn, Unreliable workers, Priced grid,
               Broker per user, Peers, Hierarchy]

numbers: {} # lets the texts cite parameters
report:
  - labels: {contender: Scheduler, scenario: Scenario}

  - heading: The scenarios and their winners
    text: >-
      Find the scenario that is most like yours. A margin is over the next best scheduler, on the same workloads. The two were
      picked for their results, so a narrow margin may be chance even if its interval leaves out 0.
  - table: Fine-grained bag
    text: >-
      ${workload.jobs} tiny jobs of about ${workload.mean_mi} MI are all ready at once, on ${platform.resources} resources.
      Each dispatch costs ${platform.overhead} s, so it pays to send jobs in groups.
    where: {scenario: Fine-grained bag}
    <<: &by_time {metric: total_time, rows: contender, best: 5, baseline: {contender: mct}, show: [value, ratio]}
  - table: Heterogeneous ETC
    text: >-
      ${workload.jobs} jobs are all ready at once, on ${workload.machines} machines. A matrix gives each job its own time on
      each machine, and a machine that is fast for one job may be slow for the next.
    where: {scenario: Heterogeneous ETC}
    <<: *by_time
  - table: Tree
    text: >-
      ${workload.jobs} jobs are all ready at once. Their large inputs must travel down a tree of ${platform.resources}
      resources, whose links differ in speed.
    where: {scenario: Tree}
    <<: *by_time
  - table: Stream
    text: >-
      ${workload.jobs} jobs of very unequal lengths arrive about ${workload.gap} s apart, on ${platform.resources} resources.
      The last arrivals set the total time, so the turnaround, further down, says more.
    where: {scenario: Stream}
    <<: *by_time
  - table: Workflow
    text: >-
      ${workload.jobs} tasks depend on each other and pass large files, on ${platform.resources} resources.
    where: {scenario: Workflow}
    <<: *by_time
  - table: Churn
    text: >-
      ${workload.jobs} jobs are all ready at once, on ${platform.resources} resources that fail and return. Each stays up for
      ${grid.mean_uptime} s and down for ${grid.mean_downtime} s on average, and a failure is noticed after
      ${launcher.detection} s.
    where: {scenario: Churn}
    <<: *by_time
  - table: Unreliable workers
    text: >-
      ${workload.jobs} long jobs are all ready at once, on ${platform.resources} single cores of ${platform.min_mips} to
      ${platform.max_mips} MIPS. Each stays up for ${grid.mean_uptime} s and down for ${grid.mean_downtime} s on average, so
      many attempts are lost.
    where: {scenario: Unreliable workers}
    <<: *by_time
  - table: Priced grid
    text: >-
      ${workload.users} users submit ${workload.jobs} long jobs over time, to ${platform.resources} resources that charge
      ${platform.min_price} to ${platform.max_price} for a core-second. Nothing is due, so the cheapest may be very slow.
    where: {scenario: Priced grid}
    metric: [cost, mean_turnaround]
    <<: &ranked {rows: contender, best: 5}
  - table: One deadline
    text: >-
      ${workload.jobs} jobs are all ready at once, on ${platform.resources} priced resources. They share a deadline of
      ${workload.deadline} s, which leaves time to spare, so cost breaks the ties.
    where: {scenario: One deadline}
    <<: &by_misses {<<: *ranked, metric: [missed, cost]}
  - table: Rush of deadlines
    text: >-
      ${workload.jobs} jobs arrive faster than ${platform.resources} priced resources can serve them. Each is due within
      ${workload.min_stretch} to ${workload.max_stretch} times its run time.
    where: {scenario: Rush of deadlines}
    <<: *by_misses
  - table: Broker per user
    text: >-
      ${workload.users} users submit ${workload.jobs} jobs over time, each through a broker of their own. The brokers share
      ${platform.resources} resources, and learn of each other's jobs every ${information.refresh} s.
    where: {scenario: Broker per user}
    <<: &by_turnaround {<<: *by_time, metric: mean_turnaround}
  - table: Peers
    text: >-
      ${workload.jobs} jobs arrive over time, each at a random one of ${platform.resources} resources. Every resource has a broker,
      which may send its jobs to the others, and learns of their load every ${information.refresh} s.
    where: {scenario: Peers}
    <<: *by_turnaround
  - table: Hierarchy
    text: >-
      ${workload.jobs} jobs arrive over time at the root of a tree of ${platform.resources} resources. Each master deals them
      among its own cores and its children.
    where: {scenario: Hierarchy}
    <<: *by_turnaround

  - heading: Total time
    text: >-
      Ranks and the profile cover only the scenarios that every scheduler completed. These jobs have no deadlines, so dbc for cost
      has no reason to hurry, and edf takes them in order.
  - table: Mean rank, and total time against MCT
    metric: total_time
    where: &timed
      scenario: [Fine-grained bag, Heterogeneous ETC, Tree, Stream, Workflow, Churn, Unreliable workers]
    rows: contender
    over: scenario
    baseline: {contender: mct}
    show: [rank, ratio, wins, p]
  - chart: Share of scenarios within a factor of the best total time
    text: So that the lines can be told apart, it leaves out most variants within a family. The best is among those shown.
    kind: profile
    omit:
      - contender: [push-pull, tree-lp, sjf, opbhata, opchata, shortest-queue of 2, rules, obs, olb, met, max-min, max-std,
                    sufferage, duplex, cpop, peft, dbc for cost, dbc for time, redundant, random, kpb, genetic with 1 run of 20]
    metric: total_time
    where: *timed
    series: contender
    over: scenario
    log: x

  - heading: Total time by scenario
  - table: Total time as a multiple of MCT's
    metric: total_time
    where: *timed
    rows: contender
    columns: scenario
    baseline: {contender: mct}
    show: ratio
    digits: 2
  - table: Gap between the makespan and its lower bound
    text: The bound ignores transfers, overhead and outages, so it is tight only for the ETC matrix.
    metric: gap
    where: *timed
    digits: 2
    rows: contender
    columns: scenario

  - heading: When jobs arrive over time
    text: The last arrival sets the makespan here, so turnaround and cost say more.
  - table: Mean turnaround and cost
    metric: [mean_turnaround, cost]
    where: {scenario: [Stream, Priced grid]}
    rows: contender
    columns: [scenario, metric]
  - chart: Cost against turnaround on the priced grid
    kind: scatter
    metric: [mean_turnaround, cost]
    where: {scenario: Priced grid}
    points: contender

  - heading: Deadlines and budgets
    text: >-
      In the first scenario a bag of jobs shares one deadline that leaves time to spare. In the second, jobs come faster than
      the grid can serve them, each due within a few times its run time. A job's budget is a price per core-second. Only the
      markets, cds and obs, look at it.
  - table: Shares of the jobs that are late or over budget, and cost
    metric: [missed, over_budget, cost]
    where: &due {scenario: [One deadline, Rush of deadlines]}
    digits: {missed: 2, over_budget: 2}
    rows: contender
    columns: [scenario, metric]
  - chart: Cost against missed deadlines
    kind: scatter
    metric: [missed, cost]
    where: *due
    points: contender
    each: scenario

  - heading: Several brokers
    text: >-
      Every broker runs the same scheduler on a stream of jobs. Users' brokers and peers share the resources, and learn of each
      other's jobs only from periodic reports. In the hierarchy, each master deals jobs among its own cores and its children.
      Shares read no reports, so all brokers fill the same fast cores. In the hierarchy, obs waits for a window at each level,
      and that window is longer than most jobs.
  - table: Mean turnaround as a multiple of MCT's
    metric: mean_turnaround
    where: {scenario: [Broker per user, Peers, Hierarchy]}
    rows: contender
    columns: scenario
    baseline: {contender: mct}
    show: ratio
