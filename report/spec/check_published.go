package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
)

// identify returns all that picks a published number's cell: its mapped
// columns, and the others that are named as an axis.
func (c *checker) identify(it *Item, r Reference) frame.Filter {
	at := slices.Clone(r.At)
	for _, term := range r.unmapped {
		for _, axis := range c.axesOf(it) {
			sameName := len(axis) >= len(term.Axis) && strings.EqualFold(param.Column(axis), param.Column(term.Axis))
			if sameName && at.Values(axis) == nil {
				at = append(at, frame.Is(axis, term.Values...)...)
			}
		}
	}
	return at
}

func (c *checker) checkPublished(s *Selection) (*Published, error) {
	p := *s.Published
	p.Rows = nil
	for _, r := range s.Published.Rows {
		var err error
		if r.At, _, err = c.respell(&s.Item, c.identify(&s.Item, r)); err != nil {
			return nil, r.fault("%v", err)
		}
		p.Rows = append(p.Rows, r)
	}
	for _, a := range p.amendments {
		if err := c.amend(&s.Item, p.Rows, a); err != nil {
			return nil, err
		}
	}
	var err error
	p.Rows, err = c.located(s, p.Rows)
	return &p, err
}

func (c *checker) amend(it *Item, rows []Reference, a amendment) error {
	at, _, err := c.respell(it, a.At)
	if err != nil {
		return a.fault("%v", err)
	}
	err = a.fault("this row has no value, and matches no published number")
	for i := range rows {
		differs := func(t frame.Term) bool { return !slices.Equal(rows[i].At.Values(t.Axis), t.Values) }
		if slices.ContainsFunc(at, differs) {
			continue
		}
		if a.setsTolerance {
			rows[i].Tolerance = a.Tolerance
		}
		if a.Because != "" {
			rows[i].Because = a.Because
		}
		err = nil
	}
	return err
}

// located returns the numbers that have a cell. Only --set may leave one without.
func (c *checker) located(s *Selection, rows []Reference) ([]Reference, error) {
	var kept []Reference
	taken := map[string]int{}
	for _, r := range rows {
		cells, measure, err := s.Locate(r)
		if c.overridden && errors.Is(err, ErrNoRuns) {
			continue
		} else if err != nil {
			return nil, err
		}
		place := fmt.Sprint(cells[0], measure, r.At.Values(string(s.Scope)), r.At.Values(ReplicationAxis))
		if line, twice := taken[place]; twice {
			return nil, r.fault("this number and that of line %d are for the same cell of %q", line, s.Title)
		}
		taken[place] = r.Line
		kept = append(kept, r)
	}
	return kept, nil
}
