package sweep

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// layOut gives a slot to each key that has a value in some subgrid, and to each
// set of cases, and packs the subgrids to suit.
func (s *Sweep) layOut() {
	subgrids := s.allSubgrids()
	var used []*key
	var names []string
	s.slotOf = make([]int, len(s.keys.keys))
	for _, k := range s.keys.keys {
		if slices.ContainsFunc(subgrids, func(g *subgrid) bool { return g.slots[k.index] != nil }) {
			s.slotOf[k.index] = len(used)
			k.useTest = s.library.UseTest(k.Key)
			used = append(used, k)
			names = append(names, k.Key)
			s.Params = append(s.Params, s.declarationFor(k, subgrids))
		}
	}
	s.Layout = param.NewLayout(names)
	for _, p := range s.plans {
		for _, a := range p.axes {
			if a.isLabelled() && !slices.Contains(s.CaseAxes, a.Name) {
				s.CaseAxes = append(s.CaseAxes, a.Name)
			}
		}
	}
	for _, g := range subgrids {
		g.fixed = g.fixed.plusFolder(s, g)
		g.pack(used, s.CaseAxes)
	}
	for _, p := range s.plans {
		p.study.Fixed = p.fixedSettings(used)
	}
}

// declarationFor returns a key's declaration with the help and unit that it has in some subgrids.
// If it means several things there, the help says which is which.
func (s *Sweep) declarationFor(k *key, subgrids []*subgrid) param.Param {
	declared := k.Param
	var helps, named []string
	for _, p := range k.declarations {
		choices := s.choicesMeeting(p.When, subgrids)
		if (p.When != nil && choices == nil) || slices.Contains(helps, p.Help) {
			continue
		}
		if helps == nil {
			declared.Help, declared.Unit = p.Help, p.Unit
		}
		helps = append(helps, p.Help)
		named = append(named, strings.TrimPrefix(strings.Join(choices, ", ")+": "+p.Help, ": "))
	}
	if len(helps) > 1 {
		declared.Help = strings.Join(named, " ")
	}
	return declared
}

// choicesMeeting returns the values of a condition that some subgrid has.
func (s *Sweep) choicesMeeting(when *param.Condition, subgrids []*subgrid) (choices []string) {
	if when == nil || s.keys.find(when.Key) == nil {
		return nil
	}
	selector := s.keys.find(when.Key).index
	for _, value := range when.Values {
		if slices.ContainsFunc(subgrids, func(g *subgrid) bool { return param.Format(g.slots[selector]) == value }) {
			choices = append(choices, value)
		}
	}
	return choices
}

func (s *Sweep) allSubgrids() (all []*subgrid) {
	for _, p := range s.plans {
		all = append(all, p.subgrids...)
	}
	return all
}

// pack turns slots by key into slots by layout.
func (g *subgrid) pack(used []*key, caseAxes []string) {
	slots := make([]any, len(used))
	for slot, k := range used {
		slots[slot] = g.slots[k.index]
		if slots[slot] != nil && !g.varies(k) {
			g.fixed = g.fixed.plus(k, slots[slot])
		}
		if b := g.winners[k.index]; b != nil && slots[slot] != nil && k.useTest != nil {
			g.tested = append(g.tested, b)
		}
	}
	g.slots = slots
	for _, name := range caseAxes {
		g.cases = append(g.cases, g.labels[name])
	}
}
