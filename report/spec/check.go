package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Check reads a sweep's report section and numbers, and tests them against the grid, before anything runs. It
// fills in the sweep's Checked, and adds to its Notices what has no effect. Faults are *param.InputError.
func Check(s *sweep.Sweep) error {
	notices := slices.Clip(s.Notices)
	fault := checkWith(s, s.Catalog())
	if fault == nil {
		return nil
	}
	// The report may name attributes. Only the inputs show those, and they can be large.
	attributes, err := s.Attributes()
	if attributes == nil {
		return cmp.Or(err, fault)
	}
	s.Notices = notices
	return checkWith(s, s.CatalogWith(attributes))
}

func checkWith(s *sweep.Sweep, catalog *param.Catalog) error {
	items, err := readItems(s, catalog)
	if err != nil {
		return err
	}
	judges := slices.ContainsFunc(items, func(it Item) bool { return it.HasVerdicts() })
	if judges || s.Source != "" || s.Findings != "" {
		s.CompareWithFile()
	}
	if included := s.ReportsOwnSweep(); included != nil && reproducesSource(included) {
		s.CompareWithOriginal(included, filepath.Base(included.File))
	}
	if items == nil && s.NumberEntries == nil {
		return nil
	}
	s.PublishedValues, s.QuotedClaims = 0, 0
	for _, it := range items {
		s.PublishedValues += it.ComparedValues()
		if it.Quote != "" {
			s.QuotedClaims++
		}
	}
	s.Scopes = nil
	c := newChecker(items, s, catalog)
	kept, err := c.checkAll(items)
	if err == nil && len(kept) > 0 {
		s.Report, err = json.Marshal(kept)
	}
	if err != nil || s.NumberEntries == nil {
		return err
	}
	numbers, err := c.checkNumbers(items)
	if err == nil {
		s.Numbers, err = json.Marshal(numbers)
	}
	return err
}

// reproducesSource reports whether a file is the whole sweep of a paper, and not a report for others to include.
func reproducesSource(s *sweep.Sweep) bool {
	return Check(s) == nil && (s.Source != "" || s.QuotedClaims+s.PublishedValues > 0) && len(s.Axes) > 0
}

func readItems(s *sweep.Sweep, catalog *param.Catalog) (items []Item, err error) {
	if s.ReportSection.Node == nil {
		return nil, nil
	}
	for _, n := range s.ReportSection.Items() {
		it, err := readItem(n, s, catalog)
		if err != nil {
			return nil, err
		}
		items = append(items, it)
	}
	return items, nil
}

// Items decodes the report that Check left in a sweep's description.
func Items(d *sweep.Description) (items []Item, err error) {
	if d.Report != nil {
		err = json.Unmarshal(d.Report, &items)
	}
	return items, err
}

// checkAll spells every name and value as the results spell it, and returns the items that have runs.
func (c *checker) checkAll(items []Item) (kept []Item, err error) {
	var standing Wording
	faults := make([]error, len(items))
	leftOut := func(err error) bool { return c.overridden && errors.Is(err, ErrNoRuns) }
	for i := range items {
		it := &items[i]
		if err := c.checkWording(it); err != nil {
			return nil, err
		}
		switch own := it.Wording; it.Kind {
		case "", Text:
			c.noteUnusedWording(it, items[i+1:])
			standing, it.Wording = it.over(standing), Wording{}
			faults[i] = c.checkChoice(it)
		case Heading:
			faults[i] = c.checkChoice(it)
		case Verdicts:
			if it.has("digits") && !slices.Contains(it.Merged, "digits") {
				c.notice(it.Fault("digits", "this has no effect: a grid of verdicts shows signs"))
			}
			it.Wording = it.over(standing)
		default:
			it.Wording = it.over(standing)
			faults[i] = c.check(it, own)
		}
		if faults[i] != nil && !leftOut(faults[i]) {
			return nil, faults[i]
		}
	}
	for i, it := range items {
		if it.Kind == Verdicts { // its claims may come after it
			faults[i] = c.checkGrid(&it, items)
		}
		if leftOut(faults[i]) || it.Kind == "" {
			continue
		} else if faults[i] != nil {
			return nil, faults[i]
		}
		if at := slices.IndexFunc(kept, it.SharesVerdicts); at >= 0 {
			return nil, it.SameTitleAs(kept[at])
		}
		kept = append(kept, it)
	}
	return kept, nil
}

