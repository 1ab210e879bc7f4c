package param

import "slices"

// Direction says which way a metric is better.
type Direction string

// The directions. The zero value means that neither is better.
const (
	Lower  Direction = "lower"
	Higher Direction = "higher"
)

// Scope says what a metric has one value for.
type Scope string

// PerRun metrics are columns of the runs table, and PerJob ones of the jobs
// table. Those of every other scope are rows of the details table.
const (
	PerRun      Scope = ""
	PerJob      Scope = "job"
	PerResource Scope = "resource"
	PerUser     Scope = "user"
	PerSize     Scope = "size"
	PerBundle   Scope = "bundle"
	PerStep     Scope = "step"
	PerTime     Scope = "time"
	PerQuantile Scope = "quantile"
	PerReason   Scope = "reason"

	PerPartition Scope = "partition"
	PerAccount   Scope = "account"
	PerWeek      Scope = "week"
	PerCause     Scope = "cause"
	PerSetting   Scope = "setting"
)

// GroupScopes returns those that divide a run's jobs into groups.
func GroupScopes() []Scope { return []Scope{PerUser, PerSize, PerPartition, PerAccount, PerWeek} }

// Metric declares one output. Its name is unique within its scope.
type Metric struct {
	Name  string `json:"name"`
	Scope Scope  `json:"scope,omitempty"`
	// Type is Int or Float, which is the default. Details and a Catalog's Jobs may also be String.
	Type   Type      `json:"type,omitempty"`
	Label  string    `json:"label,omitempty"`
	Unit   string    `json:"unit,omitempty"`
	Better Direction `json:"better,omitempty"`
	Help   string    `json:"help"`
	// When limits the metric to runs that meet the condition.
	When *Condition `json:"when,omitempty"`
	// From and To are set for a built-in metric of jobs that is not stored, since it is
	// the column To minus the column From.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Catalog lists all that one build of the program can set and measure.
type Catalog struct {
	Params  []Param  `json:"params,omitempty"`
	Metrics []Metric `json:"metrics"`
	// Jobs declares what every job has. The schedulers' outputs per job are among Metrics.
	Jobs []Metric `json:"jobs,omitempty"`
}

// Of returns the metrics of a scope.
func (c *Catalog) Of(scope Scope) []Metric {
	return slices.DeleteFunc(slices.Concat(c.Jobs, c.Metrics), func(m Metric) bool { return m.Scope != scope })
}
