package metrics

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

func groupMetrics() (all []param.Metric) {
	for _, scope := range param.GroupScopes() {
		all = append(all, metricsOfGroup(scope)...)
	}
	return all
}

func metricsOfGroup(scope param.Scope) []param.Metric {
	only := ""
	if needsNodesForAll(scope) {
		only = " Only on nodes."
	}
	return []param.Metric{
		{Scope: scope, Name: "jobs", Type: param.Int, Label: "Jobs",
			Help: "Jobs of the group that ran."},
		{Scope: scope, Name: "mean_wait", Label: "Mean wait", Unit: seconds, Better: lower,
			Help: "Their mean wait."},
		{Scope: scope, Name: "p95_wait", Label: "95th percentile wait", Unit: seconds, Better: lower,
			Help: "The wait that 95% of them stay within."},
		{Scope: scope, Name: "mean_bounded_slowdown", Label: "Mean bounded slowdown",
			Better: lower, Help: "Their mean of max(1, turnaround / max(run time, 10 s))."},
		{Scope: scope, Name: "core_seconds", Label: "Computing time", Unit: coreSeconds,
			Help: "Core-seconds that they consumed."},
		{Scope: scope, Name: "cost", Label: "Cost", Better: lower, Help: "What they paid."},
		{Scope: scope, Name: "mean_recorded_wait", Label: "Mean recorded wait", Unit: seconds,
			Help: "Mean of the waits that the trace logged for them."},
		{Scope: scope, Name: "wait_ratio", Label: "Simulated over recorded",
			Help: "Their simulated mean wait over the recorded one." + only},
		{Scope: scope, Name: "killed_jobs", Type: param.Int, Label: "Killed", Better: lower,
			Help: "Those of them that were killed." + only},
	}
}

// needsNodesForAll reports whether a scope has fewer metrics on a pool, where
// a further row would change the digests in users' accepted baselines.
func needsNodesForAll(scope param.Scope) bool {
	return scope == param.PerUser || scope == param.PerSize
}

func (m *Meter) addAllGroups() {
	w := m.Workload
	m.addLabelled(param.PerUser, w.User)
	if w.Cores != nil {
		m.addGroups(param.PerSize, sizeClasses(), func(job int) int { return bits.Len(uint(w.Cores[job] - 1)) })
	}
	if m.onNodes {
		m.addLabelled(param.PerPartition, partitionsOf(w, m.Platform))
		m.addLabelled(param.PerAccount, w.Account)
	}
	if len(w.Submit) > 0 && (m.onNodes || w.RecordedWait != nil) {
		first := slices.Min(w.Submit)
		names, length := periods(slices.Max(w.Submit) - first)
		m.addGroups(param.PerWeek, names, func(job int) int { return int((w.Submit[job] - first) / length) })
	}
}

// addLabelled has a group for the jobs without a label, unless none has one.
func (m *Meter) addLabelled(scope param.Scope, labels model.Labels) {
	if labels.Index == nil || len(labels.Names) == 0 {
		return
	}
	names := labels.Names
	unlabelled := slices.Index(names, noValue)
	if unlabelled < 0 {
		unlabelled, names = len(names), append(slices.Clip(names), noValue)
	}
	m.addGroups(scope, names, func(job int) int {
		if at := labels.Index[job]; at >= 0 {
			return int(at)
		}
		return unlabelled
	})
}

// periods divides the span of a log's submissions into weeks, or if it has fewer than
// three, into the longest periods of which it has three. It returns their names and length.
func periods(span float64) (names []string, length float64) {
	const minute, hour, day, week, fewest, most = 60, 3600, 86400, 7 * 86400, 3, 1000
	type period struct {
		unit           string
		seconds, count float64
	}
	p := period{"minute", minute, 1}
	for _, longer := range []period{
		{"minute", minute, 10}, {"hour", hour, 1}, {"hour", hour, 6}, {"day", day, 1},
		{"week", week, max(1, math.Ceil(span/week/most))},
	} {
		if span >= fewest*longer.seconds*longer.count {
			p = longer
		}
	}
	length = p.seconds * p.count
	for i := range int(span/length) + 1 {
		name := fmt.Sprintf("%s %d", p.unit, i+1)
		if count := int64(p.count); count > 1 {
			name = fmt.Sprintf("%ss %d-%d", p.unit, int64(i)*count+1, int64(i+1)*count)
		}
		names = append(names, name)
	}
	return names, length
}

// sizeClasses names the jobs of 1, 2, 3-4, 5-8 cores and so on.
func sizeClasses() []string {
	names := []string{"1", "2"}
	for top := 4; top/2 < math.MaxInt32; top *= 2 {
		names = append(names, fmt.Sprintf("%d-%d", top/2+1, top))
	}
	return names
}

// addGroups measures the jobs of each group; groupOf returns -1 for a job in none.
func (m *Meter) addGroups(scope param.Scope, names []string, groupOf func(job int) int) {
	type group struct {
		waitTotals
		killed            int
		coreSeconds, cost float64
		waits             []float64
	}
	groups := make([]group, len(names))
	s := &m.Result.Schedule
	// The groups' waits are slices of the meter's buffer, each with room for all its jobs.
	sizes := make([]int, len(names))
	memory := m.waits[:cap(m.waits)]
	for job := range s.State {
		if at := groupOf(job); at >= 0 {
			sizes[at]++
		}
	}
	for at, size := range sizes {
		groups[at].waits, memory = memory[:0:size], memory[size:]
	}
	for job := range s.State {
		if at := groupOf(job); at >= 0 && m.isMeasured(job) {
			g := &groups[at]
			g.coreSeconds += s.CoreSeconds[job]
			g.cost += s.Cost[job]
			if s.State[job] == model.Killed {
				g.killed++
			}
			if wait := g.add(m.Workload, m.Result, job); wait > 0 {
				g.waits = append(g.waits, wait)
			}
		}
	}
	for at := range groups {
		g := &groups[at]
		if g.jobs == 0 {
			continue
		}
		var p95 [1]float64
		quantiles(g.waits, g.jobs-len(g.waits), []int{950}, p95[:])
		d := m.detailsOf(scope, names[at], float64(at))
		d.number("jobs", float64(g.jobs))
		d.number("mean_wait", g.mean(g.wait))
		d.number("p95_wait", p95[0])
		d.number("mean_bounded_slowdown", g.mean(g.slowdown))
		d.number("core_seconds", g.coreSeconds)
		d.number("cost", g.cost)
		d.number("mean_recorded_wait", g.meanRecordedWait())
		if m.onNodes || !needsNodesForAll(scope) {
			d.number("wait_ratio", g.waitRatio())
			d.number("killed_jobs", float64(g.killed))
		}
	}
}
