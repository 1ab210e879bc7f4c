package sweep

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
)

// layOut gives a slot to each key that has a value in some shape, and to each
// set of cases, and packs the shapes to suit.
func (s *Sweep) layOut() {
	var used []*key
	var names []string
	s.slotOf = make([]int, len(s.keys.keys))
	for _, k := range s.keys.keys {
		if s.anyShape(func(sh *shape) bool { return sh.slots[k.index] != nil }) {
			s.slotOf[k.index] = len(used)
			used, names, s.Params = append(used, k), append(names, k.Key), append(s.Params, k.Param)
		}
	}
	s.Layout = param.NewLayout(names)
	for _, p := range s.plans {
		for _, a := range p.axes {
			if a.cases != nil && !slices.Contains(s.CaseAxes, a.name) {
				s.CaseAxes = append(s.CaseAxes, a.name)
			}
		}
	}
	for _, p := range s.plans {
		for _, sh := range p.shapes {
			sh.pack(used, s.CaseAxes)
		}
		p.study.Fixed = p.fixedSettings(used)
	}
}

func (s *Sweep) anyShape(test func(*shape) bool) bool {
	return slices.ContainsFunc(s.plans, func(p *plan) bool { return slices.ContainsFunc(p.shapes, test) })
}

// pack turns slots by key into slots by layout.
func (sh *shape) pack(used []*key, caseAxes []string) {
	slots := make([]any, len(used))
	for slot, k := range used {
		if slots[slot] = sh.slots[k.index]; slots[slot] != nil && !sh.varies(k) {
			sh.fixed = sh.fixed.plus(k, slots[slot])
		}
	}
	sh.slots = slots
	for _, name := range caseAxes {
		sh.cases = append(sh.cases, sh.labels[name])
	}
}

func (l *layering) varies(k *key) bool {
	return l.winners[k.index] != nil && l.winners[k.index].axis != nil
}

func (p *plan) fixedSettings(used []*key) (fixed []Setting) {
	for slot, k := range used {
		var value any
		isFixed, isDefault := true, true
		for _, sh := range p.shapes {
			if own := sh.slots[slot]; own != nil {
				isFixed = isFixed && !sh.varies(k) && (value == nil || equal(value, own))
				isDefault = isDefault && sh.winners[k.index] == nil
				value = own
			}
		}
		if value != nil && isFixed {
			fixed = append(fixed, Setting{k.Key, item.Format(value), isDefault})
		}
	}
	return fixed
}

// describeAxes lists the axes that some run uses.
func (s *Sweep) describeAxes() {
	for _, p := range s.plans {
		live, picked := p.liveAxes()
		p.study.Values = map[string][]string{}
		for at, a := range p.axes {
			if a.cases != nil && picked[at] {
				s.describeCases(p.study, a.axis)
			}
			for _, column := range a.columns {
				if live[column] {
					s.describeColumn(p.study, column)
				}
			}
		}
	}
}

// liveAxes returns the columns, and the positions of the axes, that some shape uses.
func (p *plan) liveAxes() (live map[*binding]bool, picked map[int]bool) {
	live, picked = map[*binding]bool{}, map[int]bool{}
	for _, sh := range p.shapes {
		for _, pick := range sh.picks {
			picked[pick.axis] = true
			for _, column := range pick.columns {
				live[column] = true
			}
		}
	}
	return live, picked
}

// describeAxis adds distinct values to the description of one of a study's axes.
func (s *Sweep) describeAxis(study *Study, name string, values []string) *Axis {
	if !slices.Contains(study.Axes, name) {
		study.Axes = append(study.Axes, name)
	}
	at := slices.IndexFunc(s.Axes, func(a Axis) bool { return a.Name == name })
	if at < 0 {
		at, s.Axes = len(s.Axes), append(s.Axes, Axis{Name: name})
	}
	study.Values[name], s.Axes[at].Values = union(study.Values[name], values), union(s.Axes[at].Values, values)
	return &s.Axes[at]
}

func union(known, more []string) []string {
	if known == nil {
		return more
	}
	return distinct(slices.Concat(known, more))
}

func (s *Sweep) describeColumn(study *Study, column *binding) {
	values := make([]string, len(column.values))
	for i, value := range column.values {
		values[i] = item.Format(value)
	}
	if !column.distinct {
		values = distinct(values)
	}
	if a := s.describeAxis(study, column.name, values); column.axis.isZip {
		a.Zip = column.axis.name
	}
}

func (s *Sweep) describeCases(study *Study, cases *axis) {
	for _, c := range cases.cases {
		a := s.describeAxis(study, cases.name, []string{c.label})
		if a.Cases == nil {
			a.Cases = map[string][]Setting{}
		}
		if _, known := a.Cases[c.label]; known {
			continue
		}
		a.Cases[c.label] = []Setting{}
		for _, b := range c.set {
			a.Cases[c.label] = append(a.Cases[c.label], Setting{Key: b.name, Value: item.Format(b.values[0])})
		}
	}
}

// reportGrid is what the report's items are checked against.
func (s *Sweep) reportGrid() item.Grid {
	g := item.Grid{Catalog: s.reportCatalog(), Zips: map[string][]string{}, Overridden: len(s.Overrides) > 0, Value: s.reportValue}
	for _, study := range s.Studies {
		r := study.Record
		g.Studies = append(g.Studies, item.Study{Name: study.Name, Jobs: r.Jobs, Details: r.Details, SchedulerTime: r.SchedulerTime})
	}
	for _, a := range s.Axes {
		if g.Axes = append(g.Axes, a.Name); a.Zip != "" {
			g.Zips[a.Zip] = append(g.Zips[a.Zip], a.Name)
		}
	}
	g.Points = func(yield func(item.Point) bool) {
		var current *Run
		label := func(axis string) string {
			if slot := slices.Index(s.CaseAxes, axis); slot >= 0 {
				return current.Cases[slot]
			}
			return ""
		}
		for current = range s.Points() {
			if !yield(item.Point{Study: current.Study.Name, Values: current.Values, Case: label}) {
				return
			}
		}
	}
	return g
}

// reportCatalog adds the sweep's free-form parameters to the library's.
func (s *Sweep) reportCatalog() *param.Catalog {
	catalog := *s.keys.catalog
	catalog.Params = slices.Clip(catalog.Params)
	for _, k := range s.keys.keys {
		if k.freeForm {
			catalog.Params = append(catalog.Params, k.Param)
		}
	}
	return &catalog
}

func (s *Sweep) reportValue(name, text string) (any, error) {
	k := s.keys.find(name)
	if k == nil {
		return nil, param.ErrorIn(name, "no such parameter")
	}
	n, err := typedNode(text, k.Type, &source{})
	if err != nil {
		return nil, param.ErrorIn(name, "%v", err)
	}
	return s.filterValue(k, n)
}
