package export

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

const runID = "run_id"

// choice is the runs that --run and --where ask for.
type choice struct {
	// terms are as the user wrote them, for messages.
	terms []string
	// A chosen run meets the filter, is null in the columns of nulls, and its ID has every prefix.
	filter, nulls frame.Filter
	prefixes      []string
}

func readChoice(folder *results.Folder, r Request) (*choice, error) {
	c := new(choice)
	where := r.Where
	if r.Run != "" {
		where = slices.Concat([]string{runID + "=" + r.Run}, where)
	}
	for _, text := range where {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return nil, param.ErrorIn("--where", "expected COLUMN=VALUE, found %q", text)
		}
		if err := c.add(folder, param.Column(strings.TrimSpace(name)), strings.TrimSpace(value)); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *choice) add(folder *results.Folder, column, text string) error {
	columns, err := folder.RunColumns()
	if err != nil {
		return err
	}
	if !slices.Contains(columns, column) {
		nearest, _ := param.Nearest(column, columns)
		return param.ErrorIn("--where", "the runs table has no column %s; did you mean %s?", column, nearest)
	}
	c.terms = append(c.terms, column+"="+text)
	switch {
	case text == "":
		c.nulls = append(c.nulls, frame.Term{Axis: column})
	case column == runID:
		c.prefixes = append(c.prefixes, strings.ToLower(text))
	default:
		text, err = spell(folder, column, text)
		c.filter = append(c.filter, frame.Is(column, text)...)
	}
	return err
}

// spell is Axis.Spell for a column that is read in batches.
func spell(folder *results.Folder, column, text string) (string, error) {
	var declared param.Param
	for _, p := range folder.Manifest.Sweep.Params {
		if param.Column(p.Key) == column {
			declared = p
		}
	}
	best, known := text, false
	err := folder.Scan(results.RunsFile, []string{column}, func(t *frame.Table) error {
		value, found := t.Column(column).Axis().Spell(text, declared)
		if found && (!known || value == text) {
			best, known = value, true
		}
		return nil
	})
	return best, err
}

// Choose returns the IDs of the runs that a request's Run and Where ask for, or nil if it has neither.
func Choose(folder *results.Folder, r Request) (map[string]bool, error) {
	c, err := readChoice(folder, r)
	if err != nil || len(c.terms) == 0 {
		return nil, err
	}
	return c.runIDs(folder)
}

// runIDs returns those of the chosen runs, of which there must be some.
func (c *choice) runIDs(folder *results.Folder) (map[string]bool, error) {
	ids := map[string]bool{}
	columns := slices.Concat([]string{runID}, c.filter.Axes(), c.nulls.Axes())
	err := folder.Scan(results.RunsFile, columns, func(t *frame.Table) error {
		isChosen, id := c.test(t), t.Column(runID)
		for row := range t.Rows {
			if isChosen(row) {
				ids[id.Text(row)] = true
			}
		}
		return nil
	})
	if err == nil && len(ids) == 0 {
		err = param.ErrorAt(folder.Dir, 0, "no run has %s", strings.Join(c.terms, " and "))
	}
	return ids, err
}

// test returns the test of whether a row of the runs table is chosen.
func (c *choice) test(runs *frame.Table) func(row int) bool {
	f := runs.Frame()
	hasValues := f.Test(c.filter, frame.AbsentFails)
	hasNulls := f.Test(c.nulls, frame.AbsentPasses)
	ids := runs.Column(runID)
	return func(row int) bool {
		lacks := func(prefix string) bool { return !strings.HasPrefix(ids.Text(row), prefix) }
		return hasValues(int32(row)) && hasNulls(int32(row)) && !slices.ContainsFunc(c.prefixes, lacks)
	}
}
