package sweep

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// into returns the field that stores what a function reads.
func into[T any](name string, to *T, read func(entry) (T, error)) field {
	return field{name, func(e entry) (err error) {
		*to, err = read(e)
		return err
	}}
}

// elements returns the members of an entry's list, under its name. Any other value is a list of one.
func (e entry) elements() []entry {
	if !e.value.isList() {
		return []entry{e}
	}
	var members []entry
	for _, n := range e.value.items() {
		members = append(members, entry{name: e.name, line: n.Line, value: n})
	}
	return members
}

// readEach reads every element. It never returns nil without an error, so that an empty list differs from none.
func readEach[T any](e entry, read func(entry) (T, error)) ([]T, error) {
	all := []T{}
	for _, element := range e.elements() {
		one, err := read(element)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

func (e entry) text() (string, error) { return e.value.text(e.name) }

func (e entry) texts() ([]string, error) { return readEach(e, entry.text) }

func (e entry) someTexts() ([]string, error) {
	texts, err := e.texts()
	if err == nil && len(texts) == 0 {
		return nil, e.errorf("the list is empty")
	}
	return texts, err
}

func (e entry) flag() (bool, error) {
	value, err := readValue(&param.Param{Key: e.name, Type: param.Bool}, e.value)
	return value == true, err
}

// leaves returns the entries of a mapping, with nested keys joined by dots.
func (e entry) leaves() ([]entry, error) {
	return e.descend(func(inner node) bool { return inner.isMapping() })
}

// descend is leaves for the mappings that pass a test. A key of the mapping's own replaces one that << brings in.
func (e entry) descend(nests func(node) bool) ([]entry, error) {
	entries, err := e.value.entries(e.name)
	var leaves []entry
	for _, outer := range entries {
		found := []entry{outer}
		if nests(outer.value) {
			if found, err = outer.descend(nests); err != nil {
				return nil, err
			}
			for i := range found {
				found[i].name = outer.name + "." + found[i].name
				found[i].merged = found[i].merged || outer.merged
			}
		}
		for _, leaf := range found {
			at := slices.IndexFunc(leaves, func(known entry) bool { return strings.EqualFold(known.name, leaf.name) })
			if at < 0 {
				leaves = append(leaves, leaf)
			} else if leaves[at], err = leaf.replacing(leaves[at]); err != nil {
				return nil, err
			}
		}
	}
	return leaves, err
}

// textsByName reads a mapping whose keys may be nested.
func (e entry) textsByName() (map[string]string, error) {
	leaves, err := e.leaves()
	if err != nil {
		return nil, err
	}
	return textsOf(leaves)
}

// textsByNameAndValue reads a mapping, whose keys may be nested, of mappings from values to texts.
func (e entry) textsByNameAndValue() (map[string]map[string]string, error) {
	names, err := e.descend(func(inner node) bool {
		entries, _ := inner.entries("")
		return len(entries) > 0 && entries[0].value.isMapping()
	})
	all := map[string]map[string]string{}
	for _, name := range names {
		values, err := name.value.entries(name.name)
		if err == nil {
			all[name.name], err = textsOf(values)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, err
}

func textsOf(entries []entry) (texts map[string]string, err error) {
	texts = map[string]string{}
	for _, e := range entries {
		if texts[e.name], err = e.text(); err != nil {
			return nil, err
		}
	}
	return texts, nil
}
