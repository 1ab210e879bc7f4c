package analysis

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
)

// MissingMetric returns the fault of an item that asks for a metric which, as only
// the runs could show, none of them has. a and err are the outcome of its analysis.
func MissingMetric(r *source.Results, it spec.Item, a *Analysis, err error) error {
	written := it.Line > 0 // otherwise there is no line to correct
	if !written || r.Sweep.Overrides != nil || (err != nil && !errors.Is(err, spec.ErrNoRuns)) {
		return nil
	}
	for _, name := range it.Metrics {
		// For some metrics, no value is a result: nothing was dropped, or nothing saved.
		nullMeansNone := it.Scope == param.PerReason || nullIsResult(name)
		if nullMeansNone || (err == nil && a.hasValues(name)) || !someRunCouldHave(r, it, name) {
			continue
		}
		if err != nil {
			return it.Fault("metric", "no run has %s for what %q chooses; check its scope and where", name, it.Title)
		}
		help := cmp.Or(r.Metric(it.Scope, name).Help, "Their inputs lack what it is measured from; see gridsweep list.")
		return it.Fault("metric", "no run of %q has a value of %s. %s", it.Title, name, help)
	}
	return nil
}

// someRunCouldHave reports whether the lack of a metric is not explained by failed runs, or by jobs that never ran.
func someRunCouldHave(r *source.Results, it spec.Item, metric string) bool {
	finished := r.Runs.Numbers("finished")
	killed := r.Runs.Numbers("killed")
	jobs := r.Runs.Numbers("jobs")
	needsAll := metric == "gap" || metric == "lower_bound" || it.Where.Values(string(it.Scope)) != nil
	runs := r.Runs.Keep(r.Runs.All(), it.Where.Without(string(it.Scope), spec.ReplicationAxis))
	return slices.ContainsFunc(runs, func(run int32) bool {
		ran := finished[run] + killed[run]
		return ran > 0 && (ran == jobs[run] || !needsAll)
	})
}
