package sweep

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

func (p *plan) fixedSettings(used []*key) (fixed []Setting) {
	for slot, k := range used {
		var value any
		isFixed, isDefault := true, true
		for _, g := range p.subgrids {
			if own := g.slots[slot]; own != nil {
				isFixed = isFixed && !g.varies(k) && (value == nil || equal(value, own))
				isDefault = isDefault && g.winners[k.index] == nil
				value = own
			}
		}
		if value != nil && isFixed {
			fixed = append(fixed, Setting{k.Key, param.Format(value), isDefault})
		}
	}
	return fixed
}

// describeAxes lists the axes that some run uses.
func (s *Sweep) describeAxes() {
	for _, p := range s.plans {
		live, inUse := p.liveAxes()
		columns := map[string][]*binding{}
		for at, a := range p.axes {
			if a.cases != nil && inUse[at] {
				columns[a.Name] = append(columns[a.Name], s.describeCases(p.study, a.axis))
			}
			used := slices.DeleteFunc(slices.Clone(a.columns), func(column *binding) bool { return !live[column] })
			if a.sample != nil && len(used) > 0 {
				columns[a.Name] = append(columns[a.Name], s.describeSample(p.study, a.axis, used))
			}
			for _, column := range used {
				columns[column.Name] = append(columns[column.Name], column)
				described := s.describeAxis(p.study, column.Name)
				described.Log = described.Log || column.logarithmic
				if a.isZip {
					described.Zip = a.Name
				}
			}
		}
		p.study.Values = map[string]Listing{}
		for name, sharing := range columns {
			p.study.Values[name] = listingOf(sharing)
		}
	}
}

// liveAxes returns the columns, and the positions of the axes, that some subgrid uses.
func (p *plan) liveAxes() (live map[*binding]bool, inUse map[int]bool) {
	live, inUse = map[*binding]bool{}, map[int]bool{}
	for _, g := range p.subgrids {
		for _, own := range g.axes {
			inUse[own.axis] = true
			for _, column := range own.columns {
				live[column] = !column.isUnusedBy(p)
			}
		}
	}
	return live, inUse
}

// describeAxis returns the description of one of a study's axes, adding it if need be.
func (s *Sweep) describeAxis(study *Study, name string) *Axis {
	if !slices.Contains(study.Axes, name) {
		study.Axes = append(study.Axes, name)
	}
	at := slices.IndexFunc(s.Axes, func(a Axis) bool { return a.Name == name })
	if at < 0 {
		at = len(s.Axes)
		s.Axes = append(s.Axes, Axis{Name: name})
	}
	return &s.Axes[at]
}

// describeCases notes what each case sets, and returns the labels as a column.
func (s *Sweep) describeCases(study *Study, cases *axis) *binding {
	a, labels := s.describeAxis(study, cases.Name), new(binding)
	if a.Cases == nil {
		a.Cases = map[string][]Setting{}
	}
	for _, c := range cases.cases {
		labels.values = append(labels.values, c.label)
		if a.Cases[c.label] != nil {
			continue
		}
		a.Cases[c.label] = []Setting{}
		for _, b := range c.set {
			a.Cases[c.label] = append(a.Cases[c.label], Setting{Key: b.Name, Value: param.Format(b.values[0])})
		}
	}
	return labels
}

// distinctValues joins some columns, and keeps the first of equal values.
func distinctValues(columns []*binding) []any {
	values := columns[0].values
	if len(columns) > 1 || !columns[0].distinct {
		seen := map[string]bool{}
		values = nil
		for _, column := range columns {
			for _, value := range column.values {
				if text := param.Format(value); !seen[text] {
					seen[text] = true
					values = append(values, value)
				}
			}
		}
	}
	return values
}

// listingOf joins the columns that share a name. Numbers that were only drawn have no order, and are sorted.
func listingOf(columns []*binding) Listing {
	const atEachEnd = 500
	values := distinctValues(columns)
	if !slices.ContainsFunc(columns, func(b *binding) bool { return b.axis == nil || b.axis.sample == nil }) {
		slices.SortStableFunc(values, func(a, b any) int { return cmp.Compare(asNumber(a), asNumber(b)) })
	}
	listing := Listing{Count: len(values)}
	for i, value := range values {
		if i < atEachEnd || i >= len(values)-atEachEnd {
			listing.Values = append(listing.Values, param.Format(value))
		}
	}
	return listing
}
