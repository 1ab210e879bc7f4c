package scenario

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/churn"
	"github.com/gridsweep/gridsweep/model/param"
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
	usesJavaSeed := func(_ *Library, v param.Values) bool { return workload.BagVaries(v) }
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
		{[]string{workload.ExactKey}, ifWorkload(func(w *workloadSummary) bool { return w.HasEstimates }), param.Unused{
			Cause: "the jobs have no estimates or requested times to replace", Harmless: true, KeepsValue: true}},
		{[]string{"workload.java_seed"}, usesJavaSeed, param.Unused{
			Cause:    "neither lengths nor sizes vary; set workload.deviation or workload.bytes_deviation",
			Harmless: true, KeepsValue: true}},
		{[]string{dates.ZoneKey}, (*Library).usesTimeZone, param.Unused{
			Cause: "no file has a date that lacks a zone", Harmless: true, KeepsValue: true}},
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
		case key == "scheduler.bundle_bytes" && v.Get("scheduler.bundle") == false:
			return &param.Unused{Cause: "scheduler.bundle is false", Harmless: true, KeepsValue: true}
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
