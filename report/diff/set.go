// Package diff finds what differs between two sets of results, each a result
// folder or an accepted baseline, and keeps a history of when results moved.
package diff

import (
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

// role says how a column is compared.
type role string

const (
	// axis columns identify a run.
	axis role = "axis"
	// parameter columns hold the rest of its settings.
	parameter role = "parameter"
	// state columns say how it ended.
	state  role = "state"
	metric role = "metric"
	// digest columns stand for its job rows or details.
	digest role = "digest"
)

// Columns that every set has.
const (
	studyColumn       = "study"
	replicationColumn = "replication"
	statusColumn      = "status"
	errorColumn       = "error"
)

// Set is the results of one sweep.
type Set struct {
	runs     int
	columns  []*column
	verdicts []results.Check
}

// column holds a metric as numbers and all else as text. It has one value for
// each run, or one for them all. A nil column is all null.
type column struct {
	name   string
	role   role
	values *frame.Column
}

func (c *column) number(run int) float64 {
	if c == nil {
		return math.NaN()
	}
	return c.values.Float(min(run, c.values.Len()-1))
}

func (c *column) text(run int) string {
	if c == nil {
		return ""
	}
	return c.values.Label(min(run, c.values.Len()-1))
}

// formatNumber writes the shortest text that reads back as the same number.
func formatNumber(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return param.Format(x)
}

func (c *column) isConstant() bool { return c.values.Len() == 1 }

func (c *column) hasNumber() bool {
	return c != nil && slices.ContainsFunc(c.values.Floats(), func(x float64) bool { return !math.IsNaN(x) })
}

// add keeps a column, as one value if it has no other.
func (s *Set) add(c *column) {
	if c.values.IsConstant() {
		c.values = c.values.Select([]int32{0})
	}
	s.columns = append(s.columns, c)
}

func (s *Set) column(name string) *column {
	if at := slices.IndexFunc(s.columns, func(c *column) bool { return c.name == name }); at >= 0 {
		return s.columns[at]
	}
	return nil
}

// names returns the names of the columns with a role.
func (s *Set) names(r role) (names []string) {
	for _, c := range s.columns {
		if c.role == r {
			names = append(names, c.name)
		}
	}
	return names
}

// labeller returns a function that writes a run's values in some columns, as
// name=value. Null values are left out.
func (s *Set) labeller(names []string) func(run int) string {
	columns := make([]*column, len(names))
	for i, name := range names {
		columns[i] = s.column(name)
	}
	return func(run int) string {
		var label strings.Builder
		for _, c := range columns {
			if value := c.text(run); value != "" {
				if label.Len() > 0 {
					label.WriteString(", ")
				}
				label.WriteString(c.name + "=" + value)
			}
		}
		if label.Len() == 0 {
			return "the only run"
		}
		return label.String()
	}
}

// point is one combination of parameters: the runs from..to-1 are its replications.
type point struct{ from, to int }

func (s *Set) points() (points []point) {
	replication := s.column(replicationColumn)
	for run := range s.runs {
		if run == 0 || replication.text(run) == "0" {
			points = append(points, point{from: run})
		}
		points[len(points)-1].to = run + 1
	}
	return points
}

// mean leaves out nulls.
func (c *column) mean(p point) float64 {
	if c.isConstant() {
		return c.number(0)
	}
	var sum, count float64
	for _, x := range c.values.Floats()[p.from:p.to] {
		if !math.IsNaN(x) {
			sum += x
			count++
		}
	}
	return sum / count
}

// failed returns the runs that failed.
func (s *Set) failed() (runs []int) {
	status := s.column(statusColumn)
	for run := range s.runs {
		if status.text(run) == results.Failed {
			runs = append(runs, run)
		}
	}
	return runs
}
