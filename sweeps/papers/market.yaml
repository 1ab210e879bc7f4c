title: "Market: continuous double scheduling against offers"
source: >-
  D. Gupta and V. S. Madra, "Analysis the Performance of CDS Algorithm with Constrained Price and Deadline in Grid Computing",
  International Journal of Computer Applications 122(9), 2015.
description: >-
  Users bid and providers ask. Continuous double scheduling (CDS) deals at the midpoint as soon as a bid and an ask cross;
  offer-based scheduling (OBS) waits for the end of a window. The paper prints no numbers, so only the directions of its claims
  can be checked. The verdicts test our reading of it, not the authors' program.

assumed:
  Prices: Bids and asks are uniform from 1 to 2 for each core-second, as in GridSim's auction example, whose set-up the paper's resembles.
  Deadlines: >-
    A user allows 1 to 2 times the job's run time at 300 MIPS. A provider quotes 1 to 2 times its own run time, so it can always keep its word.
  workload.gap: Each user submits a job every 60 s, the order period of that example. The window of OBS and the retry of CDS are 60 s too.
  scheduler.patience: >-
    The paper does not say what becomes of a bid that never crosses, and its expected wait would be unbounded. After 10 strikes it accepts any ask.
  workload.in_bytes: The paper gives no sizes. A job and its result are one 1500-byte packet each; bids and asks take no time.
  Links: 1 and 10 Mbit/s, as in the paper's text, not the 1000 bit/s of its list. The users share one link, the broker's.

notes:
  - title: Who bids
    text: >-
      Section 4.1 has users asking and providers bidding; the algorithm has the opposite, which is followed here. A provider
      answers a call only while it has an idle core, and a contract reserves that core.
  - title: OBS is never specified
    text: >-
      The paper says only that it has a fixed window, one queue and one-sided deals, and ignores cost. Here it takes the earliest
      offer within the deadline, at the provider's price. The sensitivity study tries other readings.
  - title: Price and deadline together
    text: The paper deals on "either" but averages both. Here both must cross, or one agreed term would break a limit.
  - title: Which strategy each figure shows
    text: The paper does not say. All three are drawn; the claims use price for Figure 4, and deadline for Figures 3, 6 and 7.
  - title: Jobs and cores
    text: >-
      Up to 100 jobs in all, not for each user, on 5 providers of 10 machines with 4 cores each. So the 200 cores are never all busy.
      The paper defines none of its metrics.
  - title: "Erratum: the cheapest strategy"
    text: Figure 5 makes price and deadline the cheapest, and the conclusion makes price alone the cheapest. C5 and C8 check both.

set:
  workload: {kind: bag, jobs: 100, mean_mi: 42000000, users: 5, arrivals: fixed, burst: 5, gap: 60, in_bytes: 1500, out_bytes: 1500}
  platform: {file: ../../data/platforms/market.csv, min_mips: 300, max_mips: 400}
  network: {model: fair, bandwidth: 1Mbit/s, latency: 0.01}
  scheduler: {ref_mips: 300, patience: 10, window: 60, retry: 60}
vary:
  market:
    cases:
      OBS: {set: {scheduler.name: obs}}
      CDS price: {set: {scheduler: {name: cds, strategy: price}}}
      CDS deadline: {set: {scheduler: {name: cds, strategy: deadline}}}
      CDS price-deadline: {set: {scheduler: {name: cds, strategy: price-deadline}}}

studies:
  paper:
    title: Figures 3 to 7
    replications: 200
    vary:
      workload.jobs: {from: 20, to: 100, step: 20}
  sensitivity:
    title: Other readings
    replications: 50
    vary:
      reading:
        cases:
          As above: {set: {workload.jobs: 100}}
          OBS cheapest: {set: {scheduler.select: cheapest}}
          OBS cheapest at bid: {set: {scheduler: {select: cheapest, settle: bid}}}
          OBS offered deadline: {set: {scheduler.settle: offer}}
          Window of 1 s: {set: {scheduler.window: 1}}
          Window of 600 s: {set: {scheduler.window: 600}}
          One job per window: {set: {scheduler.per_window: 1}}
          Higher bids: {set: {scheduler: {min_bid: 1.5, max_bid: 2.5}}}
          Either limit: {set: {scheduler.combine: either}}
          All jobs at once: {set: {workload.gap: 0}}
          Short jobs: {set: {workload.mean_mi: 42000}}
          500 jobs: {set: {workload.jobs: 500}}
          500 jobs all struck: {set: {workload.jobs: 500, scheduler.strike: all}}

