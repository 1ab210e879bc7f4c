package spec

import (
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

// publishedReader reads the published key of a table.
type publishedReader struct {
	*itemReader
	published Published
	layout    fileLayout
	// given has the keys that the table itself gives, not an anchor that others share.
	given map[string]yamltree.Entry
}

func (r *itemReader) readPublished(e yamltree.Entry) (*Published, error) {
	p := &publishedReader{itemReader: r, given: map[string]yamltree.Entry{}}
	var err error
	switch { // a file's name, or a list of rows, may stand alone
	case e.Value.IsMapping():
		err = p.readKeys(e)
	case e.Value.IsList():
		err = p.readRows(e)
	default:
		err = p.readFile(e)
	}
	switch published := &p.published; {
	case err != nil:
		return nil, err
	case len(published.Rows) == 0:
		return nil, e.Errorf("there is no number here: give rows, or a file with rows that meet where")
	case len(published.Rows) > maxPublished:
		return nil, e.Errorf("a table may have at most %d published numbers", maxPublished)
	case published.Beside && published.Because == "":
		return nil, e.Errorf("compare: false needs because, to say why the numbers cannot be reproduced")
	}
	return &p.published, p.checkUsed(e)
}

func (p *publishedReader) readKeys(e yamltree.Entry) error {
	entries, _ := e.Value.Entries(e.Name) // reading the fields reports any fault
	for _, key := range entries {
		if !key.Merged {
			p.given[strings.ToLower(key.Name)] = key
		}
	}
	return e.Value.ReadFieldsOr("not a key of published", e.Name, []yamltree.Field{
		yamltree.TextField("source", &p.published.Source), yamltree.TextField("because", &p.published.Because),
		yamltree.Into("compare", &p.published.Beside, func(e yamltree.Entry) (bool, error) {
			compare, err := e.Bool()
			return !compare, err
		}),
		yamltree.Into("tolerance", &p.layout.Tolerance, p.readTolerance),
		yamltree.Into("where", &p.layout.Where, readFilter),
		yamltree.Into("columns", &p.layout.Columns, yamltree.Entry.TextsByName),
		yamltree.Into("values", &p.layout.Values, yamltree.Entry.TextsByNameAndValue),
		{Name: "file", Read: p.readFile}, {Name: "rows", Read: p.readRows},
	})
}

// checkUsed refuses a key that has no effect.
func (p *publishedReader) checkUsed(e yamltree.Entry) error {
	for _, name := range []string{"where", "columns", "values"} {
		if key, ok := p.given[name]; ok && !e.Value.Has("file") {
			return key.Errorf("this has no effect: it says how to read a file, and there is none")
		}
	}
	if key, ok := p.given["because"]; ok && !p.published.Beside {
		return key.Errorf("this has no effect without compare: false; a row under rows takes the reason for one number")
	}
	if key, ok := p.given["tolerance"]; ok && p.published.Beside {
		return key.Errorf("this has no effect with compare: false")
	}
	return nil
}

func (p *publishedReader) readTolerance(e yamltree.Entry) (*param.Tolerance, error) {
	margin, err := p.readMargin(e)
	return &margin, err
}

func (p *publishedReader) readFile(e yamltree.Entry) error {
	path, err := e.Text()
	if err != nil {
		return err
	}
	file, err := p.sweep.Attach(e.Value, path)
	if err != nil {
		return e.Errorf("%v", err)
	}
	p.published.Rows, err = p.layout.Read(file)
	return err
}

func (p *publishedReader) readRows(e yamltree.Entry) error {
	for _, row := range e.Elements() {
		if err := p.readRow(row); err != nil {
			return err
		}
	}
	return nil
}

func (p *publishedReader) readRow(row yamltree.Entry) error {
	leaves, err := row.Leaves()
	if err != nil {
		return err
	}
	a := amendment{Reference: Reference{File: p.File, Line: row.Line}}
	tolerance := p.layout.Tolerance
	var value *yamltree.Entry
	for _, leaf := range leaves {
		text, err := leaf.Text()
		switch name := strings.ToLower(leaf.Name); {
		case err != nil:
			return err
		case name == "value":
			value = &leaf
		case name == "because":
			a.Because = text
		case name == "tolerance":
			if tolerance, err = p.readTolerance(leaf); err != nil {
				return err
			}
			a.Tolerance, a.setsTolerance = *tolerance, true
		default:
			a.At = append(a.At, frame.Term{Axis: leaf.Name, Values: []string{text}, Line: leaf.Line})
		}
	}
	switch {
	case value == nil && a.Because == "" && !a.setsTolerance:
		return row.Errorf("a row needs value, for the printed number; or else tolerance or because")
	case value == nil:
		p.published.amendments = append(p.published.amendments, a)
		return nil
	}
	if err := p.setValue(&a.Reference, *value, tolerance); err != nil {
		return err
	}
	p.published.Rows = append(p.published.Rows, a.Reference)
	return nil
}

// setValue reads a number as printed. One that spells a unit is converted, and so is the precision of its last digit.
func (p *publishedReader) setValue(r *Reference, value yamltree.Entry, tolerance *param.Tolerance) error {
	if _, _, err := p.readAmount(value); err != nil {
		return err
	}
	digits, unit := param.SplitUnit(strings.TrimSpace(value.Value.Value))
	size := 1.0
	if unit != "" && unit != "%" {
		one := *value.Value.Node
		one.Value = "1 " + unit
		value.Value.Node = &one
		size, _, _ = p.readAmount(value) // the unit has just been read
	}
	if !r.setValue(strings.ReplaceAll(digits, "_", ""), size, tolerance) {
		return value.Errorf("%s is not a number", param.Quote(digits))
	}
	return nil
}
