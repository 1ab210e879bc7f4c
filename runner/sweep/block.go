package sweep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
)

// block is one layer of settings: a file's, a study's, a case's or the command line's.
type block struct {
	set  []*binding
	vary []*axis
}

// binding gives a key one value, or one for each row of an axis.
type binding struct {
	yamltree.Entry
	key *key
	// axis is nil under set.
	axis *axis
	// values are read once the includes and overrides have had their say, so
	// that a file which they replace need not exist.
	values []any
	// distinct says that the values are known to differ.
	distinct bool
	// taken says that some run in the binding's reach takes the key.
	taken bool
	use   use
}

// axis is one entry under vary: a parameter, a zip or a set of cases.
type axis struct {
	yamltree.Entry
	columns []*binding
	isZip   bool
	cases   []*labelled
}

// labelled is one case.
type labelled struct {
	label string
	block
}

func (a *axis) size() int {
	if a.cases != nil {
		return len(a.cases)
	}
	return len(a.columns[0].values)
}

// bindings returns the block's own, without those of its cases.
func (b *block) bindings() []*binding {
	all := slices.Clone(b.set)
	for _, a := range b.vary {
		all = append(all, a.columns...)
	}
	return all
}

// withCases returns the block and every case within it.
func (b *block) withCases() []*block {
	all := []*block{b}
	for _, a := range b.vary {
		for _, c := range a.cases {
			all = append(all, c.withCases()...)
		}
	}
	return all
}

// blockFields returns the fields that read set and vary into a block.
func (r *keyring) blockFields(b *block) []yamltree.Field {
	return []yamltree.Field{
		{Name: "set", Read: func(e yamltree.Entry) error {
			bindings, err := r.readBindings(e, "")
			for _, one := range bindings {
				if one.Value.IsList() && !one.key.holdsList() {
					return one.Errorf("expected one value, found a list; to try each value, move it under vary")
				}
			}
			b.set = bindings
			if err != nil {
				return err
			}
			return b.checkDuplicates()
		}},
		{Name: "vary", Read: func(e yamltree.Entry) (err error) {
			if b.vary, err = r.readAxes(e, ""); err != nil {
				return err
			}
			return b.checkDuplicates()
		}},
	}
}

// isNested reports whether an entry holds further keys, as workload: {jobs: 5} does.
func (r *keyring) isNested(e yamltree.Entry) bool {
	if len(r.wildcardsOver(e.Name)) > 0 {
		return e.Value.IsMapping() && (!e.Value.Has("from") || !e.Value.Has("to"))
	}
	return r.isGroup(e.Name) && r.find(e.Name) == nil && (e.Value.IsMapping() || e.Value.IsEmpty())
}

// readBindings reads a mapping of keys, nested or dotted, to their values.
func (r *keyring) readBindings(mapping yamltree.Entry, prefix string) ([]*binding, error) {
	entries, err := mapping.Value.Entries(mapping.Name)
	if err != nil {
		return nil, err
	}
	var bindings []*binding
	for _, e := range entries {
		e.Name = prefix + e.Name
		if r.isNested(e) {
			nested, err := r.readBindings(e, e.Name+".")
			if err != nil {
				return nil, err
			}
			bindings = append(bindings, nested...)
			continue
		}
		k, err := r.lookUp(e)
		if err != nil {
			return nil, err
		}
		e.Name = k.Key
		bindings = append(bindings, &binding{Entry: e, key: k})
	}
	return bindings, nil
}

func (r *keyring) readAxes(mapping yamltree.Entry, prefix string) ([]*axis, error) {
	entries, err := mapping.Value.Entries(mapping.Name)
	if err != nil {
		return nil, err
	}
	var axes []*axis
	for _, e := range entries {
		e.Name = prefix + e.Name
		more, err := r.readAxis(e)
		if err != nil {
			return nil, err
		}
		axes = append(axes, more...)
	}
	return axes, nil
}

