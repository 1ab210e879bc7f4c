package present

import (
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
)

// WaitPrefix and a cause name a column of the jobs table.
const WaitPrefix = "wait_"

// Cause is one of waiting, in a word and in a clause.
type Cause struct{ Label, Because string }

// WasPreempted tells from how long a killed job ran, and from its limit or NaN, whether the policy stopped it.
func WasPreempted(r *source.Results, run int32, ran, limit float64) bool {
	const rounding = 1e-6
	reachedLimit := ran >= limit-rounding
	return !reachedLimit && r.Runs.Numbers("terminated")[run] > 0
}

// WaitCause takes the words for a cause from the declaration of its column. They are empty if there is none.
func WaitCause(r *source.Results, cause string) Cause {
	column := r.Metric(param.PerJob, WaitPrefix+cause)
	_, because, _ := strings.Cut(column.Help, " while ")
	return Cause{column.Label, strings.TrimSuffix(because, ".")}
}
