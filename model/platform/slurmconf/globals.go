package slurmconf

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// globals is what the settings of the whole cluster say.
type globals struct {
	site.Site
	// defaults has the memory of jobs that ask for none.
	defaults nodes.Partition
	// wholeNodes is select/linear, and bySocket CR_Socket.
	wholeNodes, bySocket bool
	// countsMemory only holds if namesUnit, which is when SelectTypeParameters says what is handed out.
	namesUnit, countsMemory bool
	backfillDisabled        bool
}

type global = setting[globals]

var globalTable = sync.OnceValue(func() *table[globals] {
	memory := memoryDefaults(func(g *globals) *nodes.Partition { return &g.defaults })
	return newTable(ignoredGlobals,
		schedulerSettings(), backfillSettings(), prioritySettings(), priorityFlags(), selectSettings(), memory,
		preemptionSettings(), enforcementSettings(), unmodelledGlobals(), unmodelledItems())
})

func schedulerSettings() []global {
	schedulers := oneOf("sched/", map[string]bool{"backfill": true, "builtin": false},
		"sched/backfill or sched/builtin")
	depth := bounded[int](0, math.MaxInt32)
	return []global{
		{names: "SchedulerType",
			set: field(schedulers, func(g *globals) *bool { return &g.Scheduler.Backfill.Enabled })},
		{names: versionName, ofNodes: true, set: func(_ *globals, text string) error { // see readGlobals
			_, err := parseVersion(text)
			return err
		}},
		{names: "SchedulerParameters", isList: true},
		{names: "sched_interval",
			set: field(tunable(1, 0, math.MaxInt32), func(g *globals) *float64 { return &g.Scheduler.Interval })},
		{names: "batch_sched_delay",
			set: field(tunable(1, 0, math.MaxInt32), func(g *globals) *float64 { return &g.Scheduler.BatchDelay })},
		{names: "default_queue_depth", set: field(depth, func(g *globals) *int { return &g.Scheduler.QueueDepth })},
		{names: "partition_job_depth", set: field(depth, func(g *globals) *int { return &g.Scheduler.PartitionDepth })},
		{names: "sched_max_job_start", set: field(depth, func(g *globals) *int { return &g.Scheduler.MaxStarts })},
		{names: "assoc_limit_stop", needs: needsLimits,
			set: field(flag, func(g *globals) *bool { return &g.Scheduler.LimitStops })},
	}
}

func backfillSettings() []global {
	type backfill = site.Backfill
	const mostJobs, month = 1_000_000, 30 * 86400
	number := func(name string, parse parser[float64], of func(*backfill) *float64) global {
		return global{names: name, needs: needsBackfill,
			set: field(parse, func(g *globals) *float64 { return of(&g.Scheduler.Backfill) })}
	}
	count := func(name string, least, most int64, of func(*backfill) *int) global {
		return global{names: name, needs: needsBackfill,
			set: field(bounded[int](least, most), func(g *globals) *int { return of(&g.Scheduler.Backfill) })}
	}
	interval := field(tunable(1, 1, 10800), func(g *globals) *float64 { return &g.Scheduler.Backfill.Interval })
	return []global{
		{names: "bf_interval", needs: needsBackfillType, set: func(g *globals, text string) error {
			if g.backfillDisabled = text == "-1"; g.backfillDisabled {
				g.Scheduler.Backfill.Interval = 0
				return nil
			}
			return interval(g, text)
		}},
		number("bf_resolution", tunable(1, 1, 3600), func(b *backfill) *float64 { return &b.Resolution }),
		number("bf_window", tunable(60, 1, month/60), func(b *backfill) *float64 { return &b.Window }),
		number("bf_min_age_reserve", tunable(1, 0, month), func(b *backfill) *float64 { return &b.MinAgeToReserve }),
		number("bf_min_prio_reserve", bounded[float64](0, math.MaxUint32),
			func(b *backfill) *float64 { return &b.MinPriorityToReserve }),
		count("bf_max_job_test max_job_bf", 1, mostJobs, func(b *backfill) *int { return &b.MaxJobs }),
		count("bf_max_job_user", 0, mostJobs, func(b *backfill) *int { return &b.MaxPerUser }),
		count("bf_max_job_part", 0, mostJobs, func(b *backfill) *int { return &b.MaxPerPartition }),
		count("bf_max_job_user_part", 0, mostJobs, func(b *backfill) *int { return &b.MaxPerUserAndPartition }),
		count("bf_max_job_assoc", 0, mostJobs, func(b *backfill) *int { return &b.MaxPerAssociation }),
		count("bf_max_job_array_resv", 0, 1000, func(b *backfill) *int { return &b.MaxPerArray }),
		count("bf_max_job_start", 0, 10_000, func(b *backfill) *int { return &b.MaxStarts }),
	}
}

