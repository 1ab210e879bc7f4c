package analysis

import (
	"errors"
	"math"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Printed is a published number beside ours.
type Printed struct {
	spec.Reference
	Cells   []int32
	Measure spec.Measure
	Ours    float64
	// Verdict is empty if the numbers are not compared.
	Verdict results.Verdict
}

// Printed sets the item's published numbers beside ours.
func (a *Analysis) Printed() ([]Printed, error) {
	if a.Published == nil {
		return nil, nil
	}
	var all []Printed
	for _, r := range a.Published.Rows {
		cells, measure, err := a.Locate(r)
		if errors.Is(err, spec.ErrNoRuns) && a.Results.Sweep.Overrides != nil {
			continue
		} else if err != nil {
			return nil, param.ErrorAt(a.Results.Sweep.File, 0, "the published number for %s: %v", Describe(r.At), err)
		}
		p := Printed{Reference: r, Cells: cells, Measure: a.Measures[measure], Verdict: results.Differs}
		p.Ours = a.Figures(p.Measure)[cells[0]].Value
		if a.Published.Beside {
			p.Verdict = ""
		} else if math.Abs(p.Ours-r.Value) <= r.Tolerance.Of(r.Value)+float64(stats.Noise*math.Abs(r.Value)) {
			p.Verdict = results.Match
		}
		all = append(all, p)
	}
	return all, nil
}

// Describe writes a filter in the sweep's own names.
func Describe(filter frame.Filter) string {
	terms := make([]string, len(filter))
	for i, term := range filter {
		terms[i] = term.Axis + "=" + strings.Join(term.Values, "|")
	}
	return strings.Join(terms, ", ")
}
