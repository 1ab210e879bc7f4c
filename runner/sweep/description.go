package sweep

import (
	"encoding/json"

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

	Seed    int64   `json:"seed"`
	Studies []Study `json:"studies"`
	// Axes is all that varies in any study, in the file's order.
	Axes []Axis `json:"axes,omitempty"`
	// Params declares each slot of a run's Values: every parameter that has a
	// value in some run. Free-form ones have their full key and a definite type.
	Params []param.Param `json:"params"`
	// CaseAxes names each slot of a run's Cases.
	CaseAxes []string `json:"case_axes,omitempty"`
	// Size counts the rows of the runs table. Equal runs each have a row.
	Size int `json:"runs"`

	// Inputs are the files that parameters name.
	Inputs []*param.File `json:"inputs,omitempty"`
	// Report is the checked report section, as report/spec encodes it. It is empty if there is none.
	Report json.RawMessage `json:"report,omitempty"`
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
}

// Setting is a parameter's value. Default says that the sweep did not give it.
type Setting struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Default bool   `json:"default,omitempty"`
}

// Axis is a parameter that varies, or a set of cases.
type Axis struct {
	// Name is the parameter's key, or the name of the set.
	Name string `json:"name"`
	// Zip names the zip that the parameter belongs to, if any.
	Zip string `json:"zip,omitempty"`
	// Cases gives what each label sets. It is nil for a parameter.
	Cases map[string][]Setting `json:"cases,omitempty"`
}
