package scenario

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/brokers"
	"github.com/gridsweep/gridsweep/model/churn"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
)

type condition = func(l *Library, v param.Values) bool

func isSet(key string) condition { return func(_ *Library, v param.Values) bool { return v.Has(key) } }

func not(c condition) condition { return func(l *Library, v param.Values) bool { return !c(l, v) } }

func either(a, b condition) condition {
	return func(l *Library, v param.Values) bool { return a(l, v) || b(l, v) }
}

// isPositive holds if any of the keys has a value above 0.
func isPositive(keys ...string) condition {
	return func(_ *Library, v param.Values) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return v.Float(key) > 0 })
	}
}

// inputsShow builds a run's inputs to test them. It holds if they have a fault,
// which the Checker will report. The conditions below call it only for files,
// since a sweep may ask about each of a million runs.
func (l *Library) inputsShow(v param.Values, test func(run *preparedRun) bool) bool {
	run := l.prepared.Get().(*preparedRun)
	defer l.prepared.Put(run)
	return l.preview(run, v) != nil || test(run)
}

func (l *Library) fileShows(v param.Values, key string, test func(run *preparedRun) bool) bool {
	return v.Has(key) && l.inputsShow(v, test)
}

func (l *Library) ignores(v param.Values, aspect model.Aspect) bool {
	return !l.anyScheduler(v, func(s *registeredScheduler, _ param.Values) bool { return s.Ignores&aspect == 0 })
}

// ifWorkload returns a condition on the workload, which also holds if the workload cannot be built.
func ifWorkload(test func(w *workloadSummary) bool) condition {
	return func(l *Library, v param.Values) bool {
		jobs := l.summarise(v)
		return jobs.faulty || test(&jobs)
	}
}

func hasNetwork(_ *Library, v param.Values) bool { return v.String(networkKey) != model.NoNetwork }

func hasBrokerLink(_ *Library, v param.Values) bool {
	return v.String(brokers.LayoutKey) != brokers.Peers
}

func (l *Library) mayUseLinks(v param.Values) bool {
	if jobs := l.summarise(v); jobs.HasData || jobs.faulty || !l.ignores(v, model.IdleLinks) {
		return true
	}
	return l.anyScheduler(v, (*registeredScheduler).setsSizes)
}

func (l *Library) mayCrossResources(v param.Values) bool {
	if v.Has("workload.file") || v.Has("platform.file") || platform.HasNodeFile(v) {
		return l.inputsShow(v, func(run *preparedRun) bool { return len(run.Platform.Resources) > 1 })
	}
	return max(v.Int("platform.resources"), v.Int("workload.machines")) > 1
}

func hasLaterArrivals(_ *Library, v param.Values) bool {
	if v.Has("workload.workflows") {
		return v.Int("workload.workflows") > 1
	}
	return v.Int("workload.jobs") > v.Int("workload.burst")
}

func (l *Library) hasTimedEdges(v param.Values) bool { return l.summarise(v).HasTimedEdges }

// readsSizes reports whether sizes matter even if transfers take no time. Java's
// generator draws them from the stream of the lengths.
func (l *Library) readsSizes(v param.Values) bool {
	return !l.ignores(v, model.IdleLinks) || v.Has("workload.java_seed")
}

func (l *Library) hasLinks(v param.Values) bool {
	limits := isPositive("network.bandwidth", "network.latency",
		"platform.bandwidth", "platform.latency", "platform.max_bandwidth")
	return limits(l, v) || l.fileShows(v, "platform.file", (*preparedRun).hasLinks)
}

func (run *preparedRun) hasLinks() bool {
	return run.Network.Bandwidth+run.Network.Latency > 0 ||
		run.hasResource(func(r *model.Resource) bool { return r.Bandwidth+r.Latency+r.Egress > 0 })
}

func (l *Library) hasCalendarLoad(v param.Values) bool {
	return l.fileShows(v, "platform.file", func(run *preparedRun) bool {
		return run.hasResource(func(r *model.Resource) bool { return r.PeakLoad+r.OffPeakLoad+r.HolidayLoad > 0 })
	})
}

func hasChanges(test func(c *churn.Source) bool) condition {
	return func(l *Library, v param.Values) bool {
		inFile := func(run *preparedRun) bool { return test(run.changes) }
		return test(churn.Seeded(v)) || l.fileShows(v, "grid.changes", inFile)
	}
}

func (l *Library) usesReports(v param.Values) bool {
	layout := v.String(brokers.LayoutKey)
	sharesResources := layout == brokers.User || layout == brokers.Peers
	return sharesResources || !l.ignores(v, model.IdleReports) || churn.Draws(v) || v.Has("grid.changes")
}

func (l *Library) usesEstimates(v param.Values) bool {
	readsEstimates := func(p *registeredPolicy) bool { return !p.TraitsWith(v).IgnoresEstimates }
	return !l.ignores(v, model.Estimates) || l.hasPolicy(v, readsEstimates)
}

func (l *Library) usesTimeZone(v param.Values) bool {
	return l.inputsShow(v, func(run *preparedRun) bool {
		table := run.carbon.CarbonTable
		inCarbon := table != nil && usesZone(table, v) && !v.Has(platform.CarbonZoneKey)
		return run.jobs.UsesZone || run.Platform.UsesZone || run.changes != nil && run.changes.UsesZone || inCarbon
	})
}
