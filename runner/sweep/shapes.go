package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// plan is a study, ready to expand.
type plan struct {
	study *Study
	// axes are the study's in grid order. Those within a case follow its set.
	axes []plannedAxis
	// shapes are in grid order.
	shapes []*shape
	rules  []*rule
}

type plannedAxis struct {
	*axis
	// within is the case that holds the axis, if any.
	within *labelled
	// shaping says that each row has shapes of its own.
	shaping bool
}

// shape is a part of a study in which every run takes the same parameters: one
// choice of cases, and of the parameters that select others, such as
// scheduler.name. It is a plain product of its other axes, so its size is known
// at once, and a parameter that it does not take costs nothing.
type shape struct {
	*layering
	// picks are the axes that matter to the shape, in order.
	picks []pick
	// tested are its bindings whose keys may have no effect.
	tested []*binding
	// labels maps each set of cases to the chosen one; cases is the same by slot.
	labels map[string]string
	cases  []string
	// slots has the first run's values, and fixed the digest of those that never change.
	slots []any
	fixed digest
}

// pick is a shape's use of an axis.
type pick struct {
	axis int
	// rows are those that the shape has, in order; nil means all.
	rows []int
	// columns are those whose keys it takes.
	columns []*binding
}

func (p *pick) has(row int) bool {
	_, found := slices.BinarySearch(p.rows, row)
	return found || p.rows == nil
}

// shaper finds the shapes of one study.
type shaper struct {
	*loader
	*plan
	// below and above are the blocks under and over the cases.
	below, above []*block
	rows         map[*axis]int
	// chosen is the path of cases so far, each with the position of its axis.
	chosen    []chosenCase
	layerings map[string]*layering
}

type chosenCase struct {
	*labelled
	axis int
}

func (l *loader) planStudy(d *document, g *grid, study *Study) (*plan, error) {
	s := &shaper{
		loader: l, plan: &plan{study: study, rules: slices.Concat(d.exclude, g.exclude)},
		below: []*block{&d.block, &g.block}, above: []*block{&l.overrides},
		rows: map[*axis]int{}, layerings: map[string]*layering{},
	}
	for _, b := range slices.Concat(s.below, s.above) {
		s.listAxes(b, nil)
	}
	return s.plan, s.choose(0)
}

func (s *shaper) listAxes(b *block, within *labelled) {
	for _, a := range b.vary {
		shaping := a.cases != nil || slices.ContainsFunc(a.columns, func(b *binding) bool { return b.key.selects })
		s.axes = append(s.axes, plannedAxis{a, within, shaping})
		for _, c := range a.cases {
			s.listAxes(&c.block, c)
		}
	}
}

func (s *shaper) isChosen(c *labelled) bool {
	return c == nil || slices.ContainsFunc(s.chosen, func(chosen chosenCase) bool { return chosen.labelled == c })
}

