package sweep

import (
	"encoding/json"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// mainStudy names the one study of a sweep that declares none.
const mainStudy = "main"

// Description is all that a result folder keeps of its sweep. Values are held
// as param.Format writes them.
type Description struct {
	// Name is that of the result folder.
	Name string `json:"name"`
	// File is the sweep file as the user named it; Overrides are the arguments of --set.
	File      string   `json:"file"`
	Overrides []string `json:"overrides,omitempty"`

	// Title is the name if the file gives none.
	Title   string   `json:"title"`
	Prose   string   `json:"description,omitempty"`
	Source  string   `json:"source,omitempty"`
	Notes   []Note   `json:"notes,omitempty"`
	Fitted  []Reason `json:"fitted,omitempty"`
	Assumed []Reason `json:"assumed,omitempty"`
	Opening

	Seed    int64   `json:"seed"`
	Studies []Study `json:"studies"`
	// Axes is all that varies in any study, in the file's order.
	Axes []Axis `json:"axes,omitempty"`
	// Params declares each slot of a run's Values: every parameter that has a
	// value in some run. Free-form ones have their full key and a definite type.
	Params []param.Param `json:"params"`
	// CaseAxes names each slot of a run's Cases: the sets of cases, and the samples.
	CaseAxes []string `json:"case_axes,omitempty"`
	// Size counts the rows of the runs table. Equal runs each have a row.
	Size int `json:"runs"`

	// Metrics are those that the sweep defines, as they are written.
	Metrics []param.Metric `json:"metrics,omitempty"`

	// Inputs are the files that parameters name.
	Inputs []*param.File `json:"inputs,omitempty"`
	Checked
}

// Checked is what the check of the report adds after loading.
type Checked struct {
	// Report and Numbers are those sections, as report/spec encodes them. Each is empty if there is none.
	Report  json.RawMessage `json:"report,omitempty"`
	Numbers json.RawMessage `json:"numbers,omitempty"`
	// Scopes are those that they show. Jobs are divided by an attribute only if it is among them.
	Scopes []param.Scope `json:"scopes,omitempty"`
	// PublishedValues and QuotedClaims count those of the file, whatever --set leaves of them.
	PublishedValues int      `json:"published_values,omitempty"`
	QuotedClaims    int      `json:"quoted_claims,omitempty"`
	Coverage        Coverage `json:"coverage,omitempty"`
	// DiffersFrom names the sweep of a paper that this one includes or was copied from, if their runs differ.
	DiffersFrom string `json:"differs_from,omitempty"`
}

// Note is a titled piece of prose, such as a reading of a paper or an erratum.
type Note struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Reason says why a parameter, or something with a free label, was fitted or assumed.
type Reason struct {
	Key     string `json:"key"`
	Because string `json:"because"`
}

// Study is one grid of a sweep.
type Study struct {
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	Prose string `json:"description,omitempty"`
	// Replications applies to the runs that draw from the seed.
	Replications int    `json:"replications"`
	Record       Record `json:"record,omitzero"`
	// Axes names what varies in this study, outermost first.
	Axes []string `json:"axes,omitempty"`
	// Values has the study's values of each of those; for a set of cases, its labels.
	Values map[string]Listing `json:"values,omitempty"`
	// Samples lists the parameters that each of the study's samples draws.
	Samples map[string][]string `json:"samples,omitempty"`
	// Fixed lists the parameters with one value in all of the study's runs that take them.
	Fixed []Setting `json:"fixed"`
	// Points counts the combinations of parameters, and Size the runs.
	Points int `json:"points"`
	Size   int `json:"runs"`
}

// Listing gives the distinct values of an axis, in the file's order.
type Listing struct {
	Count int `json:"count"`
	// Values leaves out the middle of a very long axis; the runs table has it all.
	Values []string `json:"values"`
}

// Record says what is kept of a run besides its row.
type Record struct {
	Jobs          bool `json:"jobs,omitempty"`
	Details       bool `json:"details,omitempty"`
	SchedulerTime bool `json:"scheduler_time,omitempty"`
	// FirstJobs keeps the jobs of replication 0 alone.
	FirstJobs bool `json:"first_jobs,omitempty"`
}

// In returns what is kept in one replication.
func (r Record) In(replication int) Record {
	r.Jobs, r.FirstJobs = r.Jobs || r.FirstJobs && replication == 0, false
	return r
}

// Setting is a parameter's value. Default says that the sweep did not give it.
type Setting struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Default bool   `json:"default,omitempty"`
}

// Axis is a parameter that varies, a set of cases or a sample.
type Axis struct {
	// Name is the parameter's key, or the name of the set or sample.
	Name string `json:"name"`
	// Zip names the zip that the parameter belongs to, if any.
	Zip string `json:"zip,omitempty"`
	// Cases gives what each label sets. It is nil for a parameter.
	Cases map[string][]Setting `json:"cases,omitempty"`
	// Sampled lists the parameters that a sample draws in any study. It is nil for any other axis.
	Sampled []string `json:"sampled,omitempty"`
	// Log says that a sample draws the parameter on a logarithmic scale.
	Log bool `json:"log,omitempty"`
}

// Axis returns the axis with a name, or the zero Axis.
func (d *Description) Axis(name string) Axis {
	if at := slices.IndexFunc(d.Axes, func(a Axis) bool { return a.Name == name }); at >= 0 {
		return d.Axes[at]
	}
	return Axis{}
}