// checkChoice tests the study and where of an item that has no metric.
func (c *checker) checkChoice(it *Item) error {
	if it.Where == nil {
		return nil
	}
	if err := c.checkFilters(it); err != nil {
		return err
	}
	if len(c.runs.Keep(c.runs.All(), it.Runs())) == 0 {
		return it.noRuns("where", "no run meets all of the item's conditions")
	}
	return nil
}

// HasVerdicts reports whether an item is a claim, or a table with published numbers.
func (it *Item) HasVerdicts() bool { return it.Kind == Claim || it.Published != nil }

// SharesVerdicts reports whether two items would give their verdicts the same name.
func (it *Item) SharesVerdicts(other Item) bool {
	return it.HasVerdicts() && other.HasVerdicts() && it.Title == other.Title
}

// SameTitleAs is the fault of an item that shares its verdicts with another.
func (it *Item) SameTitleAs(other Item) error {
	return it.Fault(string(it.Kind), "line %d has the same title, which names its verdicts; change one", other.Line)
}

type checker struct {
	sweep   *sweep.Sweep
	catalog *param.Catalog
	// varied names all that varies in any study, and zips the parameters of each zip.
	varied []string
	zips   map[string][]string
	// overridden says that --set changed the grid. What then matches no run is
	// left out of the report, and is no error.
	overridden bool
	runs       *frame.Frame
	// axisNames leaves out the scopes, which are axes only of their own items.
	axisNames, scopeNames, metricNames []string
}

func newChecker(items []Item, s *sweep.Sweep, catalog *param.Catalog) *checker {
	c := &checker{sweep: s, catalog: catalog, zips: map[string][]string{}, overridden: len(s.Overrides) > 0}
	for _, a := range s.Axes {
		c.varied = append(c.varied, a.Name)
		if a.Zip != "" {
			c.zips[a.Zip] = append(c.zips[a.Zip], a.Name)
		}
	}
	c.scopeNames = scopeNames(catalog)
	c.axisNames = slices.Concat([]string{StudyAxis, ReplicationAxis}, MeasureAxes(), c.varied)
	for _, p := range catalog.Params {
		c.axisNames = append(c.axisNames, p.Key)
	}
	c.axisNames = append(c.axisNames, s.Layout.Keys()...)
	if c.overridden {
		c.addWrittenAxes()
	}
	c.metricNames = metricNames(
		slices.Concat(catalog.Metrics, allMetrics(catalog, param.PerRun), allMetrics(catalog, param.PerJob)))
	for i := range items {
		c.respellNames(&items[i])
	}
	c.runs = planned(s, sweep.SamplesLast(c.varied, s.Studies...))
	return c
}

// addWrittenAxes keeps the names of the zips and sets of cases that --set has left no runs, or only one.
func (c *checker) addWrittenAxes() {
	for _, name := range slices.Sorted(maps.Keys(c.sweep.WrittenAxes)) {
		if members := c.sweep.WrittenAxes[name]; members == nil {
			c.axisNames = append(c.axisNames, name)
		} else if c.zips[name] == nil {
			c.zips[name] = members
		}
	}
}

func (c *checker) notice(fault error) { c.sweep.Notices = append(c.sweep.Notices, fault.Error()) }

func (c *checker) check(it *Item, own Wording) error {
	for _, step := range []func(*Item) error{
		c.findControlAxis, c.checkPlaces, c.checkFilters, c.placeSample, c.checkPlottedParameter,
	} {
		if err := step(it); err != nil {
			return err
		}
	}
	selection, err := it.Select(c.runs)
	if err != nil {
		return err
	}
	if it.Scope != param.PerRun && !slices.Contains(c.sweep.Scopes, it.Scope) {
		c.sweep.Scopes = append(c.sweep.Scopes, it.Scope)
	}
	if err := cmp.Or(c.checkAvailable(selection), c.checkRecords(selection)); err != nil {
		return err
	}
	if err := cmp.Or(c.checkUsed(selection, own), c.checkExpectations(selection, it)); err != nil {
		return err
	}
	if it.Published != nil && c.sweep.Covers() != sweep.Changed { // or else nothing is compared
		it.Published, err = c.checkPublished(selection)
	}
	return err
}
