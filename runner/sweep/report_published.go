package sweep

import (
	"errors"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/frame"
	"github.com/gridsweep/gridsweep/report/spec"
)

// publishedReader reads the published key of a table.
type publishedReader struct {
	*itemReader
	published spec.Published
	layout    spec.FileLayout
	// given has the keys that the table itself gives, not an anchor that others share.
	given map[string]entry
}

func (r *itemReader) readPublished(e entry) (*spec.Published, error) {
	p := &publishedReader{itemReader: r, given: map[string]entry{}}
	var err error
	switch { // a file's name, or a list of rows, may stand alone
	case e.value.isMapping():
		err = p.readKeys(e)
	case e.value.isList():
		err = p.readRows(e)
	default:
		err = p.readFile(e)
	}
	switch published := &p.published; {
	case err != nil:
		return nil, err
	case len(published.Rows) == 0:
		return nil, e.errorf("there is no number here: give rows, or a file with rows that meet where")
	case len(published.Rows) > spec.MaxPublished:
		return nil, e.errorf("a table may have at most %d published numbers", spec.MaxPublished)
	case published.Beside && published.Because == "":
		return nil, e.errorf("compare: false needs because, to say why the numbers cannot be reproduced")
	}
	return &p.published, p.checkUsed(e)
}

func (p *publishedReader) readKeys(e entry) error {
	entries, _ := e.value.entries(e.name) // reading the fields reports any fault
	for _, key := range entries {
		if !key.merged {
			p.given[strings.ToLower(key.name)] = key
		}
	}
	return e.value.readFieldsOr("not a key of published", e.name, []field{
		textField("source", &p.published.Source), textField("because", &p.published.Because),
		into("compare", &p.published.Beside, func(e entry) (bool, error) {
			compare, err := e.flag()
			return !compare, err
		}),
		into("tolerance", &p.layout.Tolerance, p.readTolerance),
		into("where", &p.layout.Where, readFilter),
		into("columns", &p.layout.Columns, entry.textsByName),
		into("values", &p.layout.Values, entry.textsByNameAndValue),
		{"file", p.readFile}, {"rows", p.readRows},
	})
}

// checkUsed refuses a key that has no effect.
func (p *publishedReader) checkUsed(e entry) error {
	for _, name := range []string{"where", "columns", "values"} {
		if key, ok := p.given[name]; ok && !e.value.has("file") {
			return key.errorf("this has no effect: it says how to read a file, and there is none")
		}
	}
	if key, ok := p.given["because"]; ok && !p.published.Beside {
		return key.errorf("this has no effect without compare: false; a row under rows takes the reason for one number")
	}
	if key, ok := p.given["tolerance"]; ok && p.published.Beside {
		return key.errorf("this has no effect with compare: false")
	}
	return nil
}

func (p *publishedReader) readTolerance(e entry) (*spec.Margin, error) {
	margin, err := p.readMargin(e)
	return &margin, err
}

func (p *publishedReader) readFile(e entry) error {
	path, err := e.text()
	if err != nil {
		return err
	}
	file, err := p.files.attach(e.value.from, path)
	if located, ok := errors.AsType[*param.InputError](err); ok {
		return e.errorf("%s", located.Cause)
	} else if err != nil {
		return e.errorf("%v", err)
	}
	p.published.Rows, err = p.layout.Read(file)
	return err
}

func (p *publishedReader) readRows(e entry) error {
	for _, row := range e.elements() {
		if err := p.readRow(row); err != nil {
			return err
		}
	}
	return nil
}

func (p *publishedReader) readRow(row entry) error {
	leaves, err := row.leaves()
	if err != nil {
		return err
	}
	a := spec.Amendment{Reference: spec.Reference{File: p.File, Line: row.line}}
	tolerance := p.layout.Tolerance
	var value *entry
	for _, leaf := range leaves {
		text, err := leaf.text()
		switch name := strings.ToLower(leaf.name); {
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
			a.Tolerance, a.SetsTolerance = *tolerance, true
		default:
			a.At = append(a.At, frame.Term{Axis: leaf.name, Values: []string{text}, Line: leaf.line})
		}
	}
	switch {
	case value == nil && a.Because == "" && !a.SetsTolerance:
		return row.errorf("a row needs value, for the printed number; or else tolerance or because")
	case value == nil:
		p.published.Amendments = append(p.published.Amendments, a)
		return nil
	}
	if err := p.setValue(&a.Reference, *value, tolerance); err != nil {
		return err
	}
	p.published.Rows = append(p.published.Rows, a.Reference)
	return nil
}

// setValue reads a number as printed. One that spells a unit is converted, and so is the precision of its last digit.
func (p *publishedReader) setValue(r *spec.Reference, value entry, tolerance *spec.Margin) error {
	if _, _, err := p.readAmount(value); err != nil {
		return err
	}
	digits, unit := splitUnit(strings.TrimSpace(value.value.Value))
	size := 1.0
	if unit != "" && unit != "%" {
		one := *value.value.Node
		one.Value, value.value.Node = "1 "+unit, &one
		size, _, _ = p.readAmount(value) // the unit has just been read
	}
	if !r.SetValue(strings.ReplaceAll(digits, "_", ""), size, tolerance) {
		return value.errorf("%s is not a number", quote(digits))
	}
	return nil
}