report:
  - labels: {workload.jobs: Jobs, market: Scheduler, reading: Reading}
    digits:
      {mean_price: 3, price_benefit: 3, mean_cost: 0, deadline_benefit: 0, mean_wait: 1, mean_turnaround: 0, makespan: 0,
       utilisation: 4, forced: 3}

  - heading: Benefit to the users
    text: >-
      Charts show means of 200 paired replications, with 95% intervals. Claims are judged at 100 jobs, on the paired difference,
      which is far more precise than those intervals suggest.
  - chart: "Figure 3: the users' benefit in deadline"
    text: The paper titles this figure as a benefit but describes it as faster completion, so both are shown.
    <<: &figure {study: paper, x: workload.jobs, series: market}
    metric: [deadline_benefit, mean_turnaround]
  - claim: "C1: CDS gives a greater benefit in deadline than OBS"
    text: True by definition, as a midpoint is below the user's limit. It reverses if OBS records the offered deadline.
    <<: &at-100-jobs {study: paper, where: {workload.jobs: 100}}
    metric: deadline_benefit
    greater: {market: CDS deadline}
    than: {market: OBS}
  - claim: "C2: CDS completes jobs sooner than OBS"
    text: The gain is about one window, on jobs that run for 33 hours.
    <<: *at-100-jobs
    metric: mean_turnaround
    less: {market: CDS deadline}
    than: {market: OBS}
  - chart: "Figure 4: the users' benefit in price"
    <<: *figure
    metric: price_benefit
  - claim: "C3: CDS gives a greater benefit in price than OBS"
    <<: *at-100-jobs
    metric: price_benefit
    greater: {market: CDS price}
    than: {market: OBS}
  - claim: "C4: users pay less under CDS than under OBS"
    text: This says more about the baseline than about CDS. A midpoint is never below the ask, so an OBS that takes the cheapest ask undercuts it.
    <<: *at-100-jobs
    metric: mean_cost
    less: {market: CDS price}
    than: {market: OBS}
  - chart: "Figure 5: what users spend on a job"
    <<: *figure
    metric: mean_cost
  - claim: "C5: price-deadline is much cheaper than price"
    text: Tested as cheaper by at least 1%.
    <<: *at-100-jobs
    metric: mean_cost
    less: {market: CDS price-deadline}
    than: {market: CDS price}
    by: 1%
    expect: fails
    because: The two cost about the same. The paper's own conclusion calls price the cheapest strategy.

  - heading: Makespan and utilisation
  - chart: "Figure 6: makespan"
    <<: *figure
    metric: makespan
  - claim: "C6: CDS has a shorter makespan than OBS"
    text: Again by about one window. It reverses for price-deadline, whose bids wait longer to cross.
    <<: *at-100-jobs
    metric: makespan
    less: {market: CDS deadline}
    than: {market: OBS}
  - claim: "C6b: the makespan rises with the number of jobs"
    text: The cores are never all busy, so the rise is mostly the chance of using the slowest provider.
    study: paper
    metric: makespan
    where: {market: [OBS, CDS deadline]}
    increases_with: workload.jobs
  - chart: "Figure 7: utilisation"
    <<: *figure
    metric: utilisation
  - claim: "C7: CDS has a higher utilisation than OBS"
    text: The effect is tiny, and choosing slower providers would raise this metric too.
    <<: *at-100-jobs
    metric: utilisation
    greater: {market: CDS deadline}
    than: {market: OBS}

  - heading: The paper's conclusions
  - claim: "C8: price is a cheaper strategy than deadline"
    <<: *at-100-jobs
    metric: mean_cost
    less: {market: CDS price}
    than: {market: CDS deadline}
  - claim: "C9: deadline and price-deadline complete jobs sooner than price"
    <<: *at-100-jobs
    metric: mean_turnaround
    less: {market: [CDS deadline, CDS price-deadline]}
    than: {market: CDS price}
  - claim: "C10: jobs wait less under CDS, which has no window"
    <<: *at-100-jobs
    metric: mean_wait
    less: {market: CDS deadline}
    than: {market: OBS}
  - table: All the means at 100 jobs
    <<: *at-100-jobs
    metric: [mean_price, mean_cost, price_benefit, deadline_benefit, mean_wait, mean_turnaround, makespan, utilisation, forced]
    rows: metric
    columns: market

  - heading: Sensitivity to the reading
    text: >-
      Each row changes one reading. Cells are paired differences over 50 replications, and a sign unlike the first row's shows
      a claim that depends on the reading.


      "OBS cheapest" takes the cheapest ask within the user's price; "at bid" also charges that price. "Offered deadline" records
      the provider's deadline as the agreed one. "Higher bids" are from 1.5 to 2.5. "Either limit" lets price-deadline deal when
      one of the two crosses. "Short jobs" are 42,000 MI. "All struck" gives every waiting bid a strike, not just the oldest.
  - table: "C1, C2 and C10: CDS deadline minus OBS"
    <<: &sensitivity {study: sensitivity, rows: reading, show: difference, among: []}
    metric: [deadline_benefit, mean_turnaround, mean_wait]
    where: {market: [OBS, CDS deadline]}
    baseline: {market: OBS}
  - table: "C3 and C4: CDS price minus OBS"
    <<: *sensitivity
    metric: [price_benefit, mean_cost]
    where: {market: [OBS, CDS price]}
    baseline: {market: OBS}
  - table: "C6 and C7: CDS minus OBS"
    <<: *sensitivity
    metric: [makespan, utilisation]
    where: {market: [OBS, CDS deadline, CDS price-deadline]}
    omit: [{market: OBS}]
    baseline: {market: OBS}
    columns: [metric, market]
  - table: "C5, C8 and C9: the other strategies minus CDS price"
    <<: *sensitivity
    metric: [mean_cost, mean_turnaround]
    where:
      market: [CDS price, CDS deadline, CDS price-deadline]
      reading: [As above, Higher bids, Either limit, Short jobs, 500 jobs, 500 jobs all struck]
    omit: [{market: CDS price}]
    baseline: {market: CDS price}
    columns: [metric, market]
