package item

import (
	"iter"

	"github.com/gridsweep/gridsweep/model/param"
)

// Grid is what items are checked against: a sweep before it has run.
type Grid struct {
	Catalog *param.Catalog
	Studies []Study
	// Axes names all that varies in any study, in the file's order: parameters,
	// whether zipped or not, and sets of cases.
	Axes []string
	// Zips gives the parameters of each zip.
	Zips map[string][]string
	// Points yields the runs in grid order. One replication of each is enough.
	Points iter.Seq[Point]
	// Value reads text as a value of a parameter, with its units and aliases.
	Value func(key, text string) (any, error)
	// Overridden says that --set changed the grid. What then matches no run is
	// left out of the report, and is no error.
	Overridden bool
}

// Study says what the runs of one study record.
type Study struct {
	Name                         string
	Jobs, Details, SchedulerTime bool
}

// Point is one combination of parameters. It need only last until the next.
type Point struct {
	Study  string
	Values param.Values
	// Case returns the point's label in a set of cases, or "".
	Case func(axis string) string
}