type priority = site.Priority

func prioritySettings() []global {
	number := func(name string, parse parser[float64], needs need, of func(*priority) *float64) global {
		return global{names: name, needs: needs,
			set: field(parse, func(g *globals) *float64 { return of(&g.Priority) })}
	}
	weight := func(factor string, needs need, of func(*priority) *float64) global {
		return number("PriorityWeight"+factor, whole[float64](0, math.MaxUint32), needs, of)
	}
	types := oneOf("priority/", map[string]bool{"multifactor": true, "basic": false},
		"priority/basic or priority/multifactor")
	return []global{
		{names: "PriorityType", set: field(types, func(g *globals) *bool { return &g.Priority.Multifactor })},
		weight("Age", needsMultifactor, func(p *priority) *float64 { return &p.Age }),
		weight("Fairshare", needsMultifactor, func(p *priority) *float64 { return &p.FairShare }),
		weight("JobSize", needsMultifactor, func(p *priority) *float64 { return &p.JobSize }),
		weight("Partition", needsMultifactor, func(p *priority) *float64 { return &p.Partition }),
		weight("QOS", all(needsMultifactor, needsQOS), func(p *priority) *float64 { return &p.QOS }),
		weight("Assoc", all(needsMultifactor, needsAccounts), func(p *priority) *float64 { return &p.Association }),
		{names: "PriorityWeightTRES", needs: needsMultifactor,
			set: tresWeights(func(g *globals) *site.TRES { return &g.Priority.TRES })},
		number("PriorityCalcPeriod", somePeriod, needsMultifactor, func(p *priority) *float64 { return &p.CalcPeriod }),
		number("PriorityDecayHalfLife", orUnlimited(minutes, 0), needsFairShare,
			func(p *priority) *float64 { return &p.HalfLife }),
		number("PriorityMaxAge", somePeriod, needsAge, func(p *priority) *float64 { return &p.MaxAge }),
		number("FairShareDampeningFactor", whole[float64](1, math.MaxUint16), all(needsFairShare, needsClassic),
			func(p *priority) *float64 { return &p.Dampening }),
	}
}

func priorityFlags() []global {
	item := func(name string, needs need, of func(*priority) *bool) global {
		return global{names: name, needs: needs, set: field(flag, func(g *globals) *bool { return of(&g.Priority) })}
	}
	return []global{
		{names: "PriorityFlags", isList: true, needs: needsMultifactor},
		item("PriorityFavorSmall", needsSize, func(p *priority) *bool { return &p.FavorSmall }),
		item("SMALL_RELATIVE_TO_TIME", needsSize, func(p *priority) *bool { return &p.SmallRelativeToTime }),
		item("ACCRUE_ALWAYS", needsAge, func(p *priority) *bool { return &p.AccrueAlways }),
		item("NO_FAIR_TREE", needsFairShare, func(p *priority) *bool { return &p.Classic }),
		item("MAX_TRES", needsMultifactor, func(p *priority) *bool { return &p.MaxTRES }),
		item("NO_NORMAL_ASSOC", needsMultifactor, func(p *priority) *bool { return &p.RawAssociation }),
		item("NO_NORMAL_PART", needsMultifactor, func(p *priority) *bool { return &p.RawPartition }),
		item("NO_NORMAL_QOS", needsMultifactor, func(p *priority) *bool { return &p.RawQOS }),
		item("NO_NORMAL_TRES", needsMultifactor, func(p *priority) *bool { return &p.RawTRES }),
		{names: "NO_NORMAL_ALL", needs: needsMultifactor, set: func(g *globals, text string) error {
			raw, err := flag(text)
			p := &g.Priority
			p.RawAssociation, p.RawPartition, p.RawQOS, p.RawTRES = raw, raw, raw, raw
			return err
		}},
		{names: "DEPTH_OBLIVIOUS", needs: needsFairShare, set: func(g *globals, _ string) error {
			g.Priority.Classic = true
			return notModelled("classic fair share is used")
		}},
	}
}

