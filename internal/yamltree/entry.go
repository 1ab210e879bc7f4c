package yamltree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// Entry is one key of a mapping, and the line that it is on.
type Entry struct {
	Name  string
	Line  int
	Value Node
	// Merged says that << brought it in.
	Merged bool
}

// Errorf returns an error at the key.
func (e Entry) Errorf(format string, args ...any) error {
	return &param.InputError{File: e.Value.File, Line: e.Line, Key: e.Name, Cause: fmt.Sprintf(format, args...)}
}

// replacing returns the one that counts of two entries with one name in different spellings.
func (e Entry) replacing(earlier Entry) (Entry, error) {
	switch {
	case !earlier.Merged && !e.Merged:
		return e, e.Errorf("duplicate key; it is also on line %d", earlier.Line)
	case e.Merged:
		return earlier, nil
	}
	return e, nil
}

// Place says where an entry is, for a message about another.
func (e Entry) Place() string { return fmt.Sprintf("%s:%d", e.Value.File, e.Line) }

// Elements returns the members of an entry's list, under its name. Any other value is a list of one.
func (e Entry) Elements() []Entry {
	if !e.Value.IsList() {
		return []Entry{e}
	}
	var members []Entry
	for _, n := range e.Value.Items() {
		members = append(members, Entry{Name: e.Name, Line: n.Line, Value: n})
	}
	return members
}

// ReadEach reads every element. It never returns nil without an error, so that an empty list differs from none.
func ReadEach[T any](e Entry, read func(Entry) (T, error)) ([]T, error) {
	all := []T{}
	for _, element := range e.Elements() {
		one, err := read(element)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

// Text returns the value as one scalar.
func (e Entry) Text() (string, error) { return e.Value.Text(e.Name) }

// Texts returns the value as a list of scalars, which may be empty.
func (e Entry) Texts() ([]string, error) { return ReadEach(e, Entry.Text) }

// SomeTexts is Texts for a list that must not be empty.
func (e Entry) SomeTexts() ([]string, error) {
	texts, err := e.Texts()
	if err == nil && len(texts) == 0 {
		return nil, e.Errorf("the list is empty")
	}
	return texts, err
}

// Bool returns the value as true or false.
func (e Entry) Bool() (bool, error) {
	value, err := e.Value.Read(&param.Param{Key: e.Name, Type: param.Bool})
	return value == true, err
}

// Int returns the value as a whole number within the bounds of p.
func (e Entry) Int(p param.Param) (int64, error) {
	p.Key, p.Type = e.Name, param.Int
	value, err := e.Value.Read(&p)
	if err != nil {
		return 0, err
	}
	if err := p.Check(value); err != nil {
		return 0, e.Errorf("%v", err)
	}
	return value.(int64), nil
}

// Leaves returns the entries of a mapping, with nested keys joined by dots.
func (e Entry) Leaves() ([]Entry, error) {
	return e.descend(func(inner Node) bool { return inner.IsMapping() })
}

// descend is Leaves for the mappings that pass a test. A key of the mapping's own replaces one that << brings in.
func (e Entry) descend(nests func(Node) bool) ([]Entry, error) {
	entries, err := e.Value.Entries(e.Name)
	var leaves []Entry
	for _, outer := range entries {
		found := []Entry{outer}
		if nests(outer.Value) {
			if found, err = outer.descend(nests); err != nil {
				return nil, err
			}
			for i := range found {
				found[i].Name = outer.Name + "." + found[i].Name
				found[i].Merged = found[i].Merged || outer.Merged
			}
		}
		for _, leaf := range found {
			at := slices.IndexFunc(leaves, func(known Entry) bool { return strings.EqualFold(known.Name, leaf.Name) })
			if at < 0 {
				leaves = append(leaves, leaf)
			} else if leaves[at], err = leaf.replacing(leaves[at]); err != nil {
				return nil, err
			}
		}
	}
	return leaves, err
}

// TextsByName reads a mapping whose keys may be nested.
func (e Entry) TextsByName() (map[string]string, error) {
	leaves, err := e.Leaves()
	if err != nil {
		return nil, err
	}
	return textsOf(leaves)
}

// TextsByNameAndValue reads a mapping, whose keys may be nested, of mappings from values to texts.
func (e Entry) TextsByNameAndValue() (map[string]map[string]string, error) {
	names, err := e.descend(func(inner Node) bool {
		entries, _ := inner.Entries("")
		return len(entries) > 0 && entries[0].Value.IsMapping()
	})
	all := map[string]map[string]string{}
	for _, name := range names {
		values, err := name.Value.Entries(name.Name)
		if err == nil {
			all[name.Name], err = textsOf(values)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, err
}

func textsOf(entries []Entry) (texts map[string]string, err error) {
	texts = map[string]string{}
	for _, e := range entries {
		if texts[e.Name], err = e.Text(); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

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
