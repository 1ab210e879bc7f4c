package spec

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
)

// ErrNoRuns is wrapped by the error for an item that leaves nothing to show.
var ErrNoRuns = errors.New("no run")

// Selection is an item laid over rows: its cells, and which are compared.
// A cell's entries are sorted by the pooled axes, then by replication.
type Selection struct {
	// Item has its defaults filled in.
	Item
	Groups   *frame.Groups
	Measures []Measure
	// Cells are those to show, in order.
	Cells []int32
	// Pairing names the axes on which compared cells agree.
	Pairing []string
	// Controls gives each cell's control, or frame.None.
	Controls []int32
	// Comparisons are what a claim rests on.
	Comparisons []Comparison
	// RivalAxes are those in each that repeat a claim for the values in than, not for those of the subject.
	RivalAxes []string
}

// Comparison is two cells. Than is frame.None where a claim has a limit instead.
type Comparison struct{ Subject, Than int32 }

// Owner returns the cell that decides which repeat of a claim a comparison belongs to. Comparisons are sorted by it.
func (s *Selection) Owner(c Comparison) int32 {
	if s.RivalAxes != nil {
		return c.Than
	}
	return c.Subject
}

// Select arranges a frame's rows as the item asks.
func (it Item) Select(f *frame.Frame) (*Selection, error) {
	it.fillDefaults()
	s := &Selection{Item: it, Measures: it.measures()}
	rows := f.Keep(f.All(), it.Where)
	for _, omission := range it.Omit {
		rows = slices.DeleteFunc(rows, f.Test(omission, frame.AbsentFails))
	}
	if len(rows) == 0 {
		return nil, it.noRuns("where", "no run meets all of the item's conditions")
	}
	if it.Kind == Claim {
		return s, s.compare(f, rows)
	}
	return s, s.place(f, rows)
}

type noRunsError struct{ error }

func (e noRunsError) Unwrap() []error { return []error{e.error, ErrNoRuns} }

func (it *Item) noRuns(key, cause string) error { return noRunsError{it.Fault(key, "%s", cause)} }

func (it *Item) fillDefaults() {
	switch {
	case it.Show != nil:
	case it.Control == nil:
		it.Show = []string{Value}
	case it.Kind == Table:
		it.Show = []string{Value, Difference, Ratio, Wins, PValue}
	default:
		it.Show = []string{Ratio}
	}
	if it.Shape == Tree {
		it.From = cmp.Or(it.From, "children")
		it.To = cmp.Or(it.To, "master")
	}
	if it.Statistics == nil {
		it.Statistics = []string{Mean}
	}
	for _, axis := range MeasureAxes() {
		inherent := axis == MetricAxis && (it.PlotsTwoMetrics() || it.Kind == Claim || it.Kind == Sensitivity)
		if len(it.Listed(axis)) > 1 && !inherent && !slices.Contains(it.Placed(), axis) {
			role := it.defaultRole()
			*role = append(slices.Clip(*role), axis)
		}
	}
	scope := string(it.Scope)
	if scope != "" && (it.Shape == Box || it.Shape == ECDF) && !it.placesOrPools(scope) {
		it.Over = append(slices.Clip(it.Over), scope)
	}
}

func (it *Item) defaultRole() *[]string {
	switch {
	case it.Kind == Table:
		return &it.Columns
	case it.Stack:
		return &it.Series
	}
	return &it.Panels
}

func (it *Item) roles() [][]string {
	return [][]string{it.Each, it.Rows, it.Columns, it.Panels, it.Series, it.X, it.Y, it.Points}
}

// Placed returns the axes that have a place in the item, outermost first.
func (it *Item) Placed() []string { return slices.Concat(it.roles()...) }

func (it *Item) placesOrPools(axis string) bool {
	return slices.Contains(it.Placed(), axis) || slices.Contains(it.Over, axis)
}

// keys returns the grouping keys of some roles. A run with no value is spread
// over the values found under the same outer headings, if there are any.
func (it *Item) keys(roles ...[]string) []frame.Key {
	var keys []frame.Key
	for _, role := range roles {
		for i, axis := range role {
			if !slices.Contains(MeasureAxes(), axis) {
				within := slices.Concat(it.Each, role[:i])
				spread := !it.PlotsParameter() || axis != it.X[0] // a dot would stand for a run that was never made
				keys = append(keys, frame.Key{Axis: axis, Spread: spread, Within: within, Order: it.Where.Values(axis)})
			}
		}
	}
	return keys
}

// group makes cells of the roles' axes, and then of further ones that are not spread.
func (s *Selection) group(f *frame.Frame, rows []int32, roles [][]string, further []string) {
	outer := s.keys(roles...)
	for _, axis := range further {
		if !slices.ContainsFunc(outer, func(k frame.Key) bool { return k.Axis == axis }) {
			outer = append(outer, frame.Key{Axis: axis, Order: s.Where.Values(axis)})
		}
	}
	s.Groups = f.Group(rows, outer, append(s.keys(s.Over), frame.Key{Axis: ReplicationAxis}))
}

