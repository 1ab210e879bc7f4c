// Package frame holds tables in memory by column, and filters and groups their rows.
//
// A Table has typed Columns. A Frame sees columns as Axes, which are categories, and
// loads each when it is first used. So the same code checks a report against a
// sweep's grid, and later arranges its results.
package frame

import (
	"math"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/model/param"
)

// None is the code of a row that has no value on an axis, such as a run whose
// scheduler does not take the parameter.
const None = -1

// Axis is a column of categories.
type Axis struct {
	Values []string
	// Codes index Values, row by row. Nil means None for every row.
	Codes []int32
	// Positions, if any, gives the order to show Values in.
	Positions []float64

	index map[string]int32
}

// Code returns a row's index into Values, or None.
func (a *Axis) Code(row int32) int32 {
	if a.Codes == nil {
		return None
	}
	return a.Codes[row]
}

// Value returns a row's value, or "".
func (a *Axis) Value(row int32) string {
	if code := a.Code(row); code != None {
		return a.Values[code]
	}
	return ""
}

// Intern returns the code of a value, which it adds if it is new.
func (a *Axis) Intern(value string) int32 {
	if a.index == nil {
		a.index = make(map[string]int32, len(a.Values))
		for code, known := range a.Values {
			a.index[known] = int32(code)
		}
	}
	code, ok := a.index[value]
	if !ok {
		code = int32(len(a.Values))
		a.index[value] = code
		a.Values = append(a.Values, value)
	}
	return code
}

// only returns the axis of some rows, with just their values.
func (a *Axis) only(rows []int32) Axis {
	kept := Axis{Codes: Gather(a.Codes, rows)}
	renumbered := slices.Repeat([]int32{None}, len(a.Values))
	for row, code := range kept.Codes {
		if code == None {
			continue
		}
		if renumbered[code] == None {
			renumbered[code] = int32(len(kept.Values))
			kept.Values = append(kept.Values, a.Values[code])
		}
		kept.Codes[row] = renumbered[code]
	}
	return kept
}

// Numbers returns the values as numbers, or nil unless all of them are finite numbers.
func Numbers(values []string) []float64 {
	var numbers []float64
	for i, value := range values {
		x, err := strconv.ParseFloat(value, 64)
		if err != nil || x-x != 0 {
			return nil
		}
		numbers = append(slices.Grow(numbers, len(values)-i), x)
	}
	return numbers
}

// Frame is a set of rows with named axes.
type Frame struct {
	Len int
	// Varied names the axes that between them tell all runs apart, but for replications.
	Varied []string
	// Load returns an axis, or nil if no row has it. It is asked once for each.
	Load func(name string) *Axis

	axes map[string]*Axis
}

// Axis returns the axis of that name.
func (f *Frame) Axis(name string) *Axis {
	if axis, ok := f.axes[name]; ok {
		return axis
	}
	axis := f.Load(name)
	if axis == nil {
		axis = &Axis{}
	}
	if f.axes == nil {
		f.axes = map[string]*Axis{}
	}
	f.axes[name] = axis
	return axis
}

// All returns every row.
func (f *Frame) All() []int32 { return sequence(f.Len) }

func sequence(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// Distinct returns the values that the rows have on an axis, in order of appearance.
func (f *Frame) Distinct(rows []int32, name string) []string {
	axis := f.Axis(name)
	seen := make([]bool, len(axis.Values))
	var values []string
	for _, row := range rows {
		if code := axis.Code(row); code != None && !seen[code] {
			seen[code] = true
			values = append(values, axis.Values[code])
		}
	}
	return values
}

// Splitting returns those candidates that tell apart rows which agree on the
// given axes and on the candidates returned before.
func (f *Frame) Splitting(rows []int32, given, candidates []string) []string {
	p := partition{class: make([]int32, len(rows)), classes: 1}
	split := func(name string) bool {
		axis := f.Axis(name)
		return len(axis.Values) > 0 && p.split(len(axis.Values), func(i int) int32 { return axis.Codes[rows[i]] })
	}
	for _, name := range given {
		split(name)
	}
	var splitting []string
	for _, name := range candidates {
		if !slices.Contains(given, name) && split(name) {
			splitting = append(splitting, name)
		}
	}
	return splitting
}

// partition numbers the classes of entries that agree on some codes.
type partition struct {
	class   []int32
	classes int
}

// split refines the classes by a code below count, and reports whether any class divided.
func (p *partition) split(count int, code func(entry int) int32) bool {
	if p.classes >= len(p.class) {
		return false
	}
	// In order of code, an entry opens a class unless the last of its old class had that code too.
	lastCode, newClass := make([]int32, p.classes), make([]int32, p.classes)
	next := int32(0)
	for _, entry := range sortBy(sequence(len(p.class)), count, code) {
		old, mark := p.class[entry], code(int(entry))-None+1
		if lastCode[old] != mark {
			lastCode[old] = mark
			newClass[old] = next
			next++
		}
		p.class[entry] = newClass[old]
	}
	divided := int(next) > p.classes
	p.classes = int(next)
	return divided
}

// sortBy returns the entries in stable order of a code below count, None first.
// If they are in order already, it returns the same slice.
func sortBy(entries []int32, count int, code func(entry int) int32) []int32 {
	starts := make([]int32, count+2)
	inOrder := true
	last := int32(None)
	for _, entry := range entries {
		next := code(int(entry))
		starts[next+2]++
		inOrder = inOrder && next >= last
		last = next
	}
	if inOrder {
		return entries
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	sorted := make([]int32, len(entries))
	for _, entry := range entries {
		at := &starts[code(int(entry))+1]
		sorted[*at] = entry
		*at++
	}
	return sorted
}

// Gather returns from[i] for each i of at.
func Gather[T any, Index int | int32](from []T, at []Index) []T {
	gathered := make([]T, len(at))
	for i, index := range at {
		gathered[i] = from[index]
	}
	return gathered
}

// Exact writes a number in full, and NaN as "".
func Exact(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return param.Format(x + 0) // which turns -0 into 0
}
