package spec

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// planned returns the sweep's points, with the values of some axes.
func (c *checker) planned(names []string) *frame.Frame {
	if len(names) == 0 {
		return nil
	}
	for _, members := range c.zips {
		names = append(slices.Clip(names), members...)
	}
	axes := map[string]*frame.Axis{}
	var readers []func(*sweep.Run)
	f := &frame.Frame{
		Varied: append([]string{StudyAxis}, c.varied...),
		Load:   func(name string) *frame.Axis { return axes[name] },
	}
	for point := range c.sweep.Points() {
		for _, name := range names {
			if axes[name] == nil {
				axes[name] = new(frame.Axis)
				readers = append(readers, axisReader(axes[name], name, c.sweep))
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
func axisReader(axis *frame.Axis, name string, s *sweep.Sweep) func(*sweep.Run) {
	add := func(label string) {
		code := int32(frame.None)
		if label != "" {
			code = axis.Intern(label)
		}
		axis.Codes = append(axis.Codes, code)
	}
	slot, isParameter := s.Layout.Slot(name)
	cases := slices.Index(s.CaseAxes, name)
	switch {
	case name == StudyAxis:
		return func(p *sweep.Run) { add(p.Study.Name) }
	case cases >= 0:
		return func(p *sweep.Run) { add(p.Cases[cases]) }
	case !isParameter:
		return func(*sweep.Run) { add("") }
	}
	codes := map[any]int32{nil: frame.None}
	return func(p *sweep.Run) {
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