func (s *Selection) place(f *frame.Frame, rows []int32) error {
	control := f.Keep(f.All(), slices.Concat(s.Where.Without(s.Control.Axes()...), s.Control))
	if s.Control != nil {
		if len(control) == 0 {
			return s.noRuns("baseline", "none of the item's runs is the control")
		}
		rows = union(rows, control)
	}
	accounted := slices.Concat(s.Placed(), s.Over, s.Control.Axes(), []string{ReplicationAxis})
	if unplaced := f.Splitting(rows, accounted, f.Varied); unplaced != nil {
		return s.unplaced(unplaced[0])
	}
	s.group(f, rows, s.roles(), s.Control.Axes())
	s.Cells = s.shown()
	if s.Control == nil {
		return nil
	}
	others := slices.DeleteFunc(rows, f.Test(s.Control, frame.AbsentPasses))
	for _, level := range s.Groups.Levels {
		if s.Control.Values(level.Axis) == nil && pairsOn(f, level.Axis, others, control) {
			s.Pairing = append(s.Pairing, level.Axis)
		}
	}
	return s.findControls()
}

func (s *Selection) shown() []int32 {
	wanted := s.Groups.Test(s.Where, frame.AbsentPasses)
	cells := slices.DeleteFunc(s.Groups.Cells(), func(cell int32) bool { return !wanted(cell) })
	for _, omission := range s.Omit {
		cells = slices.DeleteFunc(cells, s.Groups.Test(omission, frame.AbsentFails))
	}
	return cells
}

func (s *Selection) findControls() error {
	isControl := s.Groups.Test(s.Control, frame.AbsentPasses)
	hasItsValues := s.Groups.Test(s.Control, frame.AbsentFails)
	s.Controls = slices.Repeat([]int32{frame.None}, s.Groups.Len())
	for _, peers := range s.Groups.Split(s.Groups.Cells(), s.Pairing) {
		at := slices.IndexFunc(peers, hasItsValues)
		if at < 0 {
			at = slices.IndexFunc(peers, isControl)
		}
		if at >= 0 {
			for _, cell := range peers {
				s.Controls[cell] = peers[at]
			}
		}
	}
	collide := func() bool { return len(s.Groups.Split(s.Cells, s.Placed())) < len(s.Cells) }
	if collide() { // the control has no place of its own
		s.Cells = slices.DeleteFunc(s.Cells, isControl)
	}
	if collide() {
		return s.unplaced(s.Control[0].Axis)
	}
	return nil
}

func (it *Item) unplaced(axis string) error {
	advice := "put it in rows, columns or each, pin it with where, or pool it with over"
	switch {
	case it.isNumber:
		return it.Fault("metric", "%s varies, but %s is one number; pin it with where, or pool it with over",
			axis, it.Title)
	case axis == StudyAxis:
		advice = "choose one with study, or place it"
	case it.Kind == Sensitivity:
		advice = "put it in each, pin it with where, or pool it with over"
	case it.DrawsOneRun():
		advice = "pin it with where, or put it in each"
	case it.Kind == Chart:
		advice = "put it in x, series, panels or each, pin it with where, or pool it with over"
	}
	return it.Fault(string(it.Kind), "%s varies but has no place in %q; %s", axis, it.Title, advice)
}

// pairsOn reports whether compared runs must agree on an axis. They need not
// if the reference side lacks it, or if it only tells the sides apart, as the
// label of a case that chooses the scheduler does.
func pairsOn(f *frame.Frame, axis string, subject, reference []int32) bool {
	ours, theirs := f.Distinct(subject, axis), f.Distinct(reference, axis)
	slices.Sort(ours)
	return slices.ContainsFunc(theirs, func(value string) bool {
		_, shared := slices.BinarySearch(ours, value)
		return shared || len(ours) == 0
	})
}

func union(a, b []int32) []int32 {
	rows := slices.Concat(a, b)
	slices.Sort(rows)
	return slices.Compact(rows)
}

// Shows returns the test of whether a cell shows a measure, which an omission may remove.
func (s *Selection) Shows(m Measure) func(cell int32) bool {
	var omissions []func(int32) bool
	for _, omission := range s.Omit {
		if m.meets(omission) {
			omissions = append(omissions, s.Groups.Test(omission.Without(MeasureAxes()...), frame.AbsentFails))
		}
	}
	return func(cell int32) bool {
		return !slices.ContainsFunc(omissions, func(omits func(int32) bool) bool { return omits(cell) })
	}
}

func (m Measure) meets(filter frame.Filter) bool {
	return !slices.ContainsFunc(filter, func(t frame.Term) bool {
		return m.On(t.Axis) != "" && !slices.Contains(t.Values, m.On(t.Axis))
	})
}
