package sweep

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/yamltree"
)

// block is the set and vary of a file, a study, a case or the command line.
type block struct {
	set  layer
	vary []*axis
}

// binding gives a name one value, or one for each row of an axis.
type binding struct {
	yamltree.Entry
	// key is nil unless the name is a parameter.
	key *key
	// axis is nil under set.
	axis *axis
	// A parameter's values are read after includes and overrides are applied, so
	// that a file which they replace need not exist.
	values []any
	// distinct says that the values are known to differ.
	distinct bool
	// taken says that some run under the binding's block takes the key.
	taken  bool
	effect effect
}

// axis is one entry under vary: a parameter, a zip or a set of cases.
type axis struct {
	yamltree.Entry
	columns []*binding
	isZip   bool
	cases   []*caseBlock
}

// caseBlock is one case.
type caseBlock struct {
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
func (b *block) bindings() layer {
	all := slices.Clone(b.set)
	for _, a := range b.vary {
		all = append(all, a.columns...)
	}
	return all
}

func bindingsOf(blocks []*block) (all layer) {
	for _, b := range blocks {
		all = append(all, b.bindings()...)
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

// keep drops the block's own bindings that are not wanted, and any axis that is left empty.
func (b *block) keep(wanted func(*binding) bool) {
	unwanted := func(one *binding) bool { return !wanted(one) }
	b.set = slices.DeleteFunc(b.set, unwanted)
	for _, a := range b.vary {
		a.columns = slices.DeleteFunc(a.columns, unwanted)
	}
	b.vary = slices.DeleteFunc(b.vary, func(a *axis) bool { return len(a.columns) == 0 && a.cases == nil })
}

func bindParameter(e yamltree.Entry, k *key) *binding {
	e.Name = k.Key
	return &binding{Entry: e, key: k}
}

// axisOf returns the axis that varies one parameter.
func axisOf(b *binding) *axis {
	b.axis = &axis{Entry: b.Entry, columns: []*binding{b}}
	return b.axis
}
