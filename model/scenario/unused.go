package scenario

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/brokers"
	"github.com/gridsweep/gridsweep/model/churn"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/platform/slurmconf"
	"github.com/gridsweep/gridsweep/model/workload"
)

// useRule says that some parameters have no effect unless a condition holds.
type useRule struct {
	keys   []string
	usedIf condition
	param.Unused
}

// useRules lists the rules. Of several that a key fails, the user is told of the first.
func useRules() []useRule {
	return slices.Concat(networkRules(), gridRules(), workloadRules(), siteRules(), energyRules())
}

const (
	noLinks   = "no link has a bandwidth or latency; set network.bandwidth or platform.bandwidth"
	noNetwork = "with network.model none, transfers take no time"
)

func networkRules() []useRule {
	links := []string{
		"network.bandwidth", "network.latency", "platform.bandwidth", "platform.latency", "platform.egress",
		"platform.min_bandwidth", "platform.max_bandwidth", "platform.min_latency", "platform.max_latency",
	}
	sizes := []string{"workload.in_bytes", "workload.out_bytes", "workload.edge_bytes", "workload.bytes_deviation"}
	const noData = "no job has data to move; " +
		"set workload.in_bytes or workload.out_bytes, or give the jobs' file those columns"
	return []useRule{
		{links, hasNetwork, param.Unused{Cause: noNetwork, Harmless: true}},
		{[]string{"network.bandwidth", "network.latency"}, hasBrokerLink, param.Unused{
			Cause: "with brokers.layout peers, jobs enter at resources and cross no broker's link", Harmless: true}},
		{links, either(not(isSet(workload.CCRKey)), (*Library).mayUseLinks), param.Unused{
			Cause: "workload.ccr gives each edge its time, whatever the links", Harmless: true}},
		{[]string{workload.CCRKey}, hasNetwork, param.Unused{Cause: noNetwork}},
		{[]string{workload.CCRKey}, (*Library).mayCrossResources, param.Unused{
			Cause:    "the platform has one resource, within which edges take no time; set platform.resources",
			Harmless: true, KeepsValue: true}},
		{links, (*Library).mayUseLinks, param.Unused{Cause: noData}},
		{sizes, either(hasNetwork, (*Library).readsSizes), param.Unused{Cause: noNetwork, Harmless: true}},
		{sizes, either((*Library).hasLinks, (*Library).readsSizes),
			param.Unused{Cause: noLinks, Harmless: true, KeepsValue: true}},
		{[]string{networkKey}, either((*Library).mayUseLinks, (*Library).hasTimedEdges),
			param.Unused{Cause: noData, Harmless: true, KeepsValue: true}},
		{[]string{networkKey}, either((*Library).hasLinks, (*Library).hasTimedEdges),
			param.Unused{Cause: noLinks, Harmless: true, KeepsValue: true}},
	}
}

func gridRules() []useRule {
	calendar := []string{"calendar.start", "calendar.peak_from", "calendar.peak_to", holidaysKey}
	hasOutages := hasChanges(func(c *churn.Source) bool { return c.Outages })
	hasSilentFailures := hasChanges(func(c *churn.Source) bool { return c.SilentFailures })
	return []useRule{
		{calendar, (*Library).hasCalendarLoad, param.Unused{Cause: "no resource has calendar load; " +
			"give platform.file a column peak_load, off_peak_load or holiday_load"}},
		{[]string{"grid.mean_downtime", "grid.leave_share"}, isPositive("grid.mean_uptime"),
			param.Unused{Cause: "no outages are drawn; set grid.mean_uptime"}},
		{[]string{"grid.local_run_time"}, isPositive("grid.local_load"),
			param.Unused{Cause: "no local jobs are drawn; set grid.local_load"}},
		{[]string{"grid.times_from"}, isSet("grid.changes"),
			param.Unused{Cause: "there is no file of changes; set grid.changes"}},
		{[]string{"launcher.max_attempts", "launcher.detection"}, hasOutages,
			param.Unused{Cause: "no resource ever goes down; set grid.mean_uptime or grid.changes"}},
		{[]string{"launcher.detection"}, hasSilentFailures, param.Unused{
			Cause: "no resource fails silently; see grid.leave_share, and the event fail in grid.changes"}},
		{[]string{"information.refresh"}, (*Library).usesReports,
			param.Unused{Cause: "the grid never changes; set grid.mean_uptime, grid.local_load or grid.changes"}},
		{[]string{estimateErrorKey}, (*Library).usesEstimates,
			param.Unused{Cause: "neither the scheduler nor the policy looks at run times"}},
	}
}

