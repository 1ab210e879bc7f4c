package sweep

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// mostRecordedPoints bounds what a sweep stores without being asked.
const mostRecordedPoints = 20

// recordReplays has a small study of a log on nodes keep first_jobs, unless it says what
// to record. Its operator can then ask why a job waited without running it again.
func (l *loader) recordReplays(d *document) {
	takes := func(key string) bool {
		return slices.ContainsFunc(l.Params, func(p param.Param) bool { return p.Key == key })
	}
	if !takes("workload.file") || !takes("platform.slurm_conf") && !takes("platform.nodes") {
		return
	}
	for i, study := range d.studies {
		options := stack(d.options, study.options, l.overrides.options)
		isStated := slices.ContainsFunc(options, func(b *binding) bool { return b.Name == "record" })
		if !isStated && l.Studies[i].Points <= mostRecordedPoints {
			l.Studies[i].Record.FirstJobs = true
		}
	}
}
