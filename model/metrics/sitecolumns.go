package metrics

import (
	"math"
	"slices"
	"sync"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
)

// siteColumns are those of the jobs table that a site's log or nodes fill. Users' programs
// may have declared these names first, so a user's column takes the place of one.
var siteColumns = sync.OnceValue(func() []jobColumn {
	return append([]jobColumn{
		{param.Metric{Name: "recorded_start", Label: "Recorded start", Unit: seconds,
			Help: "When the log says that the job started: its submission plus its recorded wait."}, recordedStarts},
		{param.Metric{Name: "allocated_nodes", Type: param.String,
			Help: "The names of the job's nodes, with spaces between them."}, allocatedNodes},
		{param.Metric{Name: "partition", Type: param.String,
			Help: "On nodes: the partition that the job asked for, or else the default one."}, partitions},
		{param.Metric{Name: "account", Type: param.String, Help: "On nodes: the job's account."},
			func(j *Jobs) JobValues { return labelValues(&j.Workload.Account) }},
		{param.Metric{Name: "requested_nodes", Type: param.Int, Label: "Nodes",
			Help: "On nodes: how many the job asked for, unless any number will do."},
			requested(func(r *nodes.Request) int64 { return int64(r.Nodes) })},
		{param.Metric{Name: "gpus_per_node", Type: param.Int, Label: "GPUs per node",
			Help: "On nodes: the GPUs that the job asked for on each, if any."},
			requested(func(r *nodes.Request) int64 { return int64(r.GPUs) })},
		{param.Metric{Name: "memory_per_node", Label: "Memory per node", Unit: param.Bytes,
			Help: "On nodes: the memory that the job asked for on each, if it named an amount."},
			requested(func(r *nodes.Request) int64 { return r.Memory })},
		{param.Metric{Name: "memory_per_core", Label: "Memory per core", Unit: param.Bytes,
			Help: "On nodes: the memory that the job asked for with each core, if it did so instead."},
			requested(func(r *nodes.Request) int64 { return r.MemoryPerCore })},
	}, waitColumns()...)
})

func isSiteColumn(name string) bool {
	return slices.ContainsFunc(siteColumns(), func(c jobColumn) bool { return c.Name == name })
}

func isOwn(own []model.Column, name string) bool {
	return slices.ContainsFunc(own, func(c model.Column) bool { return c.Of == model.OfJobs && c.Name == name })
}

// requested gives an amount that jobs ask of nodes. It is null for a job of several parts, which each have their own.
func requested(amount func(*nodes.Request) int64) func(*Jobs) JobValues {
	return func(j *Jobs) JobValues {
		requests := &j.Workload.Requests
		if requests.Index == nil {
			return JobValues{}
		}
		return JobValues{Number: func(job int) float64 {
			if r := &requests.Distinct[requests.Index[job]]; r.With == nil && amount(r) > 0 {
				return float64(amount(r))
			}
			return math.NaN()
		}}
	}
}
