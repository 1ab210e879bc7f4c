package present

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
)

func (v *view) cell(p dataPoint, decimals int, published *analysis.PublishedValue) page.Cell {
	if v.isText(p.measure) {
		return page.Cell{Text: v.analysis.Data.Text(p.measure.Metric, v.groups.Row(p.cell))}
	}
	x := v.measurement(p)
	if _, chosen := v.chosenDecimals(p.measure); published != nil && published.Verdict != "" && !chosen {
		decimals = published.Decimals
	}
	c := numberCell(x, decimals)
	if p.measure.Show == spec.PValue {
		c = withFloor(c, x.Value)
	}
	v.markState(&c, p, x)
	if x.Pooling == analysis.RatioOfMeans && !x.IsControl && c.Text != "" {
		c.Note = joined(c.Note, ofMeans)
	}
	other := int32(frame.None)
	if p.measure.Show != spec.Value && p.measure.Show != spec.Rank {
		other = v.selection.Controls[p.cell]
	}
	c.Caveat = v.caveat(p.cell, other, p.measure.Metric)
	if published != nil {
		setBeside(&c, published)
	}
	return c
}

// withFloor keeps a small p-value from being shown as zero.
func withFloor(c page.Cell, p float64) page.Cell {
	if p < 0.001 {
		c.Text = "<0.001"
	}
	return c
}

func numberCell(x analysis.Measurement, decimals int) page.Cell {
	c := page.Cell{Text: fixed(x.Value, decimals), Exact: frame.Exact(x.Value), Best: x.Best}
	if x.Low < x.High {
		finer := intervalDecimals(x, decimals)
		c.Low = fixed(x.Low, finer)
		c.High = fixed(x.High, finer)
		c.ExactLow = frame.Exact(x.Low)
		c.ExactHigh = frame.Exact(x.High)
		shown, _ := strconv.ParseFloat(c.Text, 64)
		if shown < x.Low || shown > x.High { // rounding took it out of its interval
			c.Text = fixed(x.Value, finer)
		}
	}
	if x.Better {
		c.Tone = page.Good
	} else if x.Worse {
		c.Tone = page.Bad
	}
	return c
}

func (v *view) markState(c *page.Cell, p dataPoint, x analysis.Measurement) {
	switch runs := v.analysis.RunCounts(p.cell); {
	case runs.Failed == runs.Runs:
		c.State, c.Note = page.Failed, runs.Reason
	case runs.Failed > 0:
		c.State = page.Failed
		c.Note = fmt.Sprintf("%d of %s failed: %s", runs.Failed, count(runs.Runs, "run"), runs.Reason)
	case runs.NotApplicable == runs.Runs:
		c.State, c.Note = page.NotApplicable, runs.Reason
	case x.Incomparable != 0 && (!v.item.KillsAreRoutine || p.measure.Show != spec.Value):
		c.State, c.Note = page.Incomparable, x.Incomparable.String()
	}
	switch {
	case !x.Partial || c.State == page.Failed:
	case p.measure.Show == spec.Value:
		c.Note = joined(c.Note, "Leaves out runs that are missing, not applicable or without a value, "+
			"so it covers less than the cells beside it.")
	default:
		c.Note = joined(c.Note, "Covers only the runs that exist on both sides.")
	}
}

func setBeside(c *page.Cell, p *analysis.PublishedValue) {
	c.Published, c.Verdict, c.WithinTolerance = fixed(p.Value, p.Decimals), p.Verdict, p.WithinTolerance
	if difference := p.Ours - p.Value; !math.IsNaN(difference) {
		c.Difference = fixed(difference, p.Decimals)
		if c.Verdict == results.Differs || c.WithinTolerance { // show what rounding would hide
			decimals := max(p.Decimals, decimalsFor(difference, 2))
			c.Text, c.Difference = fixed(p.Ours, decimals), fixed(difference, decimals)
		}
	}
	c.Note = cmp.Or(c.Note, p.Because)
}
