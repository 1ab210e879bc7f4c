package spec

import (
	"iter"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/frame"
)

// Grid is what items are checked against: a sweep before it has run.
type Grid struct {
	Catalog *param.Catalog
	Studies []Study
	// Axes names all that varies in any study, in the file's order: parameters,
	// whether zipped or not, and sets of cases.
	Axes []string
	// Zips gives the parameters of each zip.
	Zips map[string][]string
	// Points yields the runs in grid order. One replication of each is enough.
	Points iter.Seq[Point]
	// Value reads text as a value of a parameter, with its units and aliases.
	Value func(key, text string) (any, error)
	// Resources names the resources of a point's platform.
	Resources func(param.Values) ([]string, error)
	// File is the sweep file. An item from any other was included.
	File string
	// Overridden says that --set changed the grid. What then matches no run is
	// left out of the report, and is no error.
	Overridden bool
}

// Study says what the runs of one study record.
type Study struct {
	Name                         string
	Jobs, Details, SchedulerTime bool
}

// Point is one combination of parameters. It need only last until the next.
type Point struct {
	Study  string
	Values param.Values
	// Case returns the point's label in a set of cases, or "".
	Case func(axis string) string
}

// frame returns the grid's points, with the values of some axes.
func (g Grid) frame(names []string) *frame.Frame {
	if len(names) == 0 {
		return nil
	}
	for _, members := range g.Zips {
		names = append(slices.Clip(names), members...)
	}
	axes := map[string]*frame.Axis{}
	var readers []func(Point)
	f := &frame.Frame{Varied: append([]string{StudyAxis}, g.Axes...), Load: func(name string) *frame.Axis { return axes[name] }}
	for point := range g.Points {
		for _, name := range names {
			if axes[name] == nil {
				axes[name] = new(frame.Axis)
				readers = append(readers, axisReader(axes[name], name, point.Values.Layout))
			}
		}
		names = nil
		for _, read := range readers {
			read(point)
		}
		f.Len++
	}
	return f
}

// axisReader returns the function that adds a point's value to an axis.
func axisReader(axis *frame.Axis, name string, layout *param.Layout) func(Point) {
	add := func(label string) {
		code := int32(frame.None)
		if label != "" {
			code = axis.Intern(label)
		}
		axis.Codes = append(axis.Codes, code)
	}
	slot, isParameter := layout.Slot(name)
	switch {
	case name == StudyAxis:
		return func(p Point) { add(p.Study) }
	case !isParameter:
		return func(p Point) { add(p.Case(name)) }
	}
	codes := map[any]int32{nil: frame.None}
	return func(p Point) {
		value := p.Values.Slots[slot]
		switch value.(type) {
		case []string, []*param.File: // cannot key a map
			value = param.Format(value)
		}
		code, ok := codes[value]
		if !ok {
			code = axis.Intern(param.Format(value))
			codes[value] = code
		}
		axis.Codes = append(axis.Codes, code)
	}
}
