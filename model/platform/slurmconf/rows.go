package slurmconf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/param"
)

const maxRows = 1_000_000

// Rows is what sacctmgr or sshare printed. It does not change once it is read.
type Rows struct {
	name, path string
	// records have the cells that are not empty, under their columns' own names.
	records []record
	notices []string
	has     map[string]bool
}

// Bytes estimates the memory that it holds.
func (r *Rows) Bytes() int64 { return 600 * int64(len(r.records)) }

func (r *Rows) add(row record, lines *input.Lines) {
	if r.records = append(r.records, row); len(r.records) > maxRows {
		lines.Fail("there are more rows than the limit of %d", maxRows)
	}
}

// format declares the output of one command.
type format struct {
	command string
	// columns has names with their other spellings. The first few are required.
	columns  []string
	required int
	// ignored names columns that do not affect scheduling.
	ignored string
	// other reads a text that is no table. It reports false for any other.
	other func(text *input.Text, rows *Rows) (bool, error)
}

func columnsOf[T any](t *table[T], first ...string) []string {
	for _, s := range t.settings {
		first = append(first, s.names)
	}
	return first
}

func (f format) schema() (schema input.Schema) {
	for _, names := range f.columns {
		spellings := strings.Fields(names)
		schema.Columns = append(schema.Columns, input.Column{Name: spellings[0], Aliases: spellings[1:]})
	}
	for _, name := range strings.Fields(f.ignored) {
		schema.Columns = append(schema.Columns, input.Column{Name: name})
	}
	for i := range schema.Columns {
		if c := &schema.Columns[i]; c.Name == "Reason" { // an administrator's words, which Slurm does not quote
			c.Free = true
		} else if c.Name == "TimeStart" || c.Name == "TimeEnd" {
			c.Fits = looksLikeMoment
		}
	}
	return schema
}

var paddedPattern = regexp.MustCompile(`^.*\n-{3,}( -+)* *\r?\n`)

func (f format) read(file *param.File) (*Rows, error) {
	text, err := input.Open(file)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	rows, schema := &Rows{name: file.Name, path: file.Path, has: map[string]bool{}}, f.schema()
	if f.other != nil {
		if isOther, err := f.other(text, rows); isOther {
			return rows, text.Explain(err)
		}
	}
	switch {
	case paddedPattern.Match(text.Head):
		return nil, param.ErrorAt(file.Path, 1, "this is padded output, which cuts values short; run %s", f.command)
	case !schema.FoundIn(text):
		return nil, param.ErrorAt(file.Path, 1, "no header names the columns; the file should be from %s", f.command)
	}
	t := input.NewTable(text, schema)
	for column := range f.required {
		t.Require(column)
	}
	for column := 0; t.Err() == nil && column < len(f.columns); column++ {
		rows.has[schema.Columns[column].Name] = t.Has(column)
	}
	for t.Next() {
		rows.add(f.readRow(t, schema, file.Path), t.Lines)
	}
	rows.notices = t.Notices()
	return rows, text.Explain(t.Err())
}

func (f format) readRow(t *input.Table, schema input.Schema, path string) record {
	at := place{file: path, line: t.Line()}
	r := record{{place: at}}
	t.RefuseTotal(0)
	for column := range f.columns {
		switch name := schema.Columns[column].Name; {
		case t.Lost(column) && column < f.required:
			t.Fail("the row does not fit the header")
		case len(t.Bytes(column)) == 0:
		case isAmong(name, "Fairshare Priority UsageFactor RawUsage"):
			r = append(r, entry{name: name, value: t.Numeral(column), place: at})
		default:
			r = append(r, entry{name: name, value: t.Text(column), place: at})
		}
	}
	return r
}

// rowsOf returns the records of the cluster that is simulated. Each starts with an entry that has only its place.
func (b *builder) rowsOf(rows *Rows) ([]record, error) {
	if rows == nil {
		return nil, nil
	}
	b.notices = append(b.notices, rows.notices...)
	var clusters []string
	for _, r := range rows.records {
		clusters = append(clusters, strings.ToLower(r.find("Cluster").value))
	}
	names := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(clusters))), isNothing)
	own := strings.ToLower(cmp.Or(b.Config.ClusterName(), b.Config.groups[0].resource))
	switch {
	case len(names) == 1 && own != names[0] && b.Config.ClusterName() != "":
		b.remark(rows.name, "it is of the cluster "+input.Quote(names[0])+", but ClusterName is "+input.Quote(own))
		fallthrough
	case len(names) <= 1:
		return rows.records, nil
	case !slices.Contains(names, own):
		return nil, param.ErrorAt(rows.path, 0, "it has the clusters %s, and ClusterName chooses none of them; "+
			"give sacctmgr cluster=NAME", brief(names))
	}
	var records []record
	for i, r := range rows.records {
		if clusters[i] == own || clusters[i] == "" {
			records = append(records, r)
		}
	}
	b.remark(rows.name, "only the rows of the cluster "+input.Quote(own)+" are used")
	return records, nil
}

// settingsOf returns the entries of a row that a table declares.
func settingsOf[T any](t *table[T], r record) record {
	return slices.DeleteFunc(slices.Clone(r), func(e entry) bool { return t.find(e.name) == nil })
}
