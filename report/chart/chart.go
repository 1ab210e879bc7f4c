// Package chart draws neutral chart values twice: with go-echarts for the
// interactive page, and with gonum/plot as SVG and PDF. It knows nothing of runs.
//
// Callers hand over all of a series. The package thins or bins what is too
// large to draw, and says so. NaN and infinities are gaps, as are values that
// a log axis cannot show.
package chart

import (
	"cmp"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// Kind says how a chart's panels are drawn.
type Kind string

// The kinds, each with the fields that it reads.
const (
	// Line joins Points in the order given, with their intervals.
	Line Kind = "line"
	// Bar draws Points side by side or Stacked; X indexes the x axis's Categories.
	Bar Kind = "bar"
	// Box draws Boxes; X indexes the x axis's Categories.
	Box Kind = "box"
	// Steps rises from 0, and holds each Point's Y until the next X, as an ECDF or a profile does.
	Steps Kind = "steps"
	// Heatmap colours a panel's Cells; both axes have Categories.
	Heatmap Kind = "heatmap"
	// Scatter draws Points, and the Pareto front if both axes say which way is Better.
	Scatter Kind = "scatter"
	// Gantt draws a panel's Schedule.
	Gantt Kind = "gantt"
	// Tree draws a panel's Nodes and Moves.
	Tree Kind = "tree"
)

// Chart is one figure.
type Chart struct {
	Kind Kind
	X, Y Axis
	// Scale describes a heatmap's values.
	Scale Axis
	// Legend names what tells the series apart. Across a page, series with the
	// same Legend and Name keep one colour, marker and dash.
	Legend  string
	Stacked bool
	// Panels holds one panel, or several small multiples.
	Panels []Panel
}

// Axis describes one dimension.
type Axis struct {
	// Label includes the unit, as in "Makespan (s)".
	Label string
	Log   bool
	// Categories, if any, name the positions 0, 1, 2 and so on.
	Categories []string
	// Hues, if any, colour each category's bar or box, as a series' Hue would.
	Hues   []int
	Better param.Direction
	// Format, if set, writes the numbers of a heatmap's Scale.
	Format func(float64) string
}

// Panel is one plot. Panels that use the chart's own axes share their ranges.
type Panel struct {
	Title string
	// Y and Scale, if set, replace the chart's: the panel shows another metric.
	Y, Scale *Axis
	Series   []Series
	Marks    []Mark
	Cells    []Cell
	Schedule *Schedule
	Nodes    []Node
	Moves    []Move
}

// heading returns the title, unless it only repeats the label of an axis.
func (p Panel) heading(y *Axis) string {
	if y != nil && (y.Label == p.Title || strings.HasPrefix(y.Label, p.Title+" (")) {
		return ""
	}
	return p.Title
}

// Series is what one entry of the legend stands for.
type Series struct {
	Name string
	// FullName, if set, replaces it where the Legend is out of sight, as "cores = 5" does "5".
	FullName string
	// Signs qualify the name in this chart, without making it another series.
	Signs string
	// Hue, counted from 1, asks for the same colour on every page.
	Hue    int
	Points []Point
	Boxes  []Quartiles
}

func (s Series) label() string { return phrase(" ", s.Name, s.Signs) }

func (s Series) fullLabel() string { return phrase(" ", cmp.Or(s.FullName, s.Name), s.Signs) }

// Point is one value.
type Point struct {
	X, Y float64
	// Low and High bound Y. There is no interval unless Low < High.
	Low, High float64
	// Label names a point of a scatter chart.
	Label string
	// OffFront keeps it off the Pareto front, since it cannot be compared with the others.
	OffFront bool
}

// Quartiles summarise a distribution.
type Quartiles struct {
	X                        int
	Min, Q1, Median, Q3, Max float64
}

// Mark is a labelled line across a panel at a value of y, or of x if Vertical.
type Mark struct {
	Label    string
	Value    float64
	Vertical bool
}

// Cell is one value of a heatmap.
type Cell struct {
	X, Y  int
	Value float64
}

// Schedule is one run's jobs on their resources.
type Schedule struct {
	Lanes []Lane
	Jobs  []Job
}

// Lane is a resource.
type Lane struct {
	Name  string
	Cores int
}

// Ending says how an attempt ended.
type Ending uint8

// The endings. A failure cuts a Lost attempt short, the scheduler a Cancelled one, and the policy a Preempted one.
const (
	Finished Ending = iota
	Killed
	Lost
	Cancelled
	Preempted
)

// Job is one attempt on a resource. A time that does not exist is NaN.
type Job struct {
	Name string
	// Lane indexes the schedule's Lanes.
	Lane, Cores int
	// Allocation is the cores that it had, if they are recorded. On a time-shared resource it has all of them.
	Allocation []CoreRange
	// Nodes names those that it ran on, if its resource has any.
	Nodes string
	// The job waits at the broker from Submit, is sent from Dispatch, waits at
	// the resource from Arrival, computes from Start to End, and its output is
	// back at Finish.
	Submit, Dispatch, Arrival, Start, End, Finish float64
	// Bundled is set if the job stands for several that travel and run as one. Bundle names them, if that is known.
	Bundled bool
	Bundle  string
	Ending  Ending
}

// CoreRange is the cores from one up to, but not including, another. They are numbered from 0 across all lanes.
type CoreRange struct{ From, To int }

// Node is a resource in a tree.
type Node struct {
	Name string
	// Parent is the Name of another node, or "" for a root.
	Parent string
	// Detail is a short second line, such as "4 cores, 20 MIPS".
	Detail string
}

// Move is one numbered step from a node to another, such as a push.
type Move struct {
	Step     int
	From, To string
	// Label says what moved, such as "3 groups".
	Label string
}
