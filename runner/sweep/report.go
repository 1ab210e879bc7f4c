package sweep

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
)

// readReport parses the report section, with the published values that it
// names, and checks it against the grid.
func (s *Sweep) readReport(report *node) ([]spec.Item, error) {
	if report == nil {
		return nil, nil
	}
	catalog := s.reportCatalog()
	var items []spec.Item
	for _, n := range report.items() {
		it, err := s.readItem(n, catalog)
		if err != nil {
			return nil, err
		}
		items = append(items, it)
	}
	if items == nil {
		return nil, nil
	}
	items, notices, err := spec.Check(items, s.reportGrid(catalog))
	s.Notices = append(s.Notices, notices...)
	return items, err
}

// reportGrid is what the report's items are checked against.
func (s *Sweep) reportGrid(catalog *param.Catalog) spec.Grid {
	g := spec.Grid{
		Catalog: catalog, Zips: map[string][]string{}, File: s.File, Overridden: len(s.Overrides) > 0,
		Value: s.reportValue, Resources: s.library.Resources,
	}
	for _, study := range s.Studies {
		r := study.Record
		g.Studies = append(g.Studies, spec.Study{Name: study.Name, Jobs: r.Jobs, Details: r.Details, SchedulerTime: r.SchedulerTime})
	}
	for _, a := range s.Axes {
		g.Axes = append(g.Axes, a.Name)
		if a.Zip != "" {
			g.Zips[a.Zip] = append(g.Zips[a.Zip], a.Name)
		}
	}
	g.Points = func(yield func(spec.Point) bool) {
		var current *Run
		label := func(axis string) string {
			if slot := slices.Index(s.CaseAxes, axis); slot >= 0 {
				return current.Cases[slot]
			}
			return ""
		}
		for current = range s.Points() {
			if !yield(spec.Point{Study: current.Study.Name, Values: current.Values, Case: label}) {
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
