package page

import (
	"strings"
)

// Caveat is what a reader must know about the runs behind a number.
type Caveat struct {
	Signs Signs
	// Unfinished counts the jobs that did not finish. Brief, as in "38 of 500 rejected", is shown under the value.
	Unfinished int
	Brief      string
	// Text says it all in sentences, for the CSV file and for a pointer that rests on the cell.
	Text string
}

// Signs is a set of the symbols that qualify a value or a name.
type Signs uint8

// The signs, in the order in which they are written.
const (
	NotComparable Signs = 1 << iota
	OwnTerms
	Clairvoyant
	UnfinishedJobs
)

var signKey = []footnote{
	{"†", "not comparable"},
	{"‡", "sent or paid less than the workload and platform say"},
	{"§", "clairvoyant scheduler"},
	{"¶", "not all jobs finished"},
}

func (s Signs) String() string {
	var symbols strings.Builder
	for i, sign := range signKey {
		if s&(1<<i) != 0 {
			symbols.WriteString(sign.Mark)
		}
	}
	return symbols.String()
}

// caveat returns the cell's, or an empty one.
func (c *Cell) caveat() Caveat {
	if c.Caveat == nil {
		return Caveat{}
	}
	return *c.Caveat
}
