package chart

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/frame"
)

// Data is all that a chart was given, before any thinning, as a table.
type Data struct {
	Columns []Column
	// Rows reuses its slice. Numbers are exact, and a gap is "".
	Rows iter.Seq[[]string]
}

// Column heads one column of Data.
type Column struct {
	Heading string
	// Words is set unless the column holds numbers.
	Words bool
}

// A row is one thing that a chart draws, with where it belongs.
type row[T any] struct {
	panel  int
	series string
	of     *T
}

// A field makes one column from rows.
type field[T any] struct {
	Column
	text func(row[T]) string
}

func words[T any](heading string, text func(row[T]) string) field[T] {
	return field[T]{Column{heading, true}, text}
}

func numbers[T any](heading string, value func(*T) float64) field[T] {
	return field[T]{Column{Heading: heading}, func(r row[T]) string { return frame.Exact(value(r.of)) }}
}

// position gives a number, or the category that it stands for.
func position[T any](axis Axis, unnamed string, value func(*T) float64) field[T] {
	heading := Column{cmp.Or(axis.Label, unnamed), len(axis.Categories) > 0}
	return field[T]{heading, func(r row[T]) string { return axis.name(value(r.of)) }}
}

// Data returns a row for each point, box, cell, attempt or node.
func (c *Chart) Data() Data {
	switch c.Kind {
	case Box:
		return c.boxData()
	case Heatmap:
		measure, heading := measures[Cell](c, c.Scale, func(p Panel) *Axis { return p.Scale })
		return tabulate(c, whole(func(p Panel) []Cell { return p.Cells }), measure,
			position(c.Y, "Row", func(c *Cell) float64 { return float64(c.Y) }),
			position(c.X, "Column", func(c *Cell) float64 { return float64(c.X) }),
			numbers(heading, func(c *Cell) float64 { return c.Value }))
	case Gantt:
		return c.jobData()
	case Tree:
		return c.nodeData()
	}
	return c.pointData()
}

// A lister yields the things in a panel, each series' with its name.
type lister[T any] func(p Panel, yield func(series string, things []T))

func whole[T any](things func(Panel) []T) lister[T] {
	return func(p Panel, yield func(string, []T)) { yield("", things(p)) }
}

func bySeries[T any](things func(Series) []T) lister[T] {
	return func(p Panel, yield func(string, []T)) {
		for _, series := range p.Series {
			yield(series.label(), things(series))
		}
	}
}

// tabulate puts the panel and series before the fields, and leaves out those that are blank in every row.
func tabulate[T any](c *Chart, list lister[T], fields ...field[T]) Data {
	rows := func(yield func(row[T]) bool) {
		more := true
		for nth, panel := range c.Panels {
			list(panel, func(series string, things []T) {
				for i := 0; more && i < len(things); i++ {
					more = yield(row[T]{nth, series, &things[i]})
				}
			})
		}
	}
	titles := each(c.Panels, func(p Panel) string { return p.heading(p.Y) })
	fields = slices.Insert(fields, 0,
		words("Panel", func(r row[T]) string { return titles[r.panel] }),
		words(cmp.Or(c.Legend, "Series"), func(r row[T]) string { return r.series }))
	fields = slices.DeleteFunc(fields, func(f field[T]) bool {
		for r := range rows {
			if f.text(r) != "" {
				return false
			}
		}
		return true
	})
	return Data{each(fields, func(f field[T]) Column { return f.Column }), func(yield func([]string) bool) {
		texts := make([]string, len(fields))
		rows(func(r row[T]) bool {
			for i, f := range fields {
				texts[i] = f.text(r)
			}
			return yield(texts)
		})
	}}
}

// measures returns the field that names each row's measure if the panels have their own, and the values' heading.
func measures[T any](c *Chart, shared Axis, own func(Panel) *Axis) (field[T], string) {
	if !slices.ContainsFunc(c.Panels, func(p Panel) bool { return own(p) != nil }) {
		return words("", func(row[T]) string { return "" }), cmp.Or(shared.Label, "Value")
	}
	return words("Measure", func(r row[T]) string { return or(own(c.Panels[r.panel]), shared).Label }), "Value"
}

