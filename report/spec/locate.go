package spec

import (
	"github.com/gridsweep/gridsweep/internal/frame"
)

// Locate returns the cells and the measure that a published number belongs to.
// There are several cells only where one run stands under several headings.
func (s *Selection) Locate(r Reference) (cells []int32, measure int, err error) {
	picks := s.Groups.Test(r.At.Without(MeasureAxes()...), frame.AbsentPasses)
	for at, m := range s.Measures {
		if !m.meets(r.At) || (r.At.Values(ShowAxis) == nil && m.Show != s.Show[0]) {
			continue
		}
		shows := s.Shows(m)
		for _, cell := range s.Cells {
			if !picks(cell) || !shows(cell) {
				continue
			}
			if cells != nil && (at != measure || s.Groups.Row(cell) != s.Groups.Row(cells[0])) {
				const cause = "this number fits several cells of %q; give its %s%s"
				return nil, 0, r.fault(cause, s.Title, s.unnamedAxis(r), r.mappingHint())
			}
			cells = append(cells, cell)
			measure = at
		}
	}
	if cells == nil {
		return nil, 0, noRunsError{r.fault("this number matches no run of %q", s.Title)}
	}
	return cells, measure, nil
}

// unnamedAxis returns a placed axis of which a published number gives no value.
func (s *Selection) unnamedAxis(r Reference) string {
	for _, axis := range s.Placed() {
		if r.At.Values(axis) == nil {
			return axis
		}
	}
	return "axes"
}
