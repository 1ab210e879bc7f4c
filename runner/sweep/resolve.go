package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// settings is the outcome of stacking the blocks for one choice of cases in one study.
type settings struct {
	// bindings are all that the blocks hold, and winners, by key index, the topmost.
	bindings []*binding
	winners  []*binding
	// folders is for param.Values.
	folders map[string]string
}

func (l *settings) varies(k *key) bool {
	return l.winners[k.index] != nil && l.winners[k.index].axis != nil
}

// supplies reports whether a binding gives a run its value.
func (l *settings) supplies(b *binding, run param.Resolved) bool {
	return l.winners[b.key.index] == b && run.Declared[b.key.index] != nil
}

// stackChosen stacks the file, the study, the chosen cases and --set, once for each choice of cases.
func (s *splitter) stackChosen() (*settings, error) {
	var path strings.Builder
	for _, c := range s.chosen {
		fmt.Fprintf(&path, "%d:%q", c.axis, c.label)
	}
	if known := s.stacked[path.String()]; known != nil {
		return known, nil
	}
	var layers []layer
	for _, b := range s.belowCases {
		layers = append(layers, b.bindings())
	}
	for i, later := range s.chosen {
		for _, earlier := range s.chosen[:i] {
			if err := s.checkCrossing(earlier, later); err != nil {
				return nil, err
			}
		}
		layers = append(layers, later.bindings())
	}
	layers = append(layers, s.overrides.bindings())
	stacked := &settings{
		bindings: slices.Concat(layers...), winners: make([]*binding, len(s.keys.keys)), folders: map[string]string{},
	}
	for _, b := range stack(layers...) {
		stacked.winners[b.key.index] = b
		if from := s.files.sourceOf(b.Value); b.key.Type == param.Strings && !from.packed {
			stacked.folders[b.Name] = s.files.address(from.resolve("."))
		}
	}
	s.stacked[path.String()] = stacked
	return stacked, nil
}

// checkCrossing refuses two cases that meet in a run and contend for a key:
// one of their labels would be untrue. A case may override one that holds it.
func (s *splitter) checkCrossing(earlier, later chosenCase) error {
	if first, second := s.axes[earlier.axis], s.axes[later.axis]; strings.EqualFold(first.Name, second.Name) {
		return second.Errorf("another set of cases has this name, at %s", first.Place())
	}
	if slices.Contains(earlier.withCases(), &later.block) {
		return nil
	}
	for _, b := range later.bindings() {
		for _, other := range earlier.bindings() {
			if b.key == other.key && !slices.EqualFunc(b.values, other.values, equal) {
				const cause = "cases %s and %s meet in a run, and both set it; the other is at %s"
				return b.Errorf(cause, later.label, earlier.label, other.Place())
			}
		}
	}
	return nil
}

// resolveFirstRun returns the parameters of the current subgrid's first run, and notes which bindings it takes.
func (s *splitter) resolveFirstRun(l *settings) (param.Resolved, error) {
	given := map[string]any{}
	for _, b := range l.winners {
		if b != nil {
			given[b.Name] = b.values[s.rows[b.axis]]
		}
	}
	run, err := s.resolver.Resolve(given)
	for _, b := range l.bindings {
		b.taken = b.taken || run.Declared[b.key.index] != nil
	}
	return run, err
}

// checkRequired finds a parameter that has no default and was not given.
func (s *splitter) checkRequired(l *settings, run param.Resolved) error {
	for _, k := range s.keys.keys {
		p := run.Declared[k.index]
		if p == nil || !p.Required || run.Slots[k.index] != nil {
			continue
		}
		if p.When != nil {
			if selector := l.winners[s.keys.byName[p.When.Key].index]; selector != nil {
				return selector.Errorf("%s needs %s, which is not set", run.Get(p.When.Key), k.Key)
			}
		}
		return &param.InputError{File: s.root.path, Key: k.Key, Cause: "it is required, and is not set"}
	}
	return nil
}

type boundsCheck struct {
	binding     *binding
	declaration *param.Param
}

// checkBounds tests the values of keys whose declarations differ against the one that applies.
func (s *splitter) checkBounds(l *settings, run param.Resolved) error {
	for _, b := range l.bindings {
		if len(b.key.declarations) == 1 || !l.supplies(b, run) {
			continue
		}
		p := run.Declared[b.key.index]
		values := b.values
		if row, splits := s.rows[b.axis]; splits {
			values = values[row : row+1]
		} else if s.inBounds[boundsCheck{b, p}] {
			continue
		}
		s.inBounds[boundsCheck{b, p}] = true
		for _, value := range values {
			if err := p.Check(value); err != nil && p.When != nil {
				return b.Errorf("%v (when %s is %s)", err, p.When.Key, run.Get(p.When.Key))
			} else if err != nil {
				return b.Errorf("%v", err)
			}
		}
	}
	return nil
}