func ownY(p Panel) *Axis { return p.Y }

func (c *Chart) pointData() Data {
	measure, heading := measures[Point](c, c.Y, ownY)
	bound := func(name string, of func(*Point) float64) field[Point] {
		return numbers(heading+" / "+name, func(p *Point) float64 {
			if !p.hasInterval() {
				return math.NaN()
			}
			return of(p)
		})
	}
	fronts := each(c.Panels, func(panel Panel) map[point]bool {
		if c.Kind != Scatter {
			return nil
		}
		s := scene{x: newScale(c.X), y: newScale(or(panel.Y, c.Y))}
		return places(paretoFront(s.allShown(panel), s.x.Better, s.y.Better))
	})
	return tabulate(c, bySeries(func(s Series) []Point { return s.Points }), measure,
		words("Point", func(r row[Point]) string { return r.of.Label }),
		position(c.X, "x", func(p *Point) float64 { return p.X }),
		numbers(heading, func(p *Point) float64 { return p.Y }),
		bound("low", func(p *Point) float64 { return p.Low }), bound("high", func(p *Point) float64 { return p.High }),
		words("On the Pareto front", func(r row[Point]) string {
			switch front := fronts[r.panel]; {
			case len(front) == 0:
				return ""
			case r.of.isOn(front):
				return "yes"
			}
			return "no"
		}))
}

func (c *Chart) boxData() Data {
	measure, heading := measures[Quartiles](c, c.Y, ownY)
	fields := []field[Quartiles]{measure, position(c.X, "x", func(q *Quartiles) float64 { return float64(q.X) })}
	for i, name := range []string{"least", "first quartile", "median", "third quartile", "greatest"} {
		fields = append(fields, numbers(heading+" / "+name, func(q *Quartiles) float64 { return q.numbers()[i] }))
	}
	return tabulate(c, bySeries(func(s Series) []Quartiles { return s.Boxes }), fields...)
}

// maxJobRows is the most jobs of one panel in a chart's data.
const maxJobRows = 20_000

func (c *Chart) jobData() Data {
	jobs := whole(func(p Panel) []Job {
		all := cmp.Or(p.Schedule, &Schedule{}).Jobs
		return all[:min(len(all), maxJobRows)]
	})
	return tabulate(c, jobs,
		words("Job", func(r row[Job]) string { return r.of.Name }),
		words("Bundle", func(r row[Job]) string { return r.of.Bundle }),
		words("Resource", func(r row[Job]) string {
			if lanes := c.Panels[r.panel].Schedule.Lanes; r.of.Lane >= 0 && r.of.Lane < len(lanes) {
				return lanes[r.of.Lane].Name
			}
			return ""
		}),
		words("Nodes", func(r row[Job]) string { return r.of.Nodes }),
		numbers("Cores", func(j *Job) float64 { return float64(j.Cores) }),
		numbers("Submit (s)", func(j *Job) float64 { return j.Submit }),
		numbers("Dispatch (s)", func(j *Job) float64 { return j.Dispatch }),
		numbers("Arrival (s)", func(j *Job) float64 { return j.Arrival }),
		numbers("Start (s)", func(j *Job) float64 { return j.Start }),
		numbers("End (s)", func(j *Job) float64 { return j.End }),
		numbers("Finish (s)", func(j *Job) float64 { return j.Finish }),
		words("Ending", func(r row[Job]) string {
			if r.of.Ending == Finished {
				return "Finished"
			}
			return endings[r.of.Ending].name
		}))
}

// nodeData has a row for each node, and then one for each move.
func (c *Chart) nodeData() Data {
	type entry [5]string
	entries := whole(func(p Panel) []entry {
		return append(each(p.Nodes, func(n Node) entry { return entry{n.Name, n.Parent, "", "", n.Detail} }),
			each(p.Moves, func(m Move) entry { return entry{m.From, "", strconv.Itoa(m.Step), m.To, m.Label} })...)
	})
	var fields []field[entry]
	for i, heading := range (entry{"Resource", "Parent", "Step", "To", "Detail"}) {
		fields = append(fields, words(heading, func(r row[entry]) string { return r.of[i] }))
	}
	return tabulate(c, entries, fields...)
}
