package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
)

// numberChecker tests a sweep's numbers, and the prose that cites them.
type numberChecker struct {
	*checker
	numbers []Number
	cited   map[string]bool
}

// checkNumbers returns the sweep's numbers. items are all that were written, also those that --set leaves out.
func (c *checker) checkNumbers(items []Item) ([]Number, error) {
	n := numberChecker{checker: c, numbers: []Number{}, cited: map[string]bool{}}
	for _, e := range c.sweep.NumberEntries {
		number, err := readNumber(e, c.sweep, c.catalog)
		if err == nil && FindNumber(n.numbers, e.Name) != nil {
			err = e.Errorf("another number has this name, in other letter case")
		}
		if err != nil {
			return nil, err
		}
		c.respellNames(&number.Item)
		// An includer may have changed the grid or the report that a number was written for.
		inherited := number.File != c.sweep.File && !slices.ContainsFunc(items, number.isBeside)
		switch err := n.checkNumber(&number, items); {
		case err == nil:
		case c.overridden && errors.Is(err, ErrNoRuns):
			number.Absent = true
		case inherited:
			number.Absent = true
			c.notice(fmt.Errorf("%w; the paragraphs that cite ${%s} are left out", err, number.Title))
		default:
			return nil, err
		}
		n.numbers = append(n.numbers, number)
	}
	if err := cmp.Or(n.checkItems(items), n.checkPassages()); err != nil {
		return nil, err
	}
	for i, e := range c.sweep.NumberEntries {
		if !n.cited[n.numbers[i].Title] && !c.overridden && e.Value.File == c.sweep.File {
			c.notice(e.Errorf("this has no effect: no text cites ${%s}", e.Name))
		}
	}
	return n.numbers, nil
}

func (n *Number) isBeside(it Item) bool { return it.File == n.File }

func (c *numberChecker) checkNumber(n *Number, items []Item) error {
	switch {
	case n.Metrics != nil:
		return c.check(&n.Item, n.Wording)
	case n.Parameter != "":
		return c.checkParameter(n)
	case n.Count != "" && n.Of == nil && c.sweep.PublishedValues == 0:
		return n.Fault("count", "no table is compared with published values")
	}
	for _, name := range n.Of {
		isCounted := func(it Item) bool { return it.IsCalled(name) && it.ComparedValues() > 0 }
		if !slices.ContainsFunc(items, isCounted) {
			return n.Fault("of", "no table that is compared with published values is called %s", param.Quote(name))
		}
	}
	for _, operand := range n.Operands {
		if _, isConstant := Constant(operand); !isConstant && FindNumber(c.numbers, operand) == nil {
			return n.Fault(string(n.Operation), "no number above this one is called %s", operand)
		}
		c.cited[strings.ToLower(operand)] = true
	}
	return nil
}

func (c *numberChecker) checkParameter(n *Number) error {
	if err := c.checkChoice(&n.Item); err != nil {
		return err
	}
	n.Parameter = declared(n.Parameter, c.parameters())
	if !slices.Contains(c.parameters(), n.Parameter) {
		return n.Fault("parameter", "no such parameter; %s", param.Suggest(n.Parameter, c.parameters()))
	}
	switch values := c.runs.Distinct(c.runs.Keep(c.runs.All(), n.Where), n.Parameter); {
	case len(values) == 0:
		return n.noRuns("parameter", "none of these runs has "+n.Parameter)
	case len(values) > 1:
		return n.noRuns("parameter", n.Parameter+" has several values here; choose runs with study or where")
	case frame.Numbers(values) == nil:
		return n.Fault("parameter", "%s is not a number; cite it as ${%[1]s}", n.Parameter)
	}
	return nil
}

func (c *numberChecker) parameters() []string {
	keys := slices.Clone(c.sweep.Layout.Keys())
	for _, p := range c.catalog.Params {
		keys = append(keys, p.Key)
	}
	return keys
}

func (c *numberChecker) checkItems(items []Item) error {
	for _, it := range items {
		for _, prose := range it.Prose() {
			if err := c.checkText(*prose.Text, it.Runs()); err != nil {
				return it.Fault(prose.Key, "%v", err)
			}
		}
	}
	return nil
}

func (c *numberChecker) checkPassages() error {
	for _, passage := range c.sweep.Passages() {
		if err := c.checkText(*passage.Text, InStudy(passage.Study)); err != nil {
			return c.sweep.Written(passage).Errorf("%v", err)
		}
	}
	return nil
}

// InStudy returns the filter of a study's runs, or of all runs if the name is empty.
func InStudy(name string) frame.Filter {
	if name == "" {
		return nil
	}
	return frame.Is(StudyAxis, name)
}

// Runs returns the part of the item's where that chooses whole points.
func (it *Item) Runs() frame.Filter { return it.Where.Without(string(it.Scope), ReplicationAxis) }

func (c *numberChecker) checkText(text string, runs frame.Filter) error {
	_, err := Cite(text, func(name string) (string, error) {
		known := append(c.parameters(), Replications, Seed)
		for _, n := range c.numbers {
			known = append(known, n.Title)
		}
		switch name = declared(name, known); {
		case !slices.Contains(known, name):
			return "", fmt.Errorf("${%s} is no number or parameter; %s", name, param.Suggest(name, known))
		case FindNumber(c.numbers, name) != nil:
			c.cited[name] = true
		case name == Replications || name == Seed || c.overridden:
		case len(c.runs.Distinct(c.runs.Keep(c.runs.All(), runs), name)) == 0:
			return "", fmt.Errorf("${%s} has no value: none of the runs here takes this parameter", name)
		}
		return "", nil
	})
	return err
}
