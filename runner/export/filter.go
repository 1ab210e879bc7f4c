package export

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

const runID = "run_id"

// filter keeps the rows of the runs table that meet all of its terms.
type filter []term

// term asks for a column's value, or for the beginning of a run's ID.
type term struct{ column, value string }

func newFilter(folder *results.Folder, run string, where []string) (f filter, err error) {
	if run != "" {
		f = append(f, term{runID, strings.ToLower(run)})
	}
	if len(where) == 0 {
		return f, nil
	}
	columns, err := columnsOfRuns(folder)
	if err != nil {
		return nil, err
	}
	for _, text := range where {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return nil, param.ErrorIn("--where", "expected COLUMN=VALUE, found %q", text)
		}
		name = param.Column(strings.TrimSpace(name))
		if !slices.Contains(columns, name) {
			nearest, _ := param.Nearest(name, columns)
			return nil, param.ErrorIn("--where", "the runs table has no column %s; did you mean %s?", name, nearest)
		}
		f = append(f, term{name, strings.TrimSpace(value)})
	}
	return f, nil
}

func columnsOfRuns(folder *results.Folder) (names []string, err error) {
	enough := errors.New("the first rows have every column")
	err = folder.Scan(results.RunsFile, nil, func(t *frame.Table) error {
		for _, c := range t.Columns {
			names = append(names, c.Name)
		}
		return enough
	})
	if errors.Is(err, enough) {
		err = nil
	}
	return names, err
}

func (f filter) String() string {
	terms := make([]string, len(f))
	for i, t := range f {
		terms[i] = t.column + "=" + t.value
	}
	return strings.Join(terms, " and ")
}

// runs returns the IDs of the runs that the filter keeps.
func (f filter) runs(folder *results.Folder) (map[string]bool, error) {
	columns, ids := []string{runID}, map[string]bool{}
	for _, t := range f {
		columns = append(columns, t.column)
	}
	return ids, folder.Scan(results.RunsFile, columns, func(t *frame.Table) error {
		keep, id := f.on(t), t.Column(runID)
		for row := range t.Rows {
			if keep(row) {
				ids[id.Text(row)] = true
			}
		}
		return nil
	})
}

func (f filter) on(t *frame.Table) func(row int) bool {
	tests := make([]func(row int) bool, len(f))
	for i, term := range f {
		tests[i] = term.on(t.Column(term.column))
	}
	return func(row int) bool {
		return !slices.ContainsFunc(tests, func(test func(int) bool) bool { return !test(row) })
	}
}

func (t term) on(c *frame.Column) func(row int) bool {
	switch {
	case t.value == "":
		return c.IsNull
	case t.column == runID:
		return func(row int) bool { return strings.HasPrefix(c.Text(row), t.value) }
	case c.Type == param.String:
		return func(row int) bool { return c.Text(row) == t.value }
	case c.Type == param.Bool:
		want, err := strconv.ParseBool(t.value)
		return func(row int) bool { return err == nil && c.Value(row) == want }
	}
	want, err := strconv.ParseFloat(t.value, 64)
	return func(row int) bool { return err == nil && c.Float(row) == want }
}
