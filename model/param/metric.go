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

// GroupScopes returns the built-in ones that divide a run's jobs into groups.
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
	// AlsoWith names a parameter whose runs may have it though they do not meet When.
	AlsoWith string `json:"also_with,omitempty"`
	// NeedsOneOf limits it to runs that set one of these parameters, and so give all that it is measured from.
	NeedsOneOf []string `json:"needs_one_of,omitempty"`
	// From and To are set for a built-in metric of jobs that is not stored, since it is
	// the column To minus the column From.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Formula is set for a metric that a sweep defines, and Input for a column of jobs that repeats an attribute.
	Formula *Formula `json:"formula,omitempty"`
	Input   *Input   `json:"input,omitempty"`
}

// Formula has either a Value, of a run's metrics, or a Statistic of an expression of its Jobs.
type Formula struct {
	Value     string `json:"value,omitempty"`
	Jobs      string `json:"jobs,omitempty"`
	Where     string `json:"where,omitempty"`
	Statistic string `json:"statistic,omitempty"`
	// Uses has the names in its expressions, and in those of the metrics that it is worked out from.
	Uses []string `json:"uses,omitempty"`
}

// IsOfJobs is false of nil.
func (f *Formula) IsOfJobs() bool { return f != nil && f.Jobs != "" }

// String gives the formula as a sentence, with its expressions between backticks.
func (f *Formula) String() string {
	if !f.IsOfJobs() {
		return "Defined as `" + f.Value + "`."
	}
	text := "The " + f.Statistic + " of `" + f.Jobs + "` over the jobs"
	if f.Where != "" {
		text += " where `" + f.Where + "`"
	}
	return text + "."
}

// Input names an attribute of the jobs, or of the resources on which they ran.
type Input struct {
	Name        string `json:"name"`
	OfResources bool   `json:"of_resources,omitempty"`
	// Scope divides the jobs by it. It is empty if no input has the attribute.
	Scope Scope `json:"scope,omitempty"`
}

// Catalog lists all that one build of the program can set and measure.
type Catalog struct {
	Params  []Param  `json:"params,omitempty"`
	Metrics []Metric `json:"metrics"`
	// Jobs declares what every job has. The schedulers' outputs per job are among Metrics.
	Jobs []Metric `json:"jobs,omitempty"`
}

// Of returns the metrics of a scope.
func (c *Catalog) Of(scope Scope) (metrics []Metric) {
	for _, list := range [][]Metric{c.Jobs, c.Metrics} {
		for i := range list {
			if list[i].Scope == scope {
				metrics = append(metrics, list[i])
			}
		}
	}
	return metrics
}

// IsAttribute reports whether a scope divides a run's jobs by an attribute.
func (c *Catalog) IsAttribute(scope Scope) bool {
	return scope != PerRun && slices.ContainsFunc(c.Jobs, func(m Metric) bool {
		return m.Input != nil && m.Input.Scope == scope
	})
}

// GroupsJobs reports whether a scope has a value only for groups of which some job ran.
func (c *Catalog) GroupsJobs(scope Scope) bool {
	return slices.Contains(GroupScopes(), scope) || c.IsAttribute(scope)
}
