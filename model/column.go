package model

import (
	"math"

	"github.com/gridsweep/gridsweep/model/param"
)

// ColumnOwner says what a Column has one value for.
type ColumnOwner uint8

// The owners of a column.
const (
	OfJobs ColumnOwner = iota
	OfResources
)

// Column declares an input column of the user's own. It is read from CSV files
// of jobs or of resources, like a built-in one. A file may lack it, and a cell
// may be empty.
type Column struct {
	Of   ColumnOwner
	Name string
	// Type is param.Float, which is the default, or param.String.
	Type       param.Type
	Unit, Help string
	// Aliases are other names that a file's header may give it.
	Aliases []string
}

// Attributes holds the values of the users' own columns. It leaves out those
// that the file lacks, so it is usually nil.
type Attributes []*Attribute

// Attribute is one column's values, by job or by resource.
type Attribute struct {
	Name string
	// Numbers is nil for a column of text. NaN marks a row without a value.
	Numbers []float64
	Texts   Labels
}

// Number returns a row's value in a column of numbers, or else 0 and false.
func (a Attributes) Number(name string, row int) (value float64, given bool) {
	for _, column := range a {
		if column.Name == name && column.Numbers != nil && !math.IsNaN(column.Numbers[row]) {
			return column.Numbers[row], true
		}
	}
	return 0, false
}

// Text returns a row's value in a column of text, or else "".
func (a Attributes) Text(name string, row int) string {
	for _, column := range a {
		if column.Name == name {
			return column.Texts.Of(row)
		}
	}
	return ""
}
