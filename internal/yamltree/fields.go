package yamltree

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// Field is one key that a mapping may have.
type Field struct {
	Name string
	Read func(Entry) error
}

// ReadFields reads a mapping whose keys are fixed. The fields' order, not the
// file's, is the order of reading.
func (n Node) ReadFields(key string, fields ...Field) error {
	return n.ReadFieldsOr("no such key here", key, fields)
}

// ReadFieldsOr is ReadFields with a complaint of its own about an unknown key.
func (n Node) ReadFieldsOr(complaint, key string, fields []Field) error {
	entries, err := n.Entries(key)
	if err != nil {
		return err
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	found := map[string]Entry{}
	for _, e := range entries {
		name := strings.ToLower(e.Name)
		if first, twice := found[name]; twice {
			if e, err = e.replacing(first); err != nil {
				return err
			}
		}
		if !slices.Contains(names, name) {
			return e.Errorf("%s; %s", complaint, param.Suggest(name, names))
		}
		found[name] = e
	}
	for _, f := range fields {
		if e, ok := found[f.Name]; ok {
			if err := f.Read(e); err != nil {
				return err
			}
		}
	}
	return nil
}

// TextField returns the field for a text that may be left empty.
func TextField(name string, to *string) Field {
	return Field{name, func(e Entry) (err error) {
		if !e.Value.IsEmpty() {
			*to, err = e.Value.Text(e.Name)
		}
		return err
	}}
}

// Into returns the field that stores what a function reads.
func Into[T any](name string, to *T, read func(Entry) (T, error)) Field {
	return Field{name, func(e Entry) (err error) {
		*to, err = read(e)
		return err
	}}
}
