package slurmconf

import (
	"errors"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/site"
)

// What is done in place of several limits.
const (
	noBudget      = "no job waits for a budget of time"
	noSubmitLimit = "any number of jobs may wait"
	allAccrue     = "every waiting job gains priority with age"
)

// groupLimits declares the limits on the running jobs of a group, given the names of each.
func groupLimits[T any](jobs, tres, runMinutes string, of func(*T) *site.Limits) []setting[T] {
	count := orUnlimited(whole[float64](0, math.MaxUint32), site.NoLimit)
	settings := []setting[T]{{names: jobs, set: field(count, func(t *T) *float64 { return &of(t).Jobs })}}
	if tres != "" {
		settings = append(settings,
			setting[T]{names: tres, set: warningOfNodes(of, tresLimit(func(t *T) *site.TRES { return &of(t).TRES }))},
			setting[T]{names: runMinutes, set: tresLimit(func(t *T) *site.TRES { return &of(t).RunMinutes })})
	}
	return enforced(settings)
}

func warningOfNodes[T any](of func(*T) *site.Limits, set func(*T, string) error) func(*T, string) error {
	return func(target *T, text string) error {
		err := set(target, text)
		if err == nil && of(target).TRES.Nodes != site.NoLimit {
			return inPart("a limit on nodes counts the parts of nodes that jobs hold")
		}
		return err
	}
}

// commonLimits declares those that associations and QOS both have.
func commonLimits[T any](group func(*T) *site.Limits, job func(*T) *site.JobLimits) []setting[T] {
	single := func(names string, unit float64, of func(*T) *float64) setting[T] {
		return setting[T]{names: names, set: field(func(text string) (float64, error) {
			if amount, ok := limitAmount(text, unit); ok {
				return amount, nil
			}
			return 0, errors.New("is not an amount")
		}, of)}
	}
	settings := enforced([]setting[T]{
		{names: "MaxWall MaxWallDurationPerJob",
			set: field(orUnlimited(minutes, site.NoLimit), func(t *T) *float64 { return &job(t).Time })},
		{names: "MaxTRES MaxTRESPerJob", set: tresLimit(func(t *T) *site.TRES { return &job(t).TRES })},
		{names: "MaxTRESPerNode", set: tresLimit(func(t *T) *site.TRES { return &job(t).PerNode })},
		single("MaxCPUs MaxCPUsPerJob", 1, func(t *T) *float64 { return &job(t).TRES.Cores }),
		single("MaxNodes MaxNodesPerJob", 1, func(t *T) *float64 { return &job(t).TRES.Nodes }),
		single("GrpCPUs", 1, func(t *T) *float64 { return &group(t).TRES.Cores }),
		{names: "GrpNodes",
			set: warningOfNodes(group, single("", 1, func(t *T) *float64 { return &group(t).TRES.Nodes }).set)},
		single("GrpMem GrpMemory", slurmtext.Megabyte, func(t *T) *float64 { return &group(t).TRES.Memory }),
		single("GrpCPURunMins", 1, func(t *T) *float64 { return &group(t).RunMinutes.Cores }),
	})
	return slices.Concat(settings, groupLimits("GrpJobs", "GrpTRES", "GrpTRESRunMins", group),
		unmodelled[T]("GrpTRESMins GrpCPUMins GrpWall MaxTRESMins/MaxTRESMinsPerJob MaxCPUMins", "", noBudget),
		unmodelled[T]("GrpSubmit/GrpSubmitJobs", "", noSubmitLimit),
		unmodelled[T]("GrpJobsAccrue", "", allAccrue),
		unmodelled[T]("MinPrioThreshold/MinPrioThres", "", "only bf_min_prio_reserve keeps a job from a reservation"))
}

func enforced[T any](settings []setting[T]) []setting[T] {
	for i := range settings {
		settings[i].needs, settings[i].isLimit = needsLimits, true
	}
	return settings
}

// explaining adds to a row why the site's own settings leave it without effect.
func explaining[T any](t *table[T], s *site.Site, list func(row)) func(row) {
	return func(r row) {
		if declared := t.find(r.Name); declared != nil && declared.isLimit && !s.EnforcesLimits && r.Honoured {
			r.Note = "as in Slurm it has no effect, since AccountingStorageEnforce lacks limits"
		}
		list(r)
	}
}
