package sweep

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// plan is a study, ready to expand.
type plan struct {
	study *Study
	// axes are in grid order. The axes within a case come after its set of cases.
	axes []plannedAxis
	// subgrids are in grid order.
	subgrids []*subgrid
	rules    []*rule
}

type plannedAxis struct {
	*axis
	// within is the case that holds the axis, if any.
	within *caseBlock
	// splits says that each row has subgrids of its own.
	splits bool
}

// subgrid is a part of a study in which every run takes the same parameters: one
// choice of cases, and of the parameters that select others, such as
// scheduler.name. It is a plain product of its other axes, so its size is known
// at once, and a parameter that it does not take costs nothing.
type subgrid struct {
	// bindings are all that its layers hold, and winners, by key index, the topmost.
	bindings, winners []*binding
	// folders is for param.Values.
	folders map[string]string
	// axes are those whose values its runs take, in grid order.
	axes []subgridAxis
	// tested are its bindings whose keys may have no effect.
	tested []*binding
	// labels maps each set of cases to the chosen one; cases is the same by slot.
	labels map[string]string
	cases  []string
	// slots has the first run's values, and fixed the digest of those that never change.
	slots []any
	fixed digest
}

// subgridAxis is a subgrid's use of an axis.
type subgridAxis struct {
	axis int
	// rows are those that the subgrid has, in order; nil means all.
	rows []int
	// columns are those whose keys it takes.
	columns []*binding
}

func (p *subgridAxis) has(row int) bool {
	_, found := slices.BinarySearch(p.rows, row)
	return found || p.rows == nil
}

// splitter finds the subgrids of one study.
type splitter struct {
	*loader
	*plan
	// file and written are the blocks of the file and the study.
	file, written *block
	// rows has the current row of each splitting axis.
	rows map[*axis]int
	// chosen is the path of cases so far, each with the position of its axis.
	chosen []chosenCase
	// stacked has the subgrid that stackChosen began for each path of cases so far.
	stacked map[string]subgrid
}

type chosenCase struct {
	*caseBlock
	axis int
}

func (l *loader) planStudy(d *document, written *section, study *Study) error {
	s := &splitter{
		loader: l, plan: &plan{study: study, rules: slices.Concat(d.rules(), written.rules())},
		file: &d.block, written: &written.block, rows: map[*axis]int{}, stacked: map[string]subgrid{},
	}
	for _, b := range []*block{s.file, s.written, &l.overrides.block} {
		s.listAxes(b, nil)
	}
	l.plans = append(l.plans, s.plan)
	return s.choose(0)
}

func (s *splitter) listAxes(b *block, within *caseBlock) {
	for _, a := range b.vary {
		splits := a.cases != nil || slices.ContainsFunc(a.columns, func(b *binding) bool { return b.key.selects })
		s.axes = append(s.axes, plannedAxis{a, within, splits})
		for _, c := range a.cases {
			s.listAxes(&c.block, c)
		}
	}
}

func (s *splitter) isChosen(c *caseBlock) bool {
	return c == nil || slices.ContainsFunc(s.chosen, func(chosen chosenCase) bool { return chosen.caseBlock == c })
}

// choose tries every row of each splitting axis from this one on.
func (s *splitter) choose(at int) error {
	for at < len(s.axes) && (!s.axes[at].splits || !s.isChosen(s.axes[at].within)) {
		at++
	}
	if at == len(s.axes) {
		return s.addSubgrid()
	}
	a, depth := s.axes[at], len(s.chosen)
	for row := range a.size() {
		s.rows[a.axis] = row
		if a.cases != nil {
			s.chosen = append(s.chosen, chosenCase{a.cases[row], at})
		}
		if err := s.choose(at + 1); err != nil {
			return err
		}
		s.chosen = s.chosen[:depth]
	}
	return nil
}

// addSubgrid adds the subgrid that has the current rows, unless an earlier one has the same runs.
func (s *splitter) addSubgrid() error {
	s.subgridsTried++
	if s.subgridsTried > maxSubgrids {
		const cause = "the sweep has more than the limit of %d combinations of cases, schedulers and kinds"
		return param.ErrorAt(s.File, 0, cause, maxSubgrids)
	}
	g, err := s.stackChosen()
	if err != nil {
		return err
	}
	first, err := s.resolveFirstRun(g)
	if err != nil {
		return err
	}
	g.slots = first.Slots
	g.labels = map[string]string{}
	isIdle := func(b *binding) bool { return !g.supplies(b, first) }
	for at, a := range s.axes {
		if !s.isChosen(a.within) {
			continue
		}
		p := subgridAxis{axis: at}
		row := s.rows[a.axis]
		if a.cases != nil {
			g.labels[a.Name] = a.cases[row].label
		} else {
			p.columns = slices.DeleteFunc(slices.Clone(a.columns), isIdle)
			p.rows = s.distinctRows(p.columns)
		}
		if a.sample != nil && len(p.columns) > 0 {
			if err := s.checkSampleName(g, a.axis); err != nil {
				return err
			}
		}
		if a.splits {
			if !p.has(row) {
				return nil
			}
			p.rows = []int{row}
		}
		if a.splits || len(p.columns) > 0 {
			g.axes = append(g.axes, p)
		}
	}
	s.subgrids = append(s.subgrids, g)
	if err := s.checkRequired(g, first); err != nil {
		return err
	}
	return s.checkBounds(g, first)
}

// distinctRows returns the first row of an axis for each combination of values
// in some of its columns, or nil if that is every row. All points of a sample count.
func (l *loader) distinctRows(columns []*binding) []int {
	if len(columns) == 0 {
		return []int{0}
	}
	if columns[0].axis.sample != nil || slices.ContainsFunc(columns, func(b *binding) bool { return b.distinct }) {
		return nil
	}
	question := columnSet{axis: columns[0].axis}
	for _, column := range columns {
		question.keys += column.Name + " "
	}
	if rows, known := l.rowSets[question]; known {
		return rows
	}
	var rows []int
	seen := map[string]bool{}
	for row := range columns[0].values {
		var text string
		for _, column := range columns {
			text += param.Format(column.values[row]) + "\x00"
		}
		if !seen[text] {
			seen[text] = true
			rows = append(rows, row)
		}
	}
	l.rowSets[question] = rows
	return rows
}

type columnSet struct {
	axis *axis
	keys string
}
