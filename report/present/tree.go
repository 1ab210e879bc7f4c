package present

import (
	"fmt"
	"math"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/stats"
)

// detail holds one run's details about a resource or a step.
type detail struct {
	name    string
	metrics []string
	// A metric may be recorded more than once under one name.
	numbers map[string][]float64
	texts   map[string][]string
}

// number returns the mean of a metric's values, or NaN.
func (s *detail) number(metric string) float64 { return stats.Mean(s.numbers[metric]) }

func (s *detail) text(metric string) string {
	return strings.Join(s.texts[metric], source.TextSeparator)
}

// details reads a run's details of one scope, in order.
func (v *view) details(runID string, scope param.Scope) []*detail {
	var all []*detail
	byName := map[string]*detail{}
	v.fail(v.results.ScanDetails(scope, runID, func(t *frame.Table) error {
		for row := range t.Rows {
			text := func(column string) string { return t.Column(column).Text(row) }
			if text("scope") != string(scope) {
				continue
			}
			s := byName[text("name")]
			if s == nil {
				s = &detail{name: text("name"), numbers: map[string][]float64{}, texts: map[string][]string{}}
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

// runOf returns the identifier of the run that a panel pictures.
func (v *view) runOf(panel subset) string {
	if from, to := v.groups.Entries(panel.cells[0]); to-from > 1 {
		v.note("The first of %s.", count(to-from, "replication"))
	}
	return v.results.RunID(v.analysis.Run(panel.cells[0]))
}

func (v *view) tree(c *chart.Chart) plotter {
	c.Kind = chart.Tree
	return func(panel subset) chart.Panel {
		var drawn chart.Panel
		runID := v.runOf(panel)
		for _, resource := range v.details(runID, param.PerResource) {
			node := chart.Node{Name: resource.name, Parent: resource.text("parent"), Detail: "router"}
			if cores := resource.number("cores"); cores > 0 {
				node.Detail = fmt.Sprintf("%s × %s MIPS", brief(cores), brief(resource.number("mips")))
			}
			drawn.Nodes = append(drawn.Nodes, node)
		}
		for i, step := range v.details(runID, param.PerStep) {
			drawn.Moves = append(drawn.Moves, v.moves(i+1, step)...)
		}
		return drawn
	}
}

// moves draws a step from each of the nodes that it lists to one other, labelled with its first number.
func (v *view) moves(number int, step *detail) []chart.Move {
	var label string
	for _, name := range step.metrics {
		if value := step.number(name); label == "" && !math.IsNaN(value) {
			label = strings.TrimSpace(brief(value) + " " + v.results.Metric(param.PerStep, name).Unit)
		}
	}
	var moves []chart.Move
	for from := range strings.SplitSeq(step.text(v.item.From), ", ") {
		if from != "" {
			moves = append(moves, chart.Move{Step: number, From: from, To: step.text(v.item.To), Label: label})
			label = ""
		}
	}
	return moves
}