// choose tries every row of each shaping axis from this one on.
func (s *shaper) choose(at int) error {
	for at < len(s.axes) && (!s.axes[at].shaping || !s.isChosen(s.axes[at].within)) {
		at++
	}
	if at == len(s.axes) {
		return s.addShape()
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

func (s *shaper) addShape() error {
	s.shapesTried++
	if s.shapesTried > maxShapes {
		return param.ErrorAt(s.root.path, 0, "the sweep has more than the limit of %d combinations of cases, schedulers and kinds", maxShapes)
	}
	layers, err := s.layering()
	if err != nil {
		return err
	}
	resolved := s.keys.resolve(layers, func(a *axis) int { return s.rows[a] })
	for _, b := range layers.bindings {
		b.taken = b.taken || resolved.applies[b.key.index] != nil
	}
	sh := &shape{layering: layers, labels: map[string]string{}, slots: resolved.values}
	for at, a := range s.axes {
		if !s.isChosen(a.within) {
			continue
		}
		p := pick{axis: at}
		if a.cases != nil {
			sh.labels[a.Name] = a.cases[s.rows[a.axis]].label
		} else {
			p.columns = slices.DeleteFunc(slices.Clone(a.columns), func(b *binding) bool { return !resolved.isLive(b) })
			p.rows = s.distinctRows(p.columns)
		}
		if a.shaping {
			if !p.has(s.rows[a.axis]) {
				return nil // an earlier row gave the same runs
			}
			p.rows = []int{s.rows[a.axis]}
		}
		if a.shaping || len(p.columns) > 0 {
			sh.picks = append(sh.picks, p)
		}
	}
	s.shapes = append(s.shapes, sh)
	if err := resolved.checkRequired(s.root.path); err != nil {
		return err
	}
	return s.checkBounds(resolved)
}

// layering stacks the blocks of the chosen cases, once for each choice.
func (s *shaper) layering() (*layering, error) {
	var path strings.Builder
	blocks := slices.Clone(s.below)
	for _, c := range s.chosen {
		fmt.Fprintf(&path, "%d:%q", c.axis, c.label)
		blocks = append(blocks, &c.block)
	}
	if known := s.layerings[path.String()]; known != nil {
		return known, nil
	}
	for i, later := range s.chosen {
		for _, earlier := range s.chosen[:i] {
			if err := s.checkCrossing(earlier, later); err != nil {
				return nil, err
			}
		}
	}
	layers, err := s.keys.layer(append(blocks, s.above...))
	if err != nil {
		return nil, err
	}
	layers.folders, s.layerings[path.String()] = map[string]string{}, layers
	for _, b := range layers.winners {
		if b != nil && b.key.Type == param.Strings && !s.files.sourceOf(b.Value).packed {
			layers.folders[b.Name] = s.files.address(s.files.sourceOf(b.Value).resolve("."))
		}
	}
	return layers, nil
}

// checkCrossing refuses two cases that meet in a run and contend for a key:
// one of their labels would be untrue. A case may override one that holds it.
func (s *shaper) checkCrossing(earlier, later chosenCase) error {
	if first, second := s.axes[earlier.axis], s.axes[later.axis]; strings.EqualFold(first.Name, second.Name) {
		return second.Errorf("another set of cases has this name, at %s", first.Place())
	}
	if slices.Contains(earlier.withCases(), &later.block) {
		return nil
	}
	for _, b := range later.bindings() {
		for _, other := range earlier.bindings() {
			if b.key == other.key && !slices.EqualFunc(b.values, other.values, equal) {
				return b.Errorf("cases %s and %s meet in a run, and both set it; the other is at %s", later.label, earlier.label, other.Place())
			}
		}
	}
	return nil
}

// distinctRows returns the first row of an axis for each combination of values
// in some of its columns, or nil if that is every row.
func (l *loader) distinctRows(columns []*binding) []int {
	if len(columns) == 0 {
		return []int{0}
	}
	if slices.ContainsFunc(columns, func(b *binding) bool { return b.distinct }) {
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

// checkBounds tests the values of keys whose declarations differ against the one that applies.
func (s *shaper) checkBounds(r *resolution) error {
	for _, b := range r.bindings {
		p := r.applies[b.key.index]
		if len(b.key.declarations) == 1 || !r.isLive(b) {
			continue
		}
		values := b.values
		if row, isShaping := s.rows[b.axis]; isShaping {
			values = values[row : row+1]
		} else if s.bounded[bounding{b, p}] {
			continue
		}
		s.bounded[bounding{b, p}] = true
		for _, value := range values {
			if err := p.Check(value); err != nil {
				return b.Errorf("%v%s", err, r.circumstance(p))
			}
		}
	}
	return nil
}

type bounding struct {
	binding     *binding
	declaration *param.Param
}

func (r *resolution) circumstance(p *param.Param) string {
	if p.When == nil {
		return ""
	}
	return fmt.Sprintf(" (when %s is %s)", p.When.Key, r.value(r.keys.byName[p.When.Key]))
}