// readAxis returns several axes if the entry holds nested keys.
func (r *keyring) readAxis(e yamltree.Entry) ([]*axis, error) {
	a := &axis{Entry: e}
	switch {
	case e.Value.Has("zip"):
		return []*axis{a}, e.Value.ReadFields(e.Name, yamltree.Field{Name: "zip", Read: func(zip yamltree.Entry) error { return r.readZip(a, zip) }})
	case e.Value.Has("cases"):
		return []*axis{a}, e.Value.ReadFields(e.Name, yamltree.Field{Name: "cases", Read: func(cases yamltree.Entry) error { return r.readCases(a, cases) }})
	case r.isNested(e):
		return r.readAxes(e, e.Name+".")
	case e.Value.IsMapping() && !strings.Contains(e.Name, ".") && !e.Value.Has("from", "to") && r.nearGroup(e) == "":
		return nil, e.Errorf("expected a parameter, or a name with zip or cases under it")
	}
	k, err := r.lookUp(e)
	if err != nil {
		return nil, err
	}
	return []*axis{parameterAxis(e, k)}, nil
}

func parameterAxis(e yamltree.Entry, k *key) *axis {
	e.Name = k.Key
	a := &axis{Entry: e}
	a.columns = []*binding{{Entry: e, key: k, axis: a}}
	return a
}

func (r *keyring) readZip(a *axis, zip yamltree.Entry) (err error) {
	if a.columns, err = r.readBindings(zip, ""); err != nil {
		return err
	}
	if len(a.columns) == 0 {
		return a.Errorf("the zip is empty")
	}
	a.isZip = true
	for _, column := range a.columns {
		column.axis = a
	}
	return r.checkColumn(a.Entry)
}

func (r *keyring) readCases(a *axis, cases yamltree.Entry) error {
	entries, err := cases.Value.Entries(a.Name)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return a.Errorf("the axis is empty: it has no cases")
	}
	for _, e := range entries {
		c := &labelled{label: e.Name}
		if e.Name == "" {
			return e.Errorf("a case needs a label")
		}
		if !e.Value.IsEmpty() { // a case may change nothing
			if err := cmp.Or(r.checkMisplaced(e.Value), e.Value.ReadFields(e.Name, r.blockFields(&c.block)...)); err != nil {
				return err
			}
		}
		a.cases = append(a.cases, c)
	}
	return r.checkColumn(a.Entry)
}

// checkDuplicates finds a key given twice: nested and dotted, or both set and varied.
func (b *block) checkDuplicates() error {
	first := map[*key]*binding{}
	for _, one := range b.bindings() {
		switch other := first[one.key]; {
		case other == nil:
			first[one.key] = one
		case other.axis == nil && one.axis != nil:
			return one.Errorf("it is varied here and also set on line %d; keep one of the two", other.Line)
		default:
			return one.Errorf("duplicate key; it is also on line %d", other.Line)
		}
	}
	return nil
}

// merge lays an includer's block over an included one: maps merge, lists
// replace, and an axis that is replaced keeps its position.
func (b *block) merge(over *block) {
	var added []*axis
	for _, a := range over.vary {
		at := slices.IndexFunc(b.vary, func(old *axis) bool { return old.Name == a.Name })
		if at < 0 {
			added = append(added, a)
		} else {
			b.vary[at] = b.vary[at].merged(a)
		}
	}
	for _, one := range over.bindings() {
		b.remove(func(old *binding) bool { return old.key == one.key && old != one })
	}
	b.set = append(b.set, over.set...)
	b.vary = append(b.vary, added...)
}

func (a *axis) merged(over *axis) *axis {
	switch {
	case a.isZip && over.isZip:
		for _, column := range over.columns {
			column.axis = a
		}
		a.columns = append(a.columns, over.columns...)
	case a.cases != nil && over.cases != nil:
		for _, c := range over.cases {
			if at := slices.IndexFunc(a.cases, func(old *labelled) bool { return old.label == c.label }); at >= 0 {
				a.cases[at].merge(&c.block)
			} else {
				a.cases = append(a.cases, c)
			}
		}
	default:
		return over
	}
	return a
}

// remove drops some of the block's own bindings, and any axis that is left empty.
func (b *block) remove(unwanted func(*binding) bool) {
	b.set = slices.DeleteFunc(b.set, unwanted)
	b.vary = slices.DeleteFunc(b.vary, func(a *axis) bool {
		a.columns = slices.DeleteFunc(a.columns, unwanted)
		return len(a.columns) == 0 && a.cases == nil
	})
}