func selectSettings() []global {
	unit := func(name string, bySocket, withMemory bool) global {
		return global{names: name, ofNodes: true, set: func(g *globals, text string) error {
			chosen, err := flag(text)
			if chosen {
				g.namesUnit, g.bySocket, g.countsMemory = true, bySocket, withMemory
			}
			return err
		}}
	}
	types := oneOf("select/",
		map[string]bool{"linear": true, "cons_tres": false, "cons_res": false, "cray_aries": false},
		"select/cons_tres, select/cons_res or select/linear")
	return []global{
		{names: "SelectType", ofNodes: true, set: field(types, func(g *globals) *bool { return &g.wholeNodes })},
		{names: "SelectTypeParameters", ofNodes: true, isList: true},
		// Even by CPU, Slurm gives the threads of one core to one job.
		unit("CR_CPU", false, false), unit("CR_CPU_Memory", false, true),
		unit("CR_Core", false, false), unit("CR_Core_Memory", false, true),
		unit("CR_Socket", true, false), unit("CR_Socket_Memory", true, true),
		unit("CR_Memory", false, true),
	}
}

func memoryDefaults[T any](of func(*T) *nodes.Partition) []setting[T] {
	size := orUnlimited(memory, 0)
	either := func(name string, perCore bool) setting[T] {
		return setting[T]{names: name, ofNodes: true, set: func(target *T, text string) (err error) {
			p := of(target)
			if p.Memory, p.MemoryPerCore = 0, 0; perCore {
				p.MemoryPerCore, err = size(text)
			} else {
				p.Memory, err = size(text)
			}
			return err
		}}
	}
	return []setting[T]{
		either("DefMemPerCPU", true), either("DefMemPerNode", false),
		{names: "DefMemPerGPU", ofNodes: true, set: field(size, func(t *T) *int64 { return &of(t).MemoryPerGPU })},
	}
}

func preemptionSettings() []global {
	types := oneOf("preempt/", map[string]site.PreemptType{
		"none": site.NoPreemption, "partition_prio": site.ByPartition, "qos": site.ByQOS,
	}, "preempt/none, preempt/partition_prio or preempt/qos")
	return []global{
		{names: "PreemptType", set: field(types, func(g *globals) *site.PreemptType { return &g.Preemption.By })},
		{names: "PreemptMode", needs: needsPreemption,
			set: modeField(func(g *globals) *site.PreemptMode { return &g.Preemption.Mode })},
		{names: "PreemptExemptTime", needs: needsPreemption,
			set: field(orUnlimited(duration, 0), func(g *globals) *float64 { return &g.Preemption.ExemptTime })},
		{names: "JobRequeue", set: field(flag, func(g *globals) *bool { return &g.Preemption.Requeues })},
	}
}

func enforcementSettings() []global {
	return []global{{names: "AccountingStorageEnforce", set: func(g *globals, text string) error {
		const enforcing, others = "limits safe all 2", "associations qos wckeys nojobs nosteps 0 1"
		items := commaList(text)
		for _, item := range items {
			if !isAmong(item, enforcing+" "+others) {
				return errors.New("is not a list of associations, limits, qos, safe, wckeys, nojobs and nosteps")
			}
		}
		g.EnforcesLimits = slices.ContainsFunc(items, func(item string) bool { return isAmong(item, enforcing) })
		return nil
	}}}
}
