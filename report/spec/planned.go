package spec

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// planned returns a sweep's points. One walk reads the axes that vary, since
// every item needs them. Any other is read when it is first asked for.
func planned(s *sweep.Sweep, varied []string) *frame.Frame {
	f := &frame.Frame{Varied: append([]string{StudyAxis}, varied...)}
	for _, study := range s.Studies {
		f.Len += study.Points
	}
	axes := map[string]*frame.Axis{}
	f.Load = func(wanted string) *frame.Axis {
		var readers []func(*sweep.Run)
		for _, name := range append(slices.Clip(f.Varied), wanted) {
			_, isParameter := s.Layout.Slot(name)
			if axes[name] == nil && (isParameter || name == StudyAxis || slices.Contains(s.CaseAxes, name)) {
				axes[name] = new(frame.Axis)
				readers = append(readers, axisReader(axes[name], name, s))
			}
		}
		if readers != nil {
			for point := range s.Points() {
				for _, read := range readers {
					read(point)
				}
			}
		}
		return axes[wanted]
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
	if name == StudyAxis {
		return func(p *sweep.Run) { add(p.Study.Name) }
	}
	if cases := slices.Index(s.CaseAxes, name); cases >= 0 {
		return func(p *sweep.Run) { add(p.Cases[cases]) }
	}
	slot, _ := s.Layout.Slot(name)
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
