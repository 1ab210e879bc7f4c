package present

import (
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Checks returns an item's verdicts, with the titles of its repeats and with reasons in words.
func Checks(a *analysis.Analysis) ([]results.Check, error) {
	v, err := newView(a)
	if err != nil {
		return nil, err
	}
	var checks []results.Check
	for _, p := range v.published {
		if p.Verdict != "" {
			checks = append(checks, v.publishedCheck(p))
		}
	}
	if v.item.Kind == spec.Claim {
		var judged []string
		for _, sub := range v.repeats() {
			checks = append(checks, v.claimCheck(sub, a.Judge(sub.cells, sub.metrics())))
			judged = append(judged, v.repeatValues(sub)...)
		}
		for _, x := range v.item.Expectations {
			if v.results.Sweep.Overrides == nil && !v.results.HasFailures() { // only the runs reveal some values
				v.results.NoteFault(v.item.CheckJudged(x.Value, judged))
			}
		}
	}
	return checks, a.Results.Err()
}

func (v *view) publishedCheck(p analysis.PublishedValue) results.Check {
	check := v.analysis.PublishedCheck(p)
	remarks := remarksOn(v.analysis.Caveats(v.withControls(p.Cells[:1]), p.Measure.Metric))
	check.Because = joined(check.Because, sentences(withoutAsides(remarks)))
	return check
}

func (v *view) claimCheck(sub subset, j analysis.Judgement) results.Check {
	a, metrics := v.analysis, sub.metrics()
	check := a.ClaimCheck(j, metrics, v.repeatValues(sub)...)
	check.Item, check.Each = v.title(sub), v.name(v.item.Each, sub.first(), true)
	if v.selection.RivalAxes != nil {
		check.Subject = v.name(v.item.Each, v.subjectOf(sub), true)
	}
	if check.Because == "" && j.Verdict != results.Holds {
		check.Because = v.whyNotHeld(j)
	}
	remarks := remarksOn(a.Caveats(a.ComparedCells(sub.cells), metrics...))
	check.Because = joined(check.Because, sentences(withoutAsides(remarks)))
	check.Declared = sentences(asides(remarks))
	return check
}

// subjectOf returns what one repeat of a claim speaks of.
func (v *view) subjectOf(sub subset) dataPoint {
	p := sub.first()
	p.cell = v.analysis.Subject(sub.cells)
	return p
}
