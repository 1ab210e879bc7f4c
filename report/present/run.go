package present

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
)

// subject holds one run's details about a resource or a step.
type subject struct {
	name    string
	metrics []string
	// A metric may be recorded more than once under one name.
	numbers map[string][]float64
	texts   map[string][]string
}

// number returns the mean of a metric's values, or NaN.
func (s *subject) number(metric string) float64 { return stat.Mean(s.numbers[metric], nil) }

func (s *subject) text(metric string) string {
	return strings.Join(s.texts[metric], source.TextSeparator)
}

// subjects reads a run's details of one scope, in order.
func (v *view) subjects(runID string, scope param.Scope) []*subject {
	var all []*subject
	byName := map[string]*subject{}
	v.fail(v.Results.ScanRun(results.DetailsFile, runID, nil, func(t *frame.Table) error {
		for row := range t.Rows {
			text := func(column string) string { return t.Column(column).Text(row) }
			if text("scope") != string(scope) {
				continue
			}
			s := byName[text("name")]
			if s == nil {
				s = &subject{name: text("name"), numbers: map[string][]float64{}, texts: map[string][]string{}}
				byName[s.name] = s
				all = append(all, s)
			}
			metric := text("metric")
			s.metrics = append(s.metrics, metric)
			s.numbers[metric] = append(s.numbers[metric], t.Column("value").Float(row))
			s.texts[metric] = append(s.texts[metric], text("text"))
		}
		return nil
	}))
	return all
}

func (v *view) fail(err error) { v.err = cmp.Or(v.err, err) }

// runOf returns the identifier of the run that a panel pictures.
func (v *view) runOf(panel block) string {
	if from, to := v.Groups.Entries(panel.cells[0]); to-from > 1 {
		v.note("The first of %s.", Count(to-from, "replication"))
	}
	return v.Results.RunID(v.Run(panel.cells[0]))
}

func (v *view) tree(c *chart.Chart) plotter {
	c.Kind = chart.Tree
	return func(panel block) chart.Panel {
		var drawn chart.Panel
		runID := v.runOf(panel)
		for _, resource := range v.subjects(runID, param.PerResource) {
			node := chart.Node{Name: resource.name, Parent: resource.text("parent"), Detail: "router"}
			if cores := resource.number("cores"); cores > 0 {
				node.Detail = fmt.Sprintf("%s × %s MIPS", brief(cores), brief(resource.number("mips")))
			}
			drawn.Nodes = append(drawn.Nodes, node)
		}
		for i, step := range v.subjects(runID, param.PerStep) {
			drawn.Moves = append(drawn.Moves, v.moves(i+1, step)...)
		}
		return drawn
	}
}

// moves draws a step from each of the nodes that it lists to one other, labelled with its first number.
func (v *view) moves(number int, step *subject) []chart.Move {
	var label string
	for _, name := range step.metrics {
		if value := step.number(name); label == "" && !math.IsNaN(value) {
			label = strings.TrimSpace(brief(value) + " " + v.Results.Metric(param.PerStep, name).Unit)
		}
	}
	var moves []chart.Move
	for from := range strings.SplitSeq(step.text(v.From), ", ") {
		if from != "" {
			moves = append(moves, chart.Move{Step: number, From: from, To: step.text(v.To), Label: label})
			label = ""
		}
	}
	return moves
}
