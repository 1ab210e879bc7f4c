// Package why says in words what happened to single jobs of stored runs, and why they waited.
package why

import (
	"errors"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// mostOthers is how many further runs get a line each.
const mostOthers = 11

// Explain describes some jobs in the control among the chosen runs, or among all if chosen is nil, and
// briefly in a few others. The text covers the jobs that are known, even if the error names some that are not.
func Explain(folder *results.Folder, chosen map[string]bool, ids []string) (string, error) {
	r := source.New(folder)
	first, others, err := chooseRuns(r, chosen)
	if err != nil {
		return "", err
	}
	found := map[int32]*jobs{}
	for _, run := range append([]int32{first}, others[:min(len(others), mostOthers)]...) {
		if found[run], err = readJobs(r, run, ids); err != nil {
			return "", err
		}
	}
	var texts []string
	for _, id := range ids {
		if found[first].byID[id] == nil {
			err = errors.Join(err, found[first].unknown(r, id))
		}
		for _, j := range found[first].byID[id] { // a log may give several jobs one id
			texts = append(texts, describe(r, first, j, found[first].attempts[id]))
		}
		if len(found[first].byID[id]) == 1 && len(others) > 0 {
			texts[len(texts)-1] += inOtherRuns(r, others, found, id)
		}
	}
	return strings.Join(texts, "\n"), errors.Join(err, r.Err())
}

// chooseRuns returns the run to describe, and the others that kept their jobs.
func chooseRuns(r *source.Results, chosen map[string]bool) (first int32, others []int32, err error) {
	runs := slices.DeleteFunc(r.Runs.All(), func(run int32) bool { return chosen != nil && !chosen[r.RunID(run)] })
	ok := slices.DeleteFunc(slices.Clone(runs), func(run int32) bool { return r.Status(run) != results.OK })
	seen := map[string]bool{}
	kept := slices.DeleteFunc(slices.Clone(ok), func(run int32) bool {
		if seen[r.RunID(run)] || !keepsJobs(r, run) {
			return true
		}
		seen[r.RunID(run)] = true
		return false
	})
	switch {
	case r.Err() != nil:
		return 0, nil, r.Err()
	case len(ok) == 0:
		return 0, nil, param.ErrorAt(r.Dir, 0, "the run has no results: %s", r.Reason(runs[0]))
	case len(kept) == 0 && r.Has(results.JobsFolder):
		return 0, nil, param.ErrorAt(r.Dir, 0,
			"the chosen runs kept no jobs, though others did; add record: [jobs] to the sweep and run it again")
	case len(kept) == 0:
		return 0, nil, param.ErrorAt(r.Dir, 0, "its runs kept no jobs; add record: [first_jobs] to the sweep, "+
			"or record: [jobs] for every replication, and run it again")
	}
	first = kept[0]
	if replay := analysis.ReplayOf(r, kept); replay != nil {
		first = replay.Run
	}
	others = slices.DeleteFunc(kept, func(run int32) bool { return run == first })
	if len(others) > mostOthers { // other cases say more than other replications
		replication := r.Runs.Axis(spec.ReplicationAxis)
		slices.SortStableFunc(others, func(a, b int32) int { return int(replication.Code(a) - replication.Code(b)) })
	}
	return first, others, nil
}

func keepsJobs(r *source.Results, run int32) bool {
	replication := int(r.Runs.Numbers(spec.ReplicationAxis)[run])
	return slices.ContainsFunc(r.Sweep.Studies, func(s sweep.Study) bool {
		return s.Name == r.Runs.Axis(spec.StudyAxis).Value(run) && s.Record.In(replication).Jobs
	})
}

// label names a run by what varies, as --where would.
func label(r *source.Results, run int32) string {
	axes := r.Runs.Splitting(r.Runs.All(), nil, append(slices.Clip(r.Runs.Varied), spec.ReplicationAxis))
	return analysis.Describe(analysis.ValuesOf(r, run, axes))
}
