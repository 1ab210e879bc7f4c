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

// WaitCause takes the words for a cause from the declaration of its column. They are empty if there is none.
func WaitCause(r *source.Results, cause string) Cause {
	column := r.Metric(param.PerJob, WaitPrefix+cause)
	_, because, _ := strings.Cut(column.Help, " while ")
	return Cause{column.Label, strings.TrimSuffix(because, ".")}
}
