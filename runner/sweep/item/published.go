package item

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/input"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// maxPublished limits the numbers of one table.
const maxPublished = 10_000

// amendment is an inline row without a value.
type amendment struct {
	Reference
	setsTolerance bool
}

// fileLayout says how to read a file of published numbers.
type fileLayout struct {
	where     frame.Filter
	columns   map[string]string
	values    map[string]map[string]string
	tolerance *Margin
}

func (r Reference) fault(format string, args ...any) error {
	return &param.InputError{File: r.File, Line: r.Line, Cause: fmt.Sprintf(format, args...)}
}

// mappingHint names the file's columns that might have picked the number's cell.
func (r Reference) mappingHint() string {
	if r.unmapped == nil {
		return ""
	}
	return ", perhaps by naming one of " + strings.Join(r.unmapped.Axes(), ", ") + " under columns"
}

// setValue reads a number as printed. It is good to half a unit of its last
// digit, unless there is a tolerance.
func (r *Reference) setValue(printed string, tolerance *Margin) (ok bool) {
	const widestExponent = 100
	number, err := decimal.NewFromString(strings.TrimSpace(strings.TrimSuffix(printed, "%")))
	if err != nil || len(printed) > widestExponent || max(number.Exponent(), -number.Exponent()) > widestExponent {
		return false
	}
	r.Value, r.Decimals = number.InexactFloat64(), int(max(0, -number.Exponent()))
	r.Tolerance = Margin{Amount: decimal.New(5, number.Exponent()-1).InexactFloat64()}
	if tolerance != nil {
		r.Tolerance = *tolerance
	}
	return true
}

func (r *reader) published(f field) *Published {
	p := new(Published)
	var layout fileLayout
	var file *field
	var rows []field
	r.read(r.publishedKeys(f), "published", keys{
		"source": into(&p.Source, r.text), "because": into(&p.Because, r.text),
		"compare":   func(f field) { p.Beside = !r.flag(f) },
		"tolerance": func(f field) { layout.tolerance = new(r.margin(f)) },
		"file":      func(f field) { file = &f },
		"rows":      into(&rows, r.elements),
		"where":     into(&layout.where, r.filter),
		"columns":   func(f field) { layout.columns = r.mapping(r.fields(f)) },
		"values":    into(&layout.values, r.mappings),
	})
	if file != nil {
		p.Rows = r.publishedFile(*file, layout)
	}
	for _, row := range rows {
		r.publishedRow(row, p, layout.tolerance)
	}
	switch {
	case len(p.Rows) == 0:
		r.fail(f, "there is no number here: give rows, or a file with rows that meet where")
	case len(p.Rows) > maxPublished:
		r.fail(f, "a table may have at most %d published numbers", maxPublished)
	case p.Beside && p.Because == "":
		r.fail(f, "compare: false needs because, to say why the numbers cannot be reproduced")
	}
	return p
}

// publishedKeys lets a file's name, or a list of rows, stand alone.
func (r *reader) publishedKeys(f field) []field {
	switch {
	case r.is(&f, yaml.ScalarNode):
		return []field{{"file", f.line, f.node}}
	case r.is(&f, yaml.SequenceNode):
		return []field{{"rows", f.line, f.node}}
	}
	return r.fields(f)
}

func (r *reader) publishedRow(row field, p *Published, tolerance *Margin) {
	a := amendment{Reference: Reference{File: r.file, Line: row.line}}
	var value *field
	for _, entry := range r.dotted(row) {
		switch entry.key {
		case "value":
			value = &entry
		case "tolerance":
			a.Tolerance, a.setsTolerance = r.margin(entry), true
			tolerance = new(a.Tolerance)
		case "because":
			a.Because = r.text(entry)
		default:
			a.At = append(a.At, frame.Term{Axis: entry.key, Values: []string{r.text(entry)}, Line: entry.line})
		}
	}
	switch {
	case value == nil && a.Because == "" && !a.setsTolerance:
		r.fail(row, "a row needs value, for the printed number; or else tolerance or because")
	case value == nil:
		p.amendments = append(p.amendments, a)
	case a.setValue(r.text(*value), tolerance):
		p.Rows = append(p.Rows, a.Reference)
	default:
		r.fail(*value, "%q is not a number", r.text(*value))
	}
}

func (r *reader) publishedFile(f field, layout fileLayout) []Reference {
	path := r.text(f)
	if r.err != nil {
		return nil
	}
	file, err := r.open(path)
	if located, ok := errors.AsType[*param.InputError](err); ok {
		r.fail(f, "%s", located.Cause)
	} else if err != nil {
		r.fail(f, "%v", err)
	}
	if err != nil {
		return nil
	}
	var rows []Reference
	rows, r.err = layout.read(file)
	return rows
}

// The first columns of a file's schema.
const (
	valueColumn = iota
	toleranceColumn
	becauseColumn
	firstAxisColumn
)

func (l fileLayout) read(file *param.File) ([]Reference, error) {
	named := slices.Concat(slices.Collect(maps.Keys(l.columns)), slices.Collect(maps.Keys(l.values)), l.where.Axes())
	slices.Sort(named)
	named = slices.Compact(named)
	schema := input.Schema{Columns: []input.Column{{Name: "value"}, {Name: "tolerance"}, {Name: "because"}}}
	for _, name := range named {
		schema.Columns = append(schema.Columns, input.Column{Name: name})
	}
	text, err := input.Open(file)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	table := input.NewTable(text, schema)
	table.Require(valueColumn)
	for i := range named {
		table.Require(firstAxisColumn + i)
	}
	var rows []Reference
	for len(rows) <= maxPublished && table.Next() {
		if table.Given(valueColumn) && l.keeps(table) {
			rows = append(rows, l.reference(table, file.Path))
		}
	}
	return rows, table.Err()
}

func (l fileLayout) keeps(row *input.Table) bool {
	return !slices.ContainsFunc(l.where, func(term frame.Term) bool {
		cell := row.Numeral(slices.Index(row.Names(), term.Axis))
		return !slices.ContainsFunc(term.Values, func(value string) bool { return alike(value, cell) })
	})
}

func (l fileLayout) reference(row *input.Table, path string) Reference {
	r := Reference{Because: row.Text(becauseColumn), File: path, Line: row.Line()}
	tolerance := l.tolerance
	if row.Given(toleranceColumn) {
		margin, ok := parseMargin(strings.Replace(row.Numeral(toleranceColumn), ",", ".", 1))
		if !ok {
			row.Refuse(toleranceColumn, notAMargin)
		}
		tolerance = &margin
	}
	if !r.setValue(row.Numeral(valueColumn), tolerance) {
		row.Refuse(valueColumn, "is not a number")
	}
	for column, name := range row.Names() {
		if column < firstAxisColumn || !row.Given(column) {
			continue
		}
		value := l.translate(name, row.Numeral(column))
		if axis, ok := l.columns[name]; ok {
			r.At = append(r.At, frame.Is(axis, value)...)
		} else {
			r.unmapped = append(r.unmapped, frame.Is(name, value)...)
		}
	}
	return r
}

func (l fileLayout) translate(column, value string) string {
	for _, theirs := range slices.Sorted(maps.Keys(l.values[column])) {
		if alike(theirs, value) {
			return l.values[column][theirs]
		}
	}
	return value
}

// alike reports whether two texts are the same but for letter case or the spelling of a number.
func alike(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return strings.EqualFold(a, b) || (errA == nil && errB == nil && x == y)
}
