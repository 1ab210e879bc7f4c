package slurmconf

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

// setting declares one name that a file or a sweep may set on a T.
type setting[T any] struct {
	// names has Slurm's name and then its other spellings, with spaces.
	names string
	// set is nil for a list, whose items are settings themselves, and for one that is not modelled.
	set    func(target *T, value string) error
	isList bool
	// instead says what is done in place of one that is not modelled. With the values
	// in neutral, which has spaces, that is what Slurm does too.
	instead, neutral string
	// ofNodes says that it shapes the machine, and so holds under every policy.
	ofNodes bool
	isLimit bool
	needs   need
}

// need says why a setting has no effect on a site, or returns "".
type need func(s *site.Site) string

// notModelled is the error of a valid value that is not followed, or only in part. It says what is done instead.
type notModelled string

func (n notModelled) Error() string { return "is not modelled: " + string(n) }

// inPart is the error of a value that is followed, but not quite as Slurm does. A sweep may give it.
type inPart string

func (p inPart) Error() string { return string(p) }

// table declares the settings of one kind of line.
type table[T any] struct {
	settings []setting[T]
	// byName has folded names, and nil for those that do not affect scheduling.
	byName          map[string]*setting[T]
	known, honoured []string
}

// newTable takes, with spaces, the names that do not affect scheduling.
func newTable[T any](ignored string, groups ...[]setting[T]) *table[T] {
	t := &table[T]{settings: slices.Concat(groups...), byName: map[string]*setting[T]{}, known: strings.Fields(ignored)}
	for _, name := range t.known {
		t.byName[input.Fold(name)] = nil
	}
	for i := range t.settings {
		s := &t.settings[i]
		for _, name := range strings.Fields(s.names) {
			t.byName[input.Fold(name)] = s
			t.known = append(t.known, name)
		}
		if s.isHonoured() {
			t.honoured = append(t.honoured, s.name())
		}
	}
	return t
}

// unmodelled declares several settings, with spaces, in whose place the same is done.
func unmodelled[T any](names, neutral, instead string) (settings []setting[T]) {
	for _, name := range strings.Fields(names) {
		name = strings.ReplaceAll(name, "/", " ") // other spellings
		settings = append(settings, setting[T]{names: name, neutral: neutral, instead: instead})
	}
	return settings
}

func (s *setting[T]) name() string {
	name, _, _ := strings.Cut(s.names, " ")
	return name
}

func (s *setting[T]) isHonoured() bool { return s.set != nil || s.isList }

func (t *table[T]) find(name string) *setting[T] { return t.byName[input.Fold(name)] }

// checkSwept refuses a name that a sweep cannot set.
func (t *table[T]) checkSwept(e entry) error {
	switch s, isKnown := t.byName[input.Fold(e.name)]; {
	case !isKnown:
		nearest, _ := param.Nearest(e.name, t.honoured)
		return e.errorf("no such setting; did you mean %s?", nearest)
	case s == nil:
		return e.errorf("this setting does not affect scheduling")
	case !s.isHonoured():
		return e.errorf("this setting is not modelled, so it cannot be changed: %s", s.instead)
	}
	return nil
}

// holding returns the entries that no later one overrides, with each list's items in its place.
func (t *table[T]) holding(r record) record {
	var items, others record
	for _, e := range t.last(r) {
		s := t.find(e.name)
		if s == nil || !s.isList {
			others = append(others, e)
			continue
		}
		for name, value := range slurmtext.Pairs(e.value) {
			items = append(items, entry{name: name, value: value, place: e.place, list: s.name()})
		}
	}
	if items == nil {
		return others
	}
	return t.last(append(items, others...)) // so an item that a sweep sets by its own name wins
}

func (t *table[T]) last(r record) (kept record) {
	seen := map[string]bool{}
	for _, e := range slices.Backward(r) {
		name := e.name
		if s := t.find(name); s != nil {
			name = s.names
		}
		if !seen[name] {
			kept = append(kept, e)
		}
		seen[name] = true
	}
	slices.Reverse(kept)
	return kept
}

// apply gives a record its meaning, and tells each setting that affects scheduling to list.
func (t *table[T]) apply(target *T, r record, list func(row)) error {
	for _, e := range t.holding(r) {
		s, isKnown := t.byName[input.Fold(e.name)]
		if !isKnown && e.key != "" {
			return e.errorf("%s is no setting; %s", input.Quote(e.name), param.Suggest(e.name, t.known))
		} else if !isKnown {
			list(row{Setting: model.Setting{Name: e.name}, candidates: t.known})
		}
		if s == nil || e.value == "" && e.list == "" && e.key == "" {
			continue
		}
		listed := row{Setting: model.Setting{Name: s.name(), Value: e.value, Honoured: true}, ofNodes: s.ofNodes}
		listed.key = e.key
		err := s.apply(target, e.value)
		if instead, is := errors.AsType[notModelled](err); is && (e.key == "" || e.list != "") {
			listed.Honoured, listed.Note = false, string(instead)
		} else if how, is := errors.AsType[inPart](err); is {
			listed.Honoured, listed.Note = false, string(how)
		} else if err != nil {
			return e.refuse(err)
		}
		listed.Value = cmp.Or(listed.Value, "yes")
		list(listed)
	}
	return nil
}

func (s *setting[T]) apply(target *T, value string) error {
	switch {
	case s.set != nil:
		return s.set(target, value)
	case s.isList:
		return errors.New("is a list within a list")
	case isAmong(value, s.neutral):
		return nil
	}
	return notModelled(s.instead)
}

// isAmong reports whether a value is one of some words, in any letter case.
func isAmong(value, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.EqualFold(word, value) {
			return true
		}
	}
	return false
}