func workloadRules() []useRule {
	mayResample := func(_ *Library, v param.Values) bool { return v.Get("workload.resample") != false }
	return []useRule{
		{[]string{"platform.mips"}, ifWorkload(func(w *workloadSummary) bool { return w.Cells == 0 }),
			param.Unused{Cause: "the times of an ETC matrix do not depend on a speed"}},
		{[]string{referenceKey}, ifWorkload(func(w *workloadSummary) bool { return w.UsesReference() }), param.Unused{
			Cause:    "the jobs have no run times or estimates in seconds for it to apply to",
			Harmless: true}},
		{[]string{"workload.arrivals", "workload.burst"}, isPositive("workload.gap"),
			param.Unused{Cause: "all jobs arrive at once; set workload.gap"}},
		{[]string{"workload.gap"}, hasLaterArrivals, param.Unused{
			Cause:    "all jobs arrive with the first, as one workflow or burst",
			Harmless: true, KeepsValue: true}},
		{[]string{"workload.weeks"}, mayResample, param.Unused{Cause: "workload.resample is false"}},
		{[]string{"workload.long_factor"}, isPositive("workload.long_share"),
			param.Unused{Cause: "no job is long; set workload.long_share"}},
		{[]string{"workload.bytes_deviation"}, isPositive("workload.in_bytes", "workload.out_bytes"),
			param.Unused{Cause: "the jobs have no data; set workload.in_bytes or workload.out_bytes"}},
		{[]string{"workload.deviation"}, ifWorkload(func(w *workloadSummary) bool { return !w.HasSeconds }),
			param.Unused{Cause: "only the run times of an ETC matrix deviate; set workload.machines"}},
		{[]string{"workload.deviation"}, not(isSet("workload.shape")),
			param.Unused{Cause: "workload.shape takes its place"}},
		{[]string{"workload.task_heterogeneity"}, not(isSet("workload.task_spread")),
			param.Unused{Cause: "workload.task_spread takes its place"}},
		{[]string{"workload.machine_heterogeneity"}, not(isSet("workload.machine_spread")),
			param.Unused{Cause: "workload.machine_spread takes its place"}},
	}
}

// UseTest returns the test of whether a parameter has an effect on a run that
// takes it, or nil if it always may.
func (l *Library) UseTest(key string) param.UseTest {
	if strings.HasPrefix(key, param.SchedulerPrefix) {
		return l.schedulerUseTest(key)
	}
	if strings.HasPrefix(key, param.LowerPrefix) {
		return l.lowerUseTest(key)
	}
	if name, isSetting := strings.CutPrefix(key, slurmconf.Prefix); isSetting {
		return l.settingUseTest(name)
	}
	if names := l.PoliciesTaking(key); len(names) > 0 {
		return l.besideOthers(key, l.policyUseTest(key, names))
	}
	rules := slices.DeleteFunc(useRules(), func(r useRule) bool { return !slices.Contains(r.keys, key) })
	if len(rules) == 0 {
		return nil
	}
	return func(v param.Values) *param.Unused {
		for i := range rules {
			if !rules[i].usedIf(l, v) {
				return &rules[i].Unused
			}
		}
		return nil
	}
}

func (l *Library) schedulerUseTest(key string) param.UseTest {
	isSize := slices.ContainsFunc(l.catalog.Params, func(p param.Param) bool {
		return p.Key == key && p.Unit == param.Bytes
	})
	mayBeUnused := false
	for _, s := range l.schedulers {
		mayBeUnused = mayBeUnused || s.declared.keys[key] && (s.Unused != nil || isSize && s.OwnTerms != nil)
	}
	if !mayBeUnused {
		return nil
	}
	return func(v param.Values) *param.Unused {
		s := l.scheduler(v)
		if s.Unused != nil {
			if cause := s.Unused(v, key); cause != "" {
				return &param.Unused{Cause: cause}
			}
		}
		// The size that a scheduler gives its dispatches matters only where those of jobs would.
		switch {
		case !isSize || !s.setsSizes(v) || s.Ignores&model.IdleLinks == 0:
		case !hasNetwork(l, v):
			return &param.Unused{Cause: noNetwork, Harmless: true, KeepsValue: true}
		case !l.hasLinks(v):
			return &param.Unused{Cause: noLinks, Harmless: true, KeepsValue: true}
		}
		return nil
	}
}

func (l *Library) policyUseTest(key string, policies []string) param.UseTest {
	cause := "only the policy " + policies[0] + " takes it"
	if len(policies) > 1 {
		cause = "only the policies " + english.WordSeries(policies, "and") + " take it"
	}
	unused := &param.Unused{Cause: cause + "; see " + policyKey}
	takesKey := func(p *registeredPolicy) bool { return p.declared.covers(key) }
	return func(v param.Values) *param.Unused {
		if l.hasPolicy(v, takesKey) {
			return nil
		}
		return unused
	}
}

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

func (run *preparedRun) hasResource(test func(r *model.Resource) bool) bool {
	return slices.ContainsFunc(run.Platform.Resources, func(r model.Resource) bool { return test(&r) })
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
